import { blockSource } from "./block-source.ts";
import type { Core } from "./core.ts";
import type { QvmImage } from "./image.ts";
import { QUIET_NAN } from "./interpreter.ts";
import type { Span } from "./listing.ts";
import { isBranch, OP } from "./opcodes.ts";

/** Runs from the core's registers for as long as it has a block for `pc`, and writes them back. */
export type Region = () => void;

/** The source holds only numbers and this package's own text. */
export function compileRegion(image: QvmImage, core: Core, span: Span): Region {
  const cases = blocksOf(image, span).map((block) => {
    // Compiled code does not record what it runs, so the interpreter runs each block first.
    const isNew = core.ran.subarray(block.first, block.last + 1).includes(0);
    return `case ${block.first}: {\n${isNew ? "break run;" : blockSource(image, core.stackFloor, block)}\n}`;
  });
  const source = `"use strict";
    const { stack, intercepted, memory } = core;
    const { view, marks } = memory;
    const words = new Int32Array(1);
    const floats = new Float32Array(words.buffer);
    const toFloat = (word) => { words[0] = word; return floats[0]; };
    const toWord = (float) => { floats[0] = float; return float !== float ? ${QUIET_NAN} : words[0]; };
    return () => {
      let pc = core.pc | 0, sp = core.sp | 0, depth = core.depth | 0, fuel = core.fuel | 0;
      run: for (;;) switch (pc) {
        ${cases.join("\n")}
        default: break run;
      }
      core.pc = pc; core.sp = sp; core.depth = depth; core.fuel = fuel;
    };`;
  return new Function("core", source)(core);
}

/** Each exit from a block writes out its operands, so source grows with the square of this. */
const BLOCK_LENGTH_MAX = 64;
const ENDS_BLOCK = [OP.UNDEF, OP.LEAVE, OP.CALL, OP.JUMP, OP.BLOCK_COPY];

/** Straight runs of code. A computed jump into the middle of one is interpreted to its end. */
function blocksOf({ opcodes, operands }: QvmImage, { first, last }: Span): Span[] {
  const starts = new Set([first]);
  for (let at = first; at <= last; at++) {
    const opcode = opcodes[at];
    if (opcode === OP.ENTER || at % BLOCK_LENGTH_MAX === 0) starts.add(at);
    if (isBranch(opcode) || ENDS_BLOCK.includes(opcode)) starts.add(at + 1);
    if (isBranch(opcode) || (opcode === OP.CONST && opcodes[at + 1] === OP.JUMP))
      starts.add(operands[at]);
  }
  const inside = [...starts].filter((at) => at >= first && at <= last).sort((a, b) => a - b);
  return inside.map((at, i) => ({ first: at, last: (inside[i + 1] ?? last + 1) - 1 }));
}
