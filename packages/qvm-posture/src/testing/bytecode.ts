import { readFileSync } from "node:fs";
import { loadQvm } from "../qvm/image.ts";
import { disassemble } from "../qvm/listing.ts";
import { OP, OPCODES } from "../qvm/opcodes.ts";

export function fixture(name) {
  return readFileSync(new URL(`../../../../fixtures/${name}`, import.meta.url));
}

/** A file from instructions such as "ENTER 8; CONST 1; LEAVE 8", or from a list of them. */
export function assemble(source, { data = [], bss = 65_536 - data.length } = {}) {
  const lines = typeof source === "string" ? source.split(";") : source;
  const code = lines.flatMap((line) => {
    const [name, operand] = line.trim().split(" ");
    const bytes = new Uint8Array(Int32Array.of(Number(operand)).buffer);
    return [OP[name], ...bytes.subarray(0, OPCODES[OP[name]].operandBytes)];
  });
  const header = [0x12721444, lines.length, 32, code.length, 32 + code.length, data.length, 0, bss];
  return Buffer.concat([
    Buffer.from(Int32Array.from(header).buffer),
    Buffer.from(code),
    Buffer.from(data),
  ]);
}

/** A copy of a fixture whose list of instructions `edit` has changed. */
export function patched(name, edit) {
  const image = loadQvm(fixture(name));
  const lines = Array.from(disassemble(image), ({ name, operand }) =>
    `${name} ${operand ?? ""}`.trim(),
  );
  edit(lines);
  const { dataOffset, dataLength, litLength, bssLength } = image.header;
  const data = image.file.subarray(dataOffset, dataOffset + dataLength + litLength);
  return loadQvm(assemble(lines, { data, bss: bssLength }));
}
