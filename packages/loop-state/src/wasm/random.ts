// The two generators as instructions. `counterDraw` and `keyedDraw` define them.
import { COUNTER_DRAW, FNV32_PRIME, keyTail, siteKey } from "@tickwork/determinism";
import { INDEXES_IN_ROUND, siteName } from "../program/luck.ts";
import type { Site } from "../program/program.ts";
import type { Operand, Operands } from "./operands.ts";
import { inMemory, type Scratch, type Storage } from "./storage.ts";

/** An argument of `random`, and the most that it can be. */
export interface Counter {
  readonly value: Operand;
  readonly most: number;
}

export interface Drawing {
  readonly operands: Operands;
  readonly scratch: Scratch;
  /** The two words of the run's key, and the hash of Loop Studio's `seed|`. */
  readonly keys: readonly Operand[];
  /** The step without its last digit, and the hash up to there, which changes only every tenth step. */
  readonly tens: { readonly count: Storage; readonly hash: Storage };
}

export function random(drawing: Drawing, site: Site, counters: readonly Counter[]): Operand {
  return site.generator === "tickwork"
    ? counterBased(drawing, site, counters)
    : loopStudio(drawing, site, counters);
}

/** A 64-bit operation on a scalar, whose result is cut to 32 bits. */
function wide(operands: Operands, value: Operand, write: () => void): Operand {
  const push = (): void => {
    operands.as(value, "real", false).push(0);
    operands.code.op("i64.trunc_sat_f64_s");
    write();
    operands.code.op("i32.wrap_i64");
  };
  return { kind: "int", varying: false, push };
}

/** The low and high 32 bits of a whole number under 2^52. */
function wordsOf({ operands, scratch }: Drawing, count: Operand): Operand[] {
  if (count.kind !== "real") return [count, operands.constant(0)];
  if (!count.varying)
    return [0n, 32n].map((by) =>
      wide(operands, count, () => operands.code.i64(by).op("i64.shr_u")),
    );
  const bits = scratch.keep(operands.apply("add", [count, operands.constant(2 ** 52)], "real"));
  return [operands.words(bits, "low"), operands.bits("and", operands.words(bits, "high"), 0xfffff)];
}

function counterBased(
  drawing: Drawing,
  site: Site,
  [count, round, index]: readonly Counter[],
): Operand {
  const { operands, scratch, keys } = drawing;
  const { multipliers, shifts, countLow, countHigh } = COUNTER_DRAW;
  const plus = (sum: Operand, term: Operand, times: number): Operand => {
    if (term.constant === undefined)
      return operands.bits("add", sum, operands.bits("mul", term, times));
    const product = Math.imul(term.constant, times);
    if (sum.constant !== undefined) return operands.constant((sum.constant + product) | 0, "int");
    return product === 0 ? sum : operands.bits("add", sum, product);
  };
  const [low, high] = wordsOf(drawing, count.value);
  const [first, second] = siteKey(siteName(site)).map((word, which) => {
    const step = COUNTER_DRAW.index[which];
    let sum = plus(operands.constant(word, "int"), index.value, step);
    sum = plus(sum, round.value, Math.imul(INDEXES_IN_ROUND, step));
    sum = which === 0 ? plus(sum, low, countLow) : plus(sum, high, countHigh);
    return scratch.keep(operands.bits("add", keys[which], sum));
  });
  const folded = (x: Operand, by: number): Operand =>
    operands.bits("xor", x, operands.bits("shr_u", x, by));
  let x: Operand = first;
  for (const [i, multiplier] of multipliers.entries()) {
    const product = operands.bits("mul", folded(x, shifts[i]), multiplier);
    x = scratch.keep(i === 0 ? operands.bits("xor", product, second) : product);
  }
  const top = scratch.keep(folded(x, shifts[3]));
  const rest = scratch.keep(
    operands.bits("mul", operands.bits("xor", second, top), multipliers[0]),
  );
  return { ...fraction(operands, top, rest), words: { high: top, low: rest } };
}

/** The top 52 of 64 bits as a fraction: the mantissa of a number from 1 to 2, less 1. */
function fraction(operands: Operands, high: Operand, low: Operand): Operand {
  const { code } = operands;
  const one = operands.constant(1, "real", high.varying);
  const push = (part: number): void => {
    if (high.varying) {
      operands.interleaved(operands.as(low, "int", true), high).push(part);
      code.i32(12).op("i64x2.shr_u");
      one.push(part);
      code.op("v128.or");
      return;
    }
    high.push(0);
    code.op("i64.extend_i32_u").i64(20n).op("i64.shl");
    operands.bits("shr_u", low, 12).push(0);
    code.op("i64.extend_i32_u").op("i64.or");
    code
      .i64(1023n << 52n)
      .op("i64.or")
      .op("f64.reinterpret_i64");
  };
  return operands.apply("subtract", [{ kind: "real", varying: high.varying, push }, one], "real");
}

/** A larger count is left to the interpreter. */
const COUNT_MAX = 1e18;
const MULBERRY_STEP = 0x6d2b79f5;

function loopStudio(
  drawing: Drawing,
  site: Site,
  [count, round, index]: readonly Counter[],
): Operand {
  const { operands, scratch, keys, tens } = drawing;
  const { code, memory } = operands;
  const hash = scratch.keep(keys[2]);
  const absorb = (byte: Operand | number): void =>
    hash.assign(operands.bits("mul", operands.bits("xor", hash, byte), FNV32_PRIME));
  const absorbDigits = ({ value, most }: Counter): void => {
    if (most >= COUNT_MAX) {
      operands.apply("atMost", [operands.constant(COUNT_MAX), value], "test").push(0);
      code.open("if").op("unreachable").op("end");
    }
    for (let place = String(Math.min(most, COUNT_MAX / 10)).length - 1; place >= 0; place--) {
      const unit = 10n ** BigInt(place);
      const units = [Number(unit), 10].map((each) => operands.constant(each));
      const digit =
        value.kind === "real"
          ? wide(operands, value, () => code.i64(unit).op("i64.div_u").i64(10n).op("i64.rem_u"))
          : operands.instruction("i32.rem_u", "int", [
              operands.instruction("i32.div_u", "int", [value, units[0]]),
              units[1],
            ]);
      if (place > 0) operands.apply("atMost", [units[0], value], "test").push(0);
      if (place > 0) code.open("if");
      absorb(operands.bits("add", digit, 48));
      if (place > 0) code.op("end");
    }
  };

  // The last byte's multiplication may be left pending, and is then merged with that of the key's tail.
  let pending = 1;
  if (site.clock === "count") absorb("#".charCodeAt(0));
  if (site.clock === "count" || count.value.kind === "real") absorbDigits(count);
  else {
    const [quotient, digit] = (["i32.div_u", "i32.rem_u"] as const).map((name) =>
      scratch.keep(operands.instruction(name, "int", [count.value, operands.constant(10)])),
    );
    operands.instruction("i32.ne", "test", [quotient, tens.count]).push(0);
    code.open("if");
    quotient.push(0);
    code.open("if");
    absorbDigits({ value: quotient, most: Math.floor(count.most / 10) });
    code.op("end");
    tens.hash.assign(hash);
    tens.count.assign(quotient);
    code.op("end");
    hash.assign(operands.bits("xor", tens.hash, operands.bits("add", digit, 48)));
    if (site.clock === "step") pending = FNV32_PRIME;
    else hash.assign(operands.bits("mul", hash, FNV32_PRIME));
  }
  if (site.clock === "round") {
    absorb(".".charCodeAt(0));
    absorbDigits(round);
  }
  const { multiplier, table } = keyTail(
    `|${site.elementId}|${site.purpose}|${index.value.constant ?? ""}`,
  );
  // The table also takes in the mask of the low byte, and mulberry32's first addition if that is next.
  const addend = index.value.constant === undefined ? 0 : MULBERRY_STEP;
  const address = memory.constant(`${siteName(site)} ${index.value.constant} ${pending}`, () =>
    table.map((_, byte) => {
      const low = Math.imul(byte, pending) & 255;
      return table[low] - Math.imul(low, multiplier) + addend;
    }),
  );
  const looked = hash.varying
    ? operands.gather(address, operands.lanesOf(hash, "i32.load8_u"), "int")
    : inMemory(operands, hash, address, operands.bits("shl", operands.bits("and", hash, 255), 2));
  hash.assign(
    operands.bits("add", operands.bits("mul", hash, Math.imul(pending, multiplier)), looked),
  );
  if (index.value.constant === undefined) absorbDigits(index);

  // One output of mulberry32.
  const or = (x: Operand, bits: number): Operand =>
    operands.instruction(x.varying ? "v128.or" : "i32.or", "int", [
      x,
      operands.constant(bits, "int", x.varying),
    ]);
  const folded = (x: Operand, by: number): Operand =>
    operands.bits("xor", x, operands.bits("shr_u", x, by));
  const a = addend ? hash : scratch.keep(operands.bits("add", hash, MULBERRY_STEP));
  const b = scratch.keep(operands.bits("mul", folded(a, 15), or(a, 1)));
  const c = scratch.keep(
    operands.bits("xor", b, operands.bits("add", b, operands.bits("mul", folded(b, 7), or(b, 61)))),
  );
  const high = scratch.keep(folded(c, 14));
  return { ...fraction(operands, high, operands.constant(0)), words: { high } };
}
