// Finds the helper and its frame pointer in a file that has no symbols.
import { ProblemError } from "@tickwork/documents";
import { floatToBits } from "../binary32.ts";
import type { QvmImage } from "../qvm/image.ts";
import { constantsBefore, functionsOf, type Span } from "../qvm/listing.ts";
import { OP, OPCODES } from "../qvm/opcodes.ts";

/** The function that starts at `index`, or a ProblemError that says what is there instead. */
export function functionAt(image: QvmImage, index: number, role: string, hint: () => string): Span {
  const around = functionsOf(image).find(({ first, last }) => first <= index && index <= last);
  if (around?.first === index) return around;
  const found =
    index >= image.opcodes.length
      ? `the code ends at ${image.opcodes.length - 1}`
      : `that instruction is ${OPCODES[image.opcodes[index]].name}, not ENTER${around ? `, inside the function at ${around.first}` : ""}`;
  throw new ProblemError({
    code: "bad-helper",
    message: `The ${role} cannot start at ${index}: ${found}. Indices differ from build to build.${hint()}`,
  });
}

const BOX_WORDS = [-15, -24, 15, 45].map((value) => floatToBits(value) | 0);

export function helperHint(image: QvmImage): string {
  const likely = functionsOf(image).filter((span) => {
    const stored = constantsBefore(image, "STORE4", span).map(({ value }) => value);
    return BOX_WORDS.every((word) => stored.includes(word));
  });
  return listing(
    "Functions that store the helper's bounds",
    likely.map(({ first }) => first),
  );
}

export function calleeHint(image: QvmImage, helper: Span): string {
  const targets = constantsBefore(image, "CALL", helper).map(({ value }) => value);
  return listing(
    "Functions that the helper calls",
    targets.filter((at) => image.opcodes[at] === OP.ENTER),
  );
}

function listing(title: string, indices: readonly number[]): string {
  return indices.length === 0 ? "" : ` ${title}: ${indices.slice(0, 8).join(", ")}.`;
}

/** Quake III reaches its frame through one global, which the helper reads again and again. */
export function guessFramePointer(
  image: QvmImage,
  helper: Span,
): { address: number; reads: number } {
  const globals = constantsBefore(image, "LOAD4", helper);
  const best = globals.filter(({ count }) => count === globals[0].count);
  if (best.length === 1) return { address: best[0].value, reads: best[0].count };
  const cause =
    best.length === 0
      ? "reads no global address"
      : `reads addresses ${best
          .slice(0, 8)
          .map(({ value }) => value)
          .join(", ")} equally often`;
  throw new ProblemError({
    code: "no-frame-pointer",
    message: `The function at ${helper.first} ${cause}. If it is the helper, give the address of its frame pointer.${helperHint(image)}`,
  });
}
