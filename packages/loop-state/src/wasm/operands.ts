// The program's operations as instructions, on single numbers and on vectors.
import type { Operator } from "../program/program.ts";
import { type Code, type Opcode, TYPE } from "./encoding.ts";
import type { Memory } from "./memory.ts";
import { type Kind, kindOfConstant, type Shape } from "./shapes.ts";

/** A value that code can be written for. A vector holds four ints or two reals, so it has parts. */
export interface Operand extends Shape {
  readonly constant?: number;
  /** For a test, its opposite, if that is at hand. Vectors have an `and not`, but no quick `not`. */
  readonly opposite?: Operand;
  /** For a random number, its 64 bits as two ints, which are quicker to compare. */
  readonly words?: { readonly high: Operand; readonly low?: Operand };
  /** Writes the code that puts one part on the stack. */
  push(part: number): void;
}

/** For an int, a real, a vector of ints and a vector of reals. */
const INSTRUCTIONS: Partial<Record<Operator, readonly (Opcode | undefined)[]>> = {
  add: ["i32.add", "f64.add", "i32x4.add", "f64x2.add"],
  subtract: ["i32.sub", "f64.sub", "i32x4.sub", "f64x2.sub"],
  multiply: ["i32.mul", "f64.mul", "i32x4.mul", "f64x2.mul"],
  divide: [undefined, "f64.div", undefined, "f64x2.div"],
  min: [undefined, undefined, "i32x4.min_s", "f64x2.pmin"],
  max: [undefined, undefined, "i32x4.max_s", "f64x2.pmax"],
  less: ["i32.lt_s", "f64.lt", "i32x4.lt_s", "f64x2.lt"],
  atMost: ["i32.le_s", "f64.le", "i32x4.le_s", "f64x2.le"],
  equal: ["i32.eq", "f64.eq", "i32x4.eq", "f64x2.eq"],
  and: ["i32.and", undefined, "v128.and"],
  or: ["i32.or", undefined, "v128.or"],
  not: ["i32.eqz", undefined, "v128.not"],
  abs: [undefined, "f64.abs", undefined, "f64x2.abs"],
  floor: [undefined, "f64.floor", undefined, "f64x2.floor"],
  sqrt: [undefined, "f64.sqrt", undefined, "f64x2.sqrt"],
};

/** Added to a whole double of 32 bits, this leaves it as an int in the low word. */
const TO_LOW_WORD = 1.5 * 2 ** 52;

export class Operands {
  readonly code: Code;
  readonly memory: Memory;
  readonly lanes: number;
  /** The address of room for one value of any shape. */
  private readonly spare: number;
  /** By address, the local that holds a constant vector. Absent in a function that runs briefly. */
  private readonly hoisted: Map<number, number> | undefined;

  constructor(code: Code, memory: Memory, lanes: number, spare: number, hoists: boolean) {
    this.spare = spare;
    this.hoisted = hoists ? new Map() : undefined;
    this.code = code;
    this.memory = memory;
    this.lanes = lanes;
  }

  parts({ kind, varying }: Shape): number {
    return varying ? this.lanes / (kind === "real" ? 2 : 4) : 1;
  }

  constant(value: number, kind = kindOfConstant(value), varying = false): Operand {
    const { code, memory } = this;
    const push = (): void => {
      if (!varying) {
        if (kind === "real") code.f64(value);
        else code.i32(value);
        return;
      }
      if (value === 0) {
        code.op("v128.const", ...new Array<number>(16).fill(0));
        return;
      }
      // A load is quicker than the instructions that V8 builds a constant vector with.
      const address = memory.constant(`${kind} ${value}`, () =>
        kind === "real"
          ? new Float64Array(2).fill(value)
          : new Int32Array(4).fill(kind === "test" ? -value : value),
      );
      const load = (): unknown => code.i32(0).access("v128.load", address);
      // V8 never merges two loads, nor so anything that is worked out from them.
      if (this.hoisted && !this.hoisted.has(address))
        this.hoisted.set(address, code.hoist(TYPE.v128, load));
      if (this.hoisted) code.op("local.get", this.hoisted.get(address) as number);
      else load();
    };
    return { kind, varying, constant: value, push };
  }

  /** The same value in another shape. */
  as(from: Operand, kind: Kind, varying: boolean): Operand {
    if (from.constant !== undefined)
      return this.constant(
        kind === "test" ? Number(from.constant !== 0) : from.constant,
        kind,
        varying,
      );
    if (from.kind === kind && from.varying === varying) return from;
    const push = from.varying
      ? this.vectorAs(from, kind)
      : (): void => this.pushScalarAs(from, kind, varying);
    return { kind, varying, push };
  }

  private pushScalarAs(from: Operand, kind: Kind, varying: boolean): void {
    const { code } = this;
    if (varying && kind === "test") code.i32(0);
    from.push(0);
    if (from.kind === "real" && kind === "test") code.f64(0).op("f64.ne");
    else if (from.kind === "real" && kind === "int") code.op("i32.trunc_sat_f64_s");
    else if (from.kind !== "real" && kind === "real") code.op("f64.convert_i32_s");
    else if (from.kind === "int" && kind === "test") code.i32(0).op("i32.ne");
    if (varying && kind === "test") code.op("i32.sub");
    if (varying) code.op(kind === "real" ? "f64x2.splat" : "i32x4.splat");
  }

  private vectorAs(from: Operand, kind: Kind): Operand["push"] {
    const { code } = this;
    if (kind === "test") {
      const isZero = this.apply("equal", [from, this.constant(0)], kind);
      return this.apply("not", [isZero], kind).push;
    }
    if (from.kind === "test" && kind === "real")
      return this.instruction("v128.and", "real", [
        this.widened(from),
        this.constant(1, kind, true),
      ]).push;
    if (from.kind === "test" && from.opposite?.varying)
      return this.instruction("i32x4.add", kind, [
        this.as(from.opposite, "test", true),
        this.constant(1, kind, true),
      ]).push;
    if (from.kind === "test") return this.instruction("i32x4.neg", kind, [from]).push;
    if (kind === "int")
      return this.words(this.apply("add", [from, this.constant(TO_LOW_WORD)], "real"), "low").push;
    return (part) => {
      from.push(part >> 1);
      if (part & 1) {
        from.push(part >> 1);
        code.shuffle(2, 3, 2, 3);
      }
      code.op("f64x2.convert_low_i32x4_s");
    };
  }

  /** The low or the high 32 bits of each real in a vector. */
  words(reals: Operand, which: "low" | "high"): Operand {
    const first = which === "low" ? 0 : 1;
    return this.ofPairs(reals, "int", () =>
      this.code.shuffle(first, first + 2, first + 4, first + 6),
    );
  }

  private ofPairs(reals: Operand, kind: Kind, join: () => void): Operand {
    const push = (part: number): void => {
      reals.push(2 * part);
      reals.push(2 * part + 1);
      join();
    };
    return { kind, varying: true, push };
  }

  /** Vectors of 64-bit lanes, from vectors of their low and high words. */
  interleaved(low: Operand, high: Operand): Operand {
    const push = (part: number): void => {
      const first = 2 * (part & 1);
      low.push(part >> 1);
      high.push(part >> 1);
      this.code.shuffle(first, first + 4, first + 1, first + 5);
    };
    return { kind: "real", varying: true, push };
  }

  /** A mask for vectors of reals. */
  widened(mask: Operand): Operand {
    return this.interleaved(mask, mask);
  }

  /** The instruction, on operands that are already in the shapes that it takes. */
  instruction(name: Opcode, kind: Kind, args: readonly Operand[]): Operand {
    const push = (part: number): void => {
      for (const each of args) each.push(part);
      this.code.op(name);
    };
    return { kind, varying: args.some((each) => each.varying), push };
  }

  /** `result` is the kind that the range analysis found, which an int operation must fit. */
  apply(op: Operator, given: readonly Operand[], result: Kind): Operand {
    const varying = given.some((each) => each.varying);
    if (op === "select") return this.select(given[0], given[1], given[2], result);
    if (op === "exponent") return this.exponent(this.as(given[0], "real", varying));
    if (op === "powerOfTwo") return this.powerOfTwo(this.as(given[0], "int", varying));
    const shorter = varying ? this.shortcut(op, given, result) : undefined;
    if (shorter) return shorter;
    const isComparison = op === "less" || op === "atMost" || op === "equal";
    const isLogic = op === "and" || op === "or" || op === "not";
    const hasIntForm = INSTRUCTIONS[op]?.[2] !== undefined;
    const inInts =
      hasIntForm &&
      (isComparison || result !== "real") &&
      given.every(({ kind }) => kind !== "real");
    const kind = isLogic ? "test" : inInts ? "int" : "real";
    const args = given.map((each) => this.as(each, kind, varying));
    const name = INSTRUCTIONS[op]?.[(varying ? 2 : 0) + (kind === "real" ? 1 : 0)];
    if (!name) return this.extreme(op as "min" | "max", args[0], args[1]);
    const computed = this.instruction(name, isComparison ? "test" : kind, args);
    if (op === "not") return { ...computed, opposite: args[0] };
    if (!isComparison || !varying || kind !== "real") return computed;
    return this.ofPairs(computed, "test", () => this.code.op("i16x8.narrow_i32x4_s"));
  }

  /** The operation on vectors in fewer instructions, if the operands allow it. */
  private shortcut(op: Operator, [a, b]: readonly Operand[], result: Kind): Operand | undefined {
    const mask = (test: Operand): Operand => this.as(test, "test", true);
    if (op === "not" && a.opposite) return { ...mask(a.opposite), opposite: a };
    // A mask is -1 where its test holds.
    if (
      op === "add" &&
      a.kind === "int" &&
      b.kind === "test" &&
      b.varying &&
      !b.opposite &&
      result === "int"
    )
      return this.instruction("i32x4.sub", "int", [this.as(a, "int", true), b]);
    if (op === "and" && (a.opposite || b.opposite)) {
      const [kept, negated] = b.opposite ? [a, b] : [b, a];
      return this.instruction("v128.andnot", "test", [
        mask(kept),
        mask(negated.opposite as Operand),
      ]);
    }
    // The last 2^-32 of the range would need a limit that is no 32-bit number.
    if (op !== "less" || !a.words || !(b.constant && b.constant > 0 && b.constant < 1 - 2 ** -32))
      return undefined;
    // The words are unsigned, and flipping the top bit makes a signed comparison serve.
    const { high, low } = a.words;
    const signed = (word: Operand): Operand => this.bits("xor", word, 2 ** 31);
    const limit = (word: number): Operand => this.constant(word - 2 ** 31, "int");
    const upper = b.constant * 2 ** 32;
    if (!low) return this.apply("less", [signed(high), limit(Math.ceil(upper))], "test");
    // Where the low word is under its part of the limit, it adds 1 to the limit of the high word.
    const lower = Math.ceil((upper - Math.floor(upper)) * 2 ** 20);
    const isLowUnder = this.apply(
      "less",
      [this.bits("shr_u", low, 12), this.constant(lower)],
      "test",
    );
    const raised = this.instruction("i32x4.sub", "int", [
      this.as(limit(Math.floor(upper)), "int", true),
      isLowUnder,
    ]);
    return this.apply("less", [signed(high), raised], "test");
  }

  /** The amount where the test holds, and else 0. */
  masked(amount: Operand, test: Operand): Operand {
    if (amount.kind === "test") return this.apply("and", [test, amount], "test");
    if (test.varying || amount.kind !== "real")
      return this.select(test, amount, this.constant(0), amount.kind);
    // V8 branches to select between doubles.
    return this.apply("multiply", [amount, test], "real");
  }

  private extreme(op: "min" | "max", a: Operand, b: Operand): Operand {
    if (a.kind === "int") {
      const takesSecond = this.apply("less", op === "min" ? [b, a] : [a, b], "test");
      return this.select(takesSecond, b, a, "int");
    }
    // The vector instruction has no branch, and the scalar one has several.
    const vector = this.apply(op, [this.as(a, "real", true), this.as(b, "real", true)], "real");
    const push = (): void => {
      vector.push(0);
      this.code.op("f64x2.extract_lane", 0);
    };
    return { kind: "real", varying: false, push };
  }

  select(test: Operand, yes: Operand, no: Operand, result: Kind): Operand {
    if (test.opposite && test.varying)
      return this.select({ ...test.opposite, opposite: undefined }, no, yes, result);
    const varying = test.varying || yes.varying || no.varying;
    const kind = yes.kind === "real" || no.kind === "real" ? "real" : result;
    const [a, b] = [yes, no].map((each) => this.as(each, kind, varying));
    const mask = this.as(test, "test", varying);
    if (!varying) return this.instruction("select", kind, [a, b, mask]);
    const fitted = kind === "real" ? this.widened(mask) : mask;
    if (no.constant === 0) return this.instruction("v128.and", kind, [a, fitted]);
    if (yes.constant === 0) return this.instruction("v128.andnot", kind, [b, fitted]);
    return this.instruction("v128.bitselect", kind, [a, b, fitted]);
  }

  /** An operation on the bits of 32-bit words. A shift's second operand is a constant. */
  bits(
    op: "add" | "mul" | "and" | "xor" | "shl" | "shr_u",
    a: Operand,
    b: Operand | number,
  ): Operand {
    const second = typeof b === "number" ? this.constant(b | 0, "int") : b;
    const varying = a.varying || second.varying;
    const isShift = op === "shl" || op === "shr_u";
    const prefix = !varying ? "i32" : op === "and" || op === "xor" ? "v128" : "i32x4";
    const args = [this.as(a, "int", varying), this.as(second, "int", varying && !isShift)];
    return this.instruction(`${prefix}.${op}` as Opcode, "int", args);
  }

  private exponent(x: Operand): Operand {
    const pushHigh = (): void => {
      x.push(0);
      this.code.op("i64.reinterpret_f64").i64(32n).op("i64.shr_u").op("i32.wrap_i64");
    };
    const high = x.varying ? this.words(x, "high") : { ...x, kind: "int" as const, push: pushHigh };
    return this.bits("add", this.bits("and", this.bits("shr_u", high, 20), 2047), -1023);
  }

  private powerOfTwo(n: Operand): Operand {
    const high = this.bits("shl", this.bits("add", n, 1023), 20);
    if (n.varying) return this.interleaved(this.constant(0, "int", true), high);
    const push = (): void => {
      high.push(0);
      this.code.op("i64.extend_i32_u").i64(32n).op("i64.shl").op("f64.reinterpret_i64");
    };
    return { kind: "real", varying: false, push };
  }

  /** Leaves 1 on the stack if the test holds in any lane, and else 0. */
  pushAny(test: Operand): void {
    for (let part = 0; part < this.parts(test); part++) {
      test.push(part);
      if (part > 0) this.code.op("v128.or");
    }
    if (test.varying) this.code.op("v128.any_true");
  }

  /**
   * Each lane of some ints, to be used before the next call. They go through memory, because taking
   * a vector apart would hold up the other vector instructions.
   */
  lanesOf(ints: Operand, load: Opcode = "i32.load"): Operand[] {
    if (!ints.varying) return [ints];
    const { code, spare } = this;
    for (let part = 0; part < this.parts(ints); part++) {
      code.i32(0);
      ints.push(part);
      code.access("v128.store", spare + 16 * part);
    }
    return Array.from({ length: this.lanes }, (_, lane) => ({
      kind: "int",
      varying: false,
      push: () => void code.i32(0).access(load, spare + 4 * lane),
    }));
  }

  /** From each lane's own place in a table. */
  gather(address: number, indexes: readonly Operand[], kind: "int" | "real"): Operand {
    const { code } = this;
    const [count, size] = kind === "int" ? [4, 32] : [2, 64];
    const push = (part: number): void => {
      for (let lane = count - 1; lane >= 0; lane--)
        this.bits("mul", indexes[part * count + lane], size / 8).push(0);
      code.access(`v128.load${size}_zero` as Opcode, address);
      for (let lane = 1; lane < count; lane++)
        code.access(`v128.load${size}_lane` as Opcode, address, lane);
    };
    return { kind, varying: true, push };
  }
}
