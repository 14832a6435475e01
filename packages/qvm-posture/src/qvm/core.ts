import type { QvmImage } from "./image.ts";
import { QVM_LIMITS } from "./limits.ts";
import { QvmMemory } from "./memory.ts";
import { OPCODES } from "./opcodes.ts";

/** Stands after the last instruction, so that the interpreter need not check `pc` at each step. */
const END_OF_CODE = 60;

/** The opcode, and above it the least depth of operand stack that it needs and the range allowed. */
const PACKED = OPCODES.map(({ pops, pushes }, opcode) => {
  const most = QVM_LIMITS.operandWords - Math.max(0, pushes - pops);
  return opcode | (pops << 8) | ((most - pops) << 16);
});

/** The machine's registers, and its code in the form that the interpreter reads. */
export class Core {
  readonly memory: QvmMemory;
  readonly code: Int32Array;
  readonly operands: Int32Array;
  /** 1 for each instruction that has run. */
  readonly ran: Uint8Array;
  /** 1 for each function that the host answers for. */
  readonly intercepted: Uint8Array;
  /** The top operand is `stack[depth]`. Words stay integers, so that moving a NaN keeps its bits. */
  readonly stack = new Int32Array(QVM_LIMITS.operandWords + 1);
  readonly floats = new Float32Array(this.stack.buffer);
  stackFloor = 0;
  pc = 0;
  sp = 0;
  depth = 0;
  /** The instructions left in this stretch of the run. */
  fuel = 0;

  constructor(image: QvmImage) {
    const { opcodes, operands } = image;
    const count = opcodes.length;
    this.memory = new QvmMemory(image);
    this.code = new Int32Array(count + 1);
    this.operands = new Int32Array(count + 1);
    this.operands.set(operands);
    this.ran = new Uint8Array(count + 1);
    this.intercepted = new Uint8Array(count);
    for (let index = 0; index < count; index++) this.code[index] = PACKED[opcodes[index]];
    this.code[count] = END_OF_CODE | (QVM_LIMITS.operandWords << 16);
  }
}
