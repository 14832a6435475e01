// Interval arithmetic. Rounding never reorders results, so working an operation on the ends of
// its arguments' ranges bounds it exactly as the doubles will fall.
import { OPERATIONS } from "./operations.ts";
import type { Operator } from "./program.ts";

export interface Range {
  readonly low: number;
  readonly high: number;
  /** Every finite value is a whole number. */
  readonly whole: boolean;
  readonly mayBeNaN: boolean;
}

export const ANY: Range = { low: -Infinity, high: Infinity, whole: false, mayBeNaN: true };
export const TEST: Range = { low: 0, high: 1, whole: true, mayBeNaN: false };

export function between(low: number, high: number, whole: boolean, mayBeNaN = false): Range {
  if (Number.isNaN(low) || Number.isNaN(high)) return { ...ANY, whole };
  return whole
    ? { low: Math.ceil(low) + 0, high: Math.floor(high) + 0, whole, mayBeNaN }
    : { low, high, whole, mayBeNaN };
}

export function exactly(value: number): Range {
  // No number at all lies in the range of NaN.
  if (Number.isNaN(value)) return { low: Infinity, high: -Infinity, whole: true, mayBeNaN: true };
  return { low: value, high: value, whole: Math.floor(value) === value, mayBeNaN: false };
}

export function join(a: Range, b: Range): Range {
  if (includes(a, b)) return a;
  const [low, high] = [Math.min(a.low, b.low), Math.max(a.high, b.high)];
  return { low, high, whole: a.whole && b.whole, mayBeNaN: a.mayBeNaN || b.mayBeNaN };
}

export function includes(a: Range, b: Range): boolean {
  return a.low <= b.low && b.high <= a.high && (b.whole || !a.whole) && (a.mayBeNaN || !b.mayBeNaN);
}

/**
 * The bounds that widening tries in turn. The large ones swallow an ordinary addition by rounding,
 * so growth stops there.
 */
const WIDER = [0, 1, 1e40, 1e140, Number.MAX_VALUE, Infinity];

/** A join that jumps ahead, so that the analysis of a loop ends after a few passes. */
export function widen(a: Range, b: Range): Range {
  const beyond = (x: number): number => WIDER.find((each) => each >= x) as number;
  const { low, high, whole, mayBeNaN } = join(a, b);
  return {
    low: low < a.low ? (low >= 1 ? 1 : 0 - beyond(-low)) : low,
    high: high > a.high ? beyond(high) : high,
    whole,
    mayBeNaN,
  };
}

export function fitsInt32({ low, high, whole, mayBeNaN }: Range): boolean {
  return whole && !mayBeNaN && low > -(2 ** 31) && high < 2 ** 31;
}

const isEndless = ({ low, high }: Range): boolean => low === -Infinity || high === Infinity;
const hasZero = ({ low, high }: Range): boolean => low <= 0 && high >= 0;

function decided(always: boolean, never: boolean): Range {
  return always ? exactly(1) : never ? exactly(0) : TEST;
}

/** The range of an operation's result. */
export function rangeOf(op: Exclude<Operator, "select">, a: Range, b: Range = a): Range {
  const mayBeNaN = a.mayBeNaN || b.mayBeNaN;
  const whole = a.whole && b.whole;
  const bothEndless = isEndless(a) && isEndless(b);
  const byCorners = (isWhole: boolean, addsNaN: boolean): Range => {
    const operate = OPERATIONS[op];
    const corners = [a.low, a.high].flatMap((x) =>
      // A corner such as 0 times Infinity has no value, and the values beside it are 0.
      [b.low, b.high].map((y) => operate(x, y, 0) || 0),
    );
    return between(Math.min(...corners), Math.max(...corners), isWhole, mayBeNaN || addsNaN);
  };
  switch (op) {
    case "add":
      return between(a.low + b.low, a.high + b.high, whole, mayBeNaN || bothEndless);
    case "subtract":
      return between(a.low - b.high, a.high - b.low, whole, mayBeNaN || bothEndless);
    case "multiply":
      return byCorners(whole, (isEndless(a) && hasZero(b)) || (isEndless(b) && hasZero(a)));
    case "divide":
      return hasZero(b) || bothEndless ? ANY : byCorners(false, false);
    case "min": {
      const high = b.mayBeNaN ? a.high : Math.min(a.high, b.high);
      return between(Math.min(a.low, b.low), high, whole, a.mayBeNaN);
    }
    case "max": {
      const low = b.mayBeNaN ? a.low : Math.max(a.low, b.low);
      return between(low, Math.max(a.high, b.high), whole, a.mayBeNaN);
    }
    case "less":
      return decided(!mayBeNaN && a.high < b.low, a.low >= b.high);
    case "atMost":
      return decided(!mayBeNaN && a.high <= b.low, a.low > b.high);
    case "equal":
      return decided(
        !mayBeNaN && a.low === b.high && a.high === b.low,
        a.high < b.low || b.high < a.low,
      );
    case "and":
      return decided(a.low > 0 && b.low > 0, a.high < 1 || b.high < 1);
    case "or":
      return decided(a.low > 0 || b.low > 0, a.high < 1 && b.high < 1);
    case "not":
      return decided(a.high < 1, a.low > 0);
    case "abs":
      return between(Math.max(0, a.low, -a.high), Math.max(-a.low, a.high), whole, mayBeNaN);
    case "floor":
      return between(Math.floor(a.low), Math.floor(a.high), true, mayBeNaN);
    case "sqrt":
      return between(
        Math.sqrt(Math.max(0, a.low)),
        Math.sqrt(a.high),
        false,
        mayBeNaN || a.low < 0,
      );
    case "exponent": {
      const size = mayBeNaN ? between(0, Infinity, false) : rangeOf("abs", a);
      return between(OPERATIONS[op](size.low, 0, 0), OPERATIONS[op](size.high, 0, 0), true);
    }
    case "powerOfTwo":
      if (mayBeNaN || a.low < -1022 || a.high > 1023) return ANY;
      return between(OPERATIONS[op](a.low, 0, 0), OPERATIONS[op](a.high, 0, 0), false);
  }
}

const bits = new BigInt64Array(1);
const double = new Float64Array(bits.buffer);

/** The next double above. */
function above(x: number): number {
  if (x === 0) return Number.MIN_VALUE;
  if (x === Infinity) return x;
  double[0] = x;
  bits[0] += x > 0 ? 1n : -1n;
  return double[0];
}

/** The ranges of a and b, given that a < b, or with `orEqual` that a <= b. */
export function ordered(a: Range, b: Range, orEqual: boolean): [Range, Range] {
  const [ceiling, floor] = orEqual ? [b.high, a.low] : [-above(-b.high), above(a.low)];
  return [
    between(a.low, Math.min(a.high, ceiling), a.whole),
    between(Math.max(b.low, floor), b.high, b.whole),
  ];
}

/** The range of a, given that it equals something in b. */
export function meet(a: Range, b: Range): Range {
  return between(Math.max(a.low, b.low), Math.min(a.high, b.high), a.whole || b.whole);
}
