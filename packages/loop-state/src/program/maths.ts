// Ordinary maths, in the program's own operations. A runtime's `exp` or `pow` may differ from
// another's in the last place; these give the same bits on every back end.
import type { Builder } from "./builder.ts";
import {
  abs,
  add,
  and,
  apply,
  atLeast,
  atMost,
  clamp,
  divide,
  equal,
  floor,
  greater,
  isWhole,
  less,
  max,
  multiply,
  negate,
  select,
  sqrt,
  subtract,
} from "./operations.ts";
import { type Expr, isConstant } from "./program.ts";

/** So that `ceil(100 * 1.1)` is 110, as a designer means it. */
const WHOLE_TOLERANCE = 1e-12;

/** ln 2 in two parts. The first has so few bits that a multiple of it is exact. */
const LN2_HIGH = 2977044471 / 2 ** 32;
const LN2_LOW = 1.9082149292705877e-10;

const powerOfTwo = (n: Expr): Expr => apply("powerOfTwo", n);

export const round = (x: Expr): Expr => floor(add(x, 0.5));

/** Rounds down, unless the number is a rounding error short of a whole one. */
export function tolerantFloor(b: Builder, x: Expr): Expr {
  const above = b.let(negate(floor(negate(x))));
  const gap = b.let(subtract(above, x));
  const isClose = and(atMost(gap, 0.5), atMost(gap, multiply(WHOLE_TOLERANCE, abs(x))));
  return b.let(select(isClose, above, floor(x)));
}

export function tolerantCeil(b: Builder, x: Expr): Expr {
  return b.let(negate(tolerantFloor(b, b.let(negate(x)))));
}

export function modulo(b: Builder, x: Expr, by: Expr): Expr {
  return b.let(subtract(x, multiply(by, floor(divide(x, by)))));
}

/**
 * Coefficients from the constant term up. Odd and even terms are summed separately, so that the
 * processor can work on both at once.
 */
function polynomial(b: Builder, x: Expr, coefficients: readonly number[]): Expr {
  const square = b.let(multiply(x, x));
  const [even, odd] = [0, 1].map((parity) =>
    coefficients
      .filter((_, power) => power % 2 === parity)
      .reduceRight<Expr>((sum, each) => (sum === 0 ? each : add(multiply(sum, square), each)), 0),
  );
  return b.let(add(even, multiply(odd, x)));
}

/** 1/2!, 1/3!, … 1/13!, which is enough within half of ln 2 from 0. */
const EXP_SERIES = Array.from({ length: 12 }, (_, i) => {
  let factorial = 1;
  for (let n = 2; n <= i + 2; n++) factorial *= n;
  return 1 / factorial;
});

export function exp(b: Builder, power: Expr): Expr {
  const x = b.let(clamp(power, -800, 800));
  const twos = b.let(round(multiply(x, Math.LOG2E)));
  const rest = b.let(subtract(subtract(x, multiply(twos, LN2_HIGH)), multiply(twos, LN2_LOW)));
  const series = add(1, add(rest, multiply(multiply(rest, rest), polynomial(b, rest, EXP_SERIES))));
  // Scaled in two halves, since the whole power of two may not fit in a double.
  const half = b.let(floor(multiply(twos, 0.5)));
  // The clamp changes nothing. It tells the range analysis that the result is positive.
  const scaled = multiply(clamp(series, 0.5, 2), powerOfTwo(half));
  return b.let(multiply(scaled, powerOfTwo(subtract(twos, half))));
}

/** 2/3, 2/5, … of the series for 2 artanh s, which is ln((1 + s) / (1 - s)). */
const LN_SERIES = Array.from({ length: 10 }, (_, i) => 2 / (2 * i + 3));
const TWO_TO_60 = 1073741824 * 1073741824;

/** For a finite number above 0. */
export function ln(b: Builder, x: Expr): Expr {
  // The exponent of a very small or very large number is not the whole story, so move it inwards.
  const isSmall = b.let(less(x, 1));
  const moved = b.let(multiply(x, select(isSmall, TWO_TO_60, 1 / TWO_TO_60)));
  const exponent = b.let(clamp(apply("exponent", multiply(moved, Math.SQRT2)), -1022, 1022));
  const mantissa = b.let(clamp(multiply(moved, powerOfTwo(negate(exponent))), 0.5, 2));
  const twos = b.let(add(exponent, select(isSmall, -60, 60)));
  const s = b.let(divide(subtract(mantissa, 1), add(mantissa, 1)));
  const square = b.let(multiply(s, s));
  const tail = multiply(multiply(s, square), polynomial(b, square, LN_SERIES));
  const small = add(multiply(2, s), add(tail, multiply(twos, LN2_LOW)));
  return b.let(add(multiply(twos, LN2_HIGH), small));
}

/** ln(1 + x), which keeps its digits for a small x. */
export function lnOnePlus(b: Builder, x: Expr): Expr {
  const sum = b.let(add(1, x));
  return b.let(select(equal(sum, 1), x, divide(multiply(ln(b, sum), x), subtract(sum, 1))));
}

/** A result within a rounding error of a whole number becomes that number, so `log10(1000)` is 3. */
export function logarithm(b: Builder, x: Expr, base: Expr): Expr {
  const quotient = b.let(divide(ln(b, x), ln(b, base)));
  const whole = b.let(round(quotient));
  const isClose = atMost(abs(subtract(quotient, whole)), multiply(1e-15, abs(whole)));
  return b.let(select(isClose, whole, quotient));
}

/** For a whole n from 0: for each of its bits from the top, square, and multiply if it is set. */
function wholePower(b: Builder, x: Expr, n: Expr): Expr {
  const top = b.let(clamp(apply("exponent", n), -1, 1023));
  const [result, rest, bit] = [1, n, powerOfTwo(top)].map((each) => b.variable(each));
  const pass = (): void => {
    const isSet = b.let(atLeast(rest.value, bit.value));
    result.set(multiply(multiply(result.value, result.value), select(isSet, x, 1)));
    rest.set(subtract(rest.value, select(isSet, bit.value, 0)));
    bit.set(multiply(bit.value, 0.5));
  };
  if (isConstant(top)) for (let i = 0; i <= top; i++) pass();
  else b.loop(add(top, 1), pass);
  return b.let(result.value);
}

/** Any real power. `x` must not be negative unless `y` is whole. */
export function power(b: Builder, x: Expr, y: Expr): Expr {
  const result = b.variable(0);
  const size = b.let(abs(y));
  const byHalves = (): void => {
    const whole = wholePower(b, x, b.let(floor(size)));
    const product = b.let(multiply(whole, select(isWhole(size), 1, sqrt(max(0, x)))));
    result.set(select(less(y, 0), divide(1, product), product));
  };
  const byLogarithm = (): void => {
    const ofZero = select(greater(y, 0), 0, Infinity);
    result.set(select(equal(x, 0), ofZero, exp(b, multiply(y, ln(b, x)))));
  };
  b.when(isWhole(multiply(2, size)), byHalves, byLogarithm);
  return b.let(result.value);
}
