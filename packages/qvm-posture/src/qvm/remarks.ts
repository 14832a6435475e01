import { floatFromBits, floatText } from "../binary32.ts";
import { hostCallName, type Module } from "./host.ts";
import type { QvmImage } from "./image.ts";
import { disassemble, type Instruction } from "./listing.ts";

/** A comment for a line of a listing, or "". Constants have no type, so it gives the likely reading. */
export function remarkOn(
  { index, name, operand = 0 }: Instruction,
  image: QvmImage,
  module: Module,
): string {
  if (name !== "CONST") return "";
  const [next] = disassemble(image, { first: index + 1, last: index + 1 });
  if (next?.name === "CALL")
    return operand < 0
      ? `host call ${hostCallName(operand, module) ?? operand}`
      : `function ${operand}`;
  const float = floatFromBits(operand);
  return Math.abs(float) > 1e-6 && Math.abs(float) < 1e10 ? `as a float, ${floatText(float)}` : "";
}
