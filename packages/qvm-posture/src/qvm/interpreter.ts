import type { Core } from "./core.ts";
import type { QvmMemory } from "./memory.ts";

/** Why the interpreter gave control back. All but the first four are faults. */
export type Stop =
  | "paused"
  | "returned"
  | "needs-host"
  | "copies"
  | "undefined"
  | "operand-stack"
  | "program-stack"
  | "division"
  | "bad-target"
  | "end-of-code";

const INT_MIN = -0x80000000;
/** Processors differ in the NaN that arithmetic gives, so every such NaN becomes this one. */
export const QUIET_NAN = 0x7fc00000;

/**
 * Runs until the steps or the fuel are spent, or an instruction needs `Qvm`, and leaves `pc` at
 * that instruction. The cases are literals because V8 builds a jump table for nothing else.
 */
export function interpret(core: Core, steps: number): Stop {
  const { code, operands, ran, intercepted, stack, floats, memory } = core;
  const { view, marks } = memory;
  const mask = (memory.size - 1) | 0;
  const stackFloor = core.stackFloor | 0;
  const count = intercepted.length | 0;
  let pc = core.pc | 0;
  let sp = core.sp | 0;
  let depth = core.depth | 0;
  let fuel = core.fuel | 0;
  const until = Math.max(0, fuel - steps);
  while (fuel > until) {
    const at = pc++;
    const packed = code[at];
    fuel--;
    ran[at] = 1;
    if ((depth - ((packed >> 8) & 255)) >>> 0 > packed >> 16)
      return halt(core, "operand-stack", at, sp, depth, fuel);
    const b = stack[depth];
    switch (packed & 255) {
      case 0: // UNDEF
        return halt(core, "undefined", at, sp, depth, fuel);
      case 3: // ENTER
        sp = (sp - operands[at]) | 0;
        if ((sp & 3) !== 0 || sp < stackFloor || sp > mask)
          return halt(core, "program-stack", at, sp, depth, fuel);
        break;
      case 4: // LEAVE
        sp = (sp + operands[at]) | 0;
        if ((sp & 3) !== 0 || sp < stackFloor || sp > mask)
          return halt(core, "program-stack", at, sp, depth, fuel);
        pc = view.getInt32(sp, true);
        if (pc >>> 0 >= count)
          return halt(core, pc === -1 ? "returned" : "bad-target", at, sp, depth, fuel);
        break;
      case 5: // CALL
        if (marks[sp >> 2] === 0) memory.touch(sp, 4);
        view.setInt32(sp, pc, true);
        if (b >= count) return halt(core, "bad-target", at, sp, depth, fuel);
        if (b < 0 || intercepted[b] === 1) return halt(core, "needs-host", at, sp, depth, fuel);
        pc = b;
        depth--;
        break;
      case 6: // PUSH
        stack[++depth] = 0;
        break;
      case 7: // POP
        depth--;
        break;
      case 8: // CONST
        stack[++depth] = operands[at];
        break;
      case 9: // LOCAL
        stack[++depth] = sp + operands[at];
        break;
      case 10: // JUMP
        if (b >>> 0 >= count) return halt(core, "bad-target", at, sp, depth, fuel);
        pc = b;
        depth--;
        break;
      case 11: // EQ
        depth -= 2;
        if (stack[depth + 1] === b) pc = operands[at];
        break;
      case 12: // NE
        depth -= 2;
        if (stack[depth + 1] !== b) pc = operands[at];
        break;
      case 13: // LTI
        depth -= 2;
        if (stack[depth + 1] < b) pc = operands[at];
        break;
      case 14: // LEI
        depth -= 2;
        if (stack[depth + 1] <= b) pc = operands[at];
        break;
      case 15: // GTI
        depth -= 2;
        if (stack[depth + 1] > b) pc = operands[at];
        break;
      case 16: // GEI
        depth -= 2;
        if (stack[depth + 1] >= b) pc = operands[at];
        break;
      case 17: // LTU
        depth -= 2;
        if (stack[depth + 1] >>> 0 < b >>> 0) pc = operands[at];
        break;
      case 18: // LEU
        depth -= 2;
        if (stack[depth + 1] >>> 0 <= b >>> 0) pc = operands[at];
        break;
      case 19: // GTU
        depth -= 2;
        if (stack[depth + 1] >>> 0 > b >>> 0) pc = operands[at];
        break;
      case 20: // GEU
        depth -= 2;
        if (stack[depth + 1] >>> 0 >= b >>> 0) pc = operands[at];
        break;
      case 21: // EQF
        depth -= 2;
        if (floats[depth + 1] === floats[depth + 2]) pc = operands[at];
        break;
      case 22: // NEF
        depth -= 2;
        if (floats[depth + 1] !== floats[depth + 2]) pc = operands[at];
        break;
      case 23: // LTF
        depth -= 2;
        if (floats[depth + 1] < floats[depth + 2]) pc = operands[at];
        break;
      case 24: // LEF
        depth -= 2;
        if (floats[depth + 1] <= floats[depth + 2]) pc = operands[at];
        break;
      case 25: // GTF
        depth -= 2;
        if (floats[depth + 1] > floats[depth + 2]) pc = operands[at];
        break;
      case 26: // GEF
        depth -= 2;
        if (floats[depth + 1] >= floats[depth + 2]) pc = operands[at];
        break;
      case 27: // LOAD1
        stack[depth] = view.getUint8(b & mask);
        break;
      case 28: // LOAD2
        stack[depth] = view.getUint16(b & mask, true);
        break;
      case 29: // LOAD4
        stack[depth] = view.getInt32(b & mask, true);
        break;
      case 30: // STORE1
        depth -= 2;
        view.setInt8(touched(memory, marks, stack[depth + 1] & mask, 1), b);
        break;
      case 31: // STORE2
        depth -= 2;
        view.setInt16(touched(memory, marks, stack[depth + 1] & mask, 2), b, true);
        break;
      case 32: // STORE4
        depth -= 2;
        view.setInt32(touched(memory, marks, stack[depth + 1] & mask, 4), b, true);
        break;
      case 33: // ARG
        depth--;
        view.setInt32(touched(memory, marks, (sp + operands[at]) & mask, 4), b, true);
        break;
      case 34: // BLOCK_COPY
        return halt(core, "copies", at, sp, depth, fuel);
      case 35: // SEX8
        stack[depth] = (b << 24) >> 24;
        break;
      case 36: // SEX16
        stack[depth] = (b << 16) >> 16;
        break;
      case 37: // NEGI
        stack[depth] = 0 - b;
        break;
      case 38: // ADD
        stack[--depth] += b;
        break;
      case 39: // SUB
        stack[--depth] -= b;
        break;
      case 40: // DIVI
        if (b === 0 || (b === -1 && stack[depth - 1] === INT_MIN))
          return halt(core, "division", at, sp, depth, fuel);
        stack[--depth] /= b;
        break;
      case 41: // DIVU
        if (b === 0) return halt(core, "division", at, sp, depth, fuel);
        stack[--depth] = (stack[depth] >>> 0) / (b >>> 0);
        break;
      case 42: // MODI
        if (b === 0 || (b === -1 && stack[depth - 1] === INT_MIN))
          return halt(core, "division", at, sp, depth, fuel);
        stack[--depth] %= b;
        break;
      case 43: // MODU
        if (b === 0) return halt(core, "division", at, sp, depth, fuel);
        stack[--depth] = (stack[depth] >>> 0) % (b >>> 0);
        break;
      case 44: // MULI
      case 45: // MULU
        stack[--depth] = Math.imul(stack[depth], b);
        break;
      case 46: // BAND
        stack[--depth] &= b;
        break;
      case 47: // BOR
        stack[--depth] |= b;
        break;
      case 48: // BXOR
        stack[--depth] ^= b;
        break;
      case 49: // BCOM
        stack[depth] = ~b;
        break;
      case 50: // LSH
        stack[--depth] <<= b;
        break;
      case 51: // RSHI
        stack[--depth] >>= b;
        break;
      case 52: // RSHU
        stack[--depth] >>>= b;
        break;
      case 53: // NEGF
        stack[depth] = b ^ INT_MIN;
        break;
      case 54: // ADDF
        setFloat(stack, floats, --depth, floats[depth] + floats[depth + 1]);
        break;
      case 55: // SUBF
        setFloat(stack, floats, --depth, floats[depth] - floats[depth + 1]);
        break;
      case 56: // DIVF
        setFloat(stack, floats, --depth, floats[depth] / floats[depth + 1]);
        break;
      case 57: // MULF
        setFloat(stack, floats, --depth, floats[depth] * floats[depth + 1]);
        break;
      case 58: // CVIF
        floats[depth] = b;
        break;
      case 59: // CVFI
        stack[depth] = Math.abs(floats[depth]) < 2 ** 31 ? floats[depth] : INT_MIN;
        break;
      case 60:
        return halt(core, "end-of-code", at - 1, sp, depth, fuel + 1);
    }
  }
  return halt(core, "paused", pc, sp, depth, fuel);
}

function halt(core: Core, stop: Stop, pc: number, sp: number, depth: number, fuel: number): Stop {
  core.pc = pc;
  core.sp = sp;
  core.depth = depth;
  core.fuel = fuel;
  return stop;
}

function touched(memory: QvmMemory, marks: Uint8Array, address: number, length: number): number {
  if ((marks[address >> 2] & marks[(address + length - 1) >> 2]) === 0)
    memory.touch(address, length);
  return address;
}

function setFloat(stack: Int32Array, floats: Float32Array, at: number, value: number): void {
  if (Number.isNaN(value)) stack[at] = QUIET_NAN;
  else floats[at] = value;
}
