import type { QvmImage } from "./image.ts";
import { OP, OPCODES, type OpcodeName } from "./opcodes.ts";

/** Instruction indices, both included. */
export interface Span {
  readonly first: number;
  readonly last: number;
}

export interface Instruction {
  readonly index: number;
  readonly name: OpcodeName;
  readonly operand?: number;
}

/** The file has no symbols, so a function runs from an ENTER to the next. */
export function functionsOf({ opcodes }: QvmImage): Span[] {
  const functions: Span[] = [];
  for (let first = opcodes.indexOf(OP.ENTER); first >= 0; ) {
    const next = opcodes.indexOf(OP.ENTER, first + 1);
    functions.push({ first, last: (next < 0 ? opcodes.length : next) - 1 });
    first = next;
  }
  return functions;
}

export function* disassemble(
  { opcodes, operands }: QvmImage,
  { first = 0, last = opcodes.length - 1 }: Partial<Span> = {},
): Iterable<Instruction> {
  for (let index = Math.max(first, 0); index <= Math.min(last, opcodes.length - 1); index++) {
    const { name, operandBytes } = OPCODES[opcodes[index]];
    yield operandBytes === 0 ? { index, name } : { index, name, operand: operands[index] };
  }
}

/** How often each constant comes just before `user` in a span, the commonest first. */
export function constantsBefore(
  { opcodes, operands }: QvmImage,
  user: OpcodeName,
  { first = 0, last = opcodes.length - 1 }: Partial<Span> = {},
): { value: number; count: number }[] {
  const counts = new Map<number, number>();
  for (let index = first; index < last; index++) {
    if (opcodes[index] === OP.CONST && opcodes[index + 1] === OP[user])
      counts.set(operands[index], (counts.get(operands[index]) ?? 0) + 1);
  }
  return Array.from(counts, ([value, count]) => ({ value, count })).sort(
    (a, b) => b.count - a.count || a.value - b.value,
  );
}
