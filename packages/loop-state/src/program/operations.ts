// What each operator means, and functions that write expressions. They work out at once whatever
// is constant, so code that is written for the general case shrinks to the case at hand.
import { type Expr, isConstant, type Operator } from "./program.ts";

const bits = new DataView(new ArrayBuffer(8));

/** Only operations that IEEE 754 fixes to the bit, so that every back end agrees. */
export const OPERATIONS: Record<Operator, (a: number, b: number, c: number) => number> = {
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  // biome-ignore-start lint/complexity/useMathMinMax: with NaN, these must do as WebAssembly's pmin and pmax do
  min: (a, b) => (b < a ? b : a),
  max: (a, b) => (a < b ? b : a),
  // biome-ignore-end lint/complexity/useMathMinMax: see above
  less: (a, b) => (a < b ? 1 : 0),
  atMost: (a, b) => (a <= b ? 1 : 0),
  equal: (a, b) => (a === b ? 1 : 0),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  not: (a) => 1 - a,
  select: (test, a, b) => (test ? a : b),
  abs: Math.abs,
  floor: Math.floor,
  sqrt: Math.sqrt,
  /** The double's binary exponent, from -1023 to 1024. */
  exponent(x) {
    bits.setFloat64(0, x);
    return ((bits.getUint32(0) >>> 20) & 2047) - 1023;
  },
  /** For a whole number from -1022 to 1023. */
  powerOfTwo(n) {
    bits.setUint32(0, (n + 1023) << 20);
    bits.setUint32(4, 0);
    return bits.getFloat64(0);
  },
};

export const TESTS: ReadonlySet<string> = new Set(["less", "atMost", "equal", "and", "or", "not"]);

export function apply(op: Operator, ...args: Expr[]): Expr {
  if (args.every(isConstant)) return OPERATIONS[op](args[0], args[1], args[2]);
  return { op, ref: 0, args };
}

export const add = (a: Expr, b: Expr): Expr => (a === 0 ? b : b === 0 ? a : apply("add", a, b));
export const subtract = (a: Expr, b: Expr): Expr => (b === 0 ? a : apply("subtract", a, b));
export const multiply = (a: Expr, b: Expr): Expr =>
  a === 1 ? b : b === 1 ? a : apply("multiply", a, b);
export const divide = (a: Expr, b: Expr): Expr => (b === 1 ? a : apply("divide", a, b));
export const min = (a: Expr, b: Expr): Expr =>
  a === Infinity ? b : b === Infinity ? a : apply("min", a, b);
export const max = (a: Expr, b: Expr): Expr => apply("max", a, b);
export const clamp = (x: Expr, low: Expr, high: Expr): Expr => min(high, max(low, x));
export const abs = (x: Expr): Expr => apply("abs", x);
export const floor = (x: Expr): Expr => apply("floor", x);
export const sqrt = (x: Expr): Expr => apply("sqrt", x);
export const negate = (x: Expr): Expr => apply("subtract", 0, x);

export const less = (a: Expr, b: Expr): Expr => apply("less", a, b);
export const atMost = (a: Expr, b: Expr): Expr => apply("atMost", a, b);
export const greater = (a: Expr, b: Expr): Expr => less(b, a);
export const atLeast = (a: Expr, b: Expr): Expr => atMost(b, a);
export const equal = (a: Expr, b: Expr): Expr => apply("equal", a, b);
export const isFiniteNumber = (x: Expr): Expr => less(abs(x), Infinity);
export const isWhole = (x: Expr): Expr => equal(floor(x), x);

export function not(test: Expr): Expr {
  return !isConstant(test) && test.op === "not" ? test.args[0] : apply("not", test);
}

/** Any number as a test: 1 unless it is 0. */
export function truth(x: Expr): Expr {
  return !isConstant(x) && TESTS.has(x.op) ? x : not(equal(x, 0));
}

export function select(test: Expr, a: Expr, b: Expr): Expr {
  if (isConstant(test)) return test ? a : b;
  return a === b ? a : apply("select", test, a, b);
}

/** Joined in pairs, so that a long list does not make a deep expression. */
function paired(op: Operator, terms: readonly Expr[], from = 0, to = terms.length): Expr {
  if (to - from === 1) return terms[from];
  const middle = (from + to) >> 1;
  return apply(op, paired(op, terms, from, middle), paired(op, terms, middle, to));
}

export function all(tests: readonly Expr[]): Expr {
  const open = tests.filter((test) => test !== 1);
  return open.includes(0) ? 0 : open.length === 0 ? 1 : paired("and", open);
}

export function any(tests: readonly Expr[]): Expr {
  const open = tests.filter((test) => test !== 0);
  return open.includes(1) ? 1 : open.length === 0 ? 0 : paired("or", open);
}

export const and = (...tests: Expr[]): Expr => all(tests);
export const or = (...tests: Expr[]): Expr => any(tests);

/** Infinity for an empty list. */
export function least(terms: readonly Expr[]): Expr {
  const open = terms.filter((term) => term !== Infinity);
  return open.length === 0 ? Infinity : paired("min", open);
}

/** How many of the tests hold. */
export function countOf(tests: readonly Expr[]): Expr {
  const open = tests.filter((test) => test !== 0);
  return open.length === 0 ? 0 : paired("add", open);
}
