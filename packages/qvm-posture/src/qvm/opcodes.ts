/** In opcode order: the name, the words that it pops and pushes, and its operand's bytes. */
const GROUPS = [
  ["UNDEF IGNORE BREAK", 0, 0, 0],
  ["ENTER LEAVE", 0, 0, 4],
  // The word that a call leaves is pushed by the function called.
  ["CALL", 1, 0, 0],
  ["PUSH", 0, 1, 0],
  ["POP", 1, 0, 0],
  ["CONST LOCAL", 0, 1, 4],
  ["JUMP", 1, 0, 0],
  ["EQ NE LTI LEI GTI GEI LTU LEU GTU GEU EQF NEF LTF LEF GTF GEF", 2, 0, 4],
  ["LOAD1 LOAD2 LOAD4", 1, 1, 0],
  ["STORE1 STORE2 STORE4", 2, 0, 0],
  ["ARG", 1, 0, 1],
  ["BLOCK_COPY", 2, 0, 4],
  ["SEX8 SEX16 NEGI", 1, 1, 0],
  ["ADD SUB DIVI DIVU MODI MODU MULI MULU BAND BOR BXOR", 2, 1, 0],
  ["BCOM", 1, 1, 0],
  ["LSH RSHI RSHU", 2, 1, 0],
  ["NEGF", 1, 1, 0],
  ["ADDF SUBF DIVF MULF", 2, 1, 0],
  ["CVIF CVFI", 1, 1, 0],
] as const;

type Words<Text> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;
export type OpcodeName = Words<(typeof GROUPS)[number][0]>;

export interface Opcode {
  readonly name: OpcodeName;
  readonly pops: number;
  readonly pushes: number;
  readonly operandBytes: number;
}

export const OPCODES: readonly Opcode[] = GROUPS.flatMap(([names, pops, pushes, operandBytes]) =>
  names.split(" ").map((name) => ({ name: name as OpcodeName, pops, pushes, operandBytes })),
);

export const OP = Object.fromEntries(OPCODES.map(({ name }, code) => [name, code])) as Readonly<
  Record<OpcodeName, number>
>;

export function isBranch(opcode: number): boolean {
  return opcode >= OP.EQ && opcode <= OP.GEF;
}
