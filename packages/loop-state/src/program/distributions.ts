// Each distribution, as a `draw` statement. Callers check the arguments first.
import { Builder } from "./builder.ts";
import { exp, ln, lnOnePlus } from "./maths.ts";
import {
  abs,
  add,
  and,
  atLeast,
  atMost,
  clamp,
  countOf,
  divide,
  equal,
  floor,
  greater,
  less,
  max,
  min,
  multiply,
  negate,
  not,
  or,
  select,
  sqrt,
  subtract,
} from "./operations.ts";
import { type Draw, type Expr, isConstant, load } from "./program.ts";

/** Where one draw gets its luck. */
export interface Source {
  readonly site: number;
  /** Starts the draw, and gives its numbers in [0, 1) by index. */
  begin(): (index: Expr) => Expr;
}

/** Each try of a rejection method succeeds over half the time, so these never all fail. */
const TRIES = 1000;
/** No normal from 52-bit numbers lies more standard deviations out than this. */
const NORMAL_REACH = 13;

function drawn(
  b: Builder,
  source: Source,
  draw: Omit<Draw, "site">,
  args: readonly Expr[],
  sample: (random: (index: Expr) => Expr) => Expr,
): Expr {
  return b.draw({ ...draw, site: source.site }, args, () => sample(source.begin()));
}

export function roll(b: Builder, source: Source, chance: Expr): Expr {
  return drawn(b, source, { kind: "roll" }, [chance], (random) => less(random(0), chance));
}

/** The sum of `count` whole numbers from 0 to `sides - 1`. */
export function dice(b: Builder, source: Source, count: number, sides: Expr): Expr {
  return drawn(b, source, { kind: "dice" }, [count, sides], (random) => {
    const face = (die: Expr): Expr => floor(multiply(random(die), sides));
    if (count <= 4) return b.sum(Array.from({ length: count }, (_, die) => face(die)));
    const total = b.variable(0);
    b.loop(count, (die) => total.add(face(die)));
    return min(total.value, multiply(count, subtract(sides, 1)));
  });
}

/** How many of the `length` ascending cells of the array are at most x. */
export function countAtMost(b: Builder, array: number, length: Expr, x: Expr): Expr {
  const size = isConstant(length) ? length : b.arrays[array].length;
  const passes = (index: Expr): Expr =>
    and(less(index, length), atMost(load(array, min(index, size - 1)), x));
  if (size <= 4) return b.let(countOf(Array.from({ length: size }, (_, index) => passes(index))));
  // A search without branches, which finds the count one bit at a time.
  let count: Expr = 0;
  let bit = 1;
  while (2 * bit <= size) bit *= 2;
  for (; bit >= 1; bit /= 2)
    count = b.let(add(count, select(passes(b.let(add(count, bit - 1))), bit, 0)));
  return min(count, size);
}

/** With more fixed weights than this, a search is quicker than comparing with each. */
const COMPARED_MAX = 12;

/** An index, by weights that sum to `total`, which is above 0. */
export function branch(
  b: Builder,
  source: Source,
  weights: readonly Expr[],
  total: Expr,
  repeatsBy?: { readonly count: Expr; readonly memory: number },
): Expr {
  const args = repeatsBy ? [...weights, repeatsBy.count] : weights;
  return drawn(b, source, { kind: "branch", memory: repeatsBy?.memory }, args, (random) => {
    const u = b.let(random(0));
    let [share, last]: Expr[] = [0, 0];
    const shares = weights.slice(0, -1).map((weight) => {
      share = b.let(add(share, divide(weight, total)));
      return share;
    });
    // Rounding can leave the last share under 1. What lies above it goes to the last weight.
    for (const [index, weight] of weights.entries())
      last = b.let(select(greater(weight, 0), index, last));
    const passed =
      shares.length > COMPARED_MAX && shares.every(isConstant)
        ? countAtMost(b, b.table(shares), shares.length, u)
        : countOf(shares.map((each) => atMost(each, u)));
    return min(passed, last);
  });
}

/** An index, by `length` weights that lie in the array as running totals. The last is above 0. */
export function pick(b: Builder, source: Source, array: number, length: Expr): Expr {
  return drawn(b, source, { kind: "pick", array }, [length], (random) => {
    // The point lies under the total, so it never falls on a last element that has no weight.
    const last = b.let(max(0, subtract(length, 1)));
    const point = b.let(multiply(random(0), load(array, last)));
    return min(countAtMost(b, array, length, point), last);
  });
}

export function uniform(b: Builder, source: Source, low: Expr, high: Expr): Expr {
  return drawn(b, source, { kind: "other" }, [low, high], (random) =>
    clamp(add(low, multiply(random(0), subtract(high, low))), low, high),
  );
}

/** Tries pairs of numbers until `attempt` accepts one. */
function untilAccepted(
  b: Builder,
  random: (index: Expr) => Expr,
  attempt: (u: Expr, v: Expr) => Expr,
): void {
  const goesOn = b.variable(1);
  b.loop(
    TRIES,
    (index) => {
      const [u, v] = [0, 1].map((which) => b.let(random(add(multiply(2, index), which))));
      goesOn.set(not(attempt(u, v)));
    },
    goesOn,
  );
}

/** With mean 0 and deviation 1, by Marsaglia's polar method. */
export function standardNormal(b: Builder, source: Source): Expr {
  return drawn(b, source, { kind: "other" }, [-NORMAL_REACH, NORMAL_REACH], (random) => {
    const [x, square] = [b.variable(0), b.variable(0.5)];
    untilAccepted(b, random, (u, v) => {
      const y = b.let(subtract(multiply(2, v), 1));
      x.set(subtract(multiply(2, u), 1));
      square.set(add(multiply(x.value, x.value), multiply(y, y)));
      return and(less(square.value, 1), greater(square.value, 0));
    });
    const stretch = sqrt(divide(multiply(-2, ln(b, b.let(square.value))), square.value));
    return clamp(multiply(x.value, stretch), -NORMAL_REACH, NORMAL_REACH);
  });
}

/** Under this mean, a count is found by adding up chances from 0. */
const SMALL_MEAN = 10;

/** The least k at which the running chance passes u. `ratio` is P(k + 1) / P(k). */
function invert(b: Builder, u: Expr, ofZero: Expr, ratio: (k: Expr) => Expr): Expr {
  const [count, chance, left] = [b.variable(0), b.variable(ofZero), b.variable(u)];
  const goesOn = b.variable(atLeast(left.value, ofZero));
  b.loop(
    100,
    (k) => {
      left.set(subtract(left.value, chance.value));
      chance.set(multiply(chance.value, ratio(k)));
      count.set(add(k, 1));
      goesOn.set(and(atLeast(left.value, chance.value), greater(chance.value, 1e-18)));
    },
    goesOn,
  );
  return count.value;
}

const constantLn = (x: number): number => ln(new Builder(), x) as number;

/** For k from 1 to 15, what Stirling's formula misses of ln k!. */
function stirlingErrors(): number[] {
  let factorial = 1;
  return Array.from({ length: 15 }, (_, i) => {
    const k = i + 1;
    factorial *= k;
    return constantLn(factorial / Math.sqrt(2 * Math.PI * k)) - k * constantLn(k) + k;
  });
}

/** ln of the Poisson chance of k, in Loader's form, which keeps its digits for a large mean. */
function lnPoissonChance(b: Builder, count: Expr, mean: Expr): Expr {
  const k = b.let(max(1, count));
  const inverse = b.let(divide(1, multiply(k, k)));
  const series = divide(
    subtract(1 / 12, multiply(inverse, subtract(1 / 360, divide(inverse, 1260)))),
    k,
  );
  const error = select(
    less(k, 16),
    load(b.table(stirlingErrors()), min(14, subtract(k, 1))),
    series,
  );
  const gap = b.let(subtract(k, mean));
  const deviance = subtract(multiply(k, lnOnePlus(b, b.let(divide(gap, mean)))), gap);
  const scale = multiply(0.5, ln(b, b.let(multiply(2 * Math.PI, k))));
  return b.let(negate(select(equal(count, 0), mean, add(add(error, deviance), scale))));
}

/** The hat function of a transformed rejection (Hörmann, 1993), named as in his papers. */
interface Hat {
  readonly a: Expr;
  readonly b: Expr;
  readonly centre: Expr;
  readonly alpha: Expr;
  /** A try whose v is under this is accepted at once, unless its u is far out. */
  readonly sure: Expr;
  readonly most: Expr;
  lnChance(k: Expr): Expr;
}

function transformedRejection(b: Builder, random: (index: Expr) => Expr, hat: Hat): Expr {
  const count = b.variable(0);
  untilAccepted(b, random, (unit, v) => {
    const u = b.let(subtract(unit, 0.5));
    const edge = b.let(subtract(0.5, abs(u)));
    const slope = add(divide(multiply(2, hat.a), edge), hat.b);
    const k = b.let(floor(add(multiply(slope, u), hat.centre)));
    const isPossible = b.let(and(atLeast(k, 0), atMost(k, hat.most)));
    const accepted = b.variable(and(isPossible, atLeast(edge, 0.07), atMost(v, hat.sure)));
    b.when(and(isPossible, not(accepted.value)), () => {
      const height = divide(
        multiply(v, hat.alpha),
        add(divide(hat.a, multiply(edge, edge)), hat.b),
      );
      accepted.set(or(equal(v, 0), atMost(ln(b, b.let(height)), hat.lnChance(k))));
    });
    count.set(k);
    return accepted.value;
  });
  return count.value;
}

export function poisson(b: Builder, source: Source, mean: Expr): Expr {
  const most = b.let(floor(add(1000, multiply(2, mean))));
  return drawn(b, source, { kind: "other" }, [0, most], (random) => {
    const count = b.variable(0);
    const small = (): void =>
      count.set(invert(b, random(0), exp(b, negate(mean)), (k) => divide(mean, add(k, 1))));
    const large = (): void => {
      const width = b.let(add(0.931, multiply(2.53, sqrt(mean))));
      const hat: Hat = {
        a: b.let(subtract(multiply(0.02483, width), 0.059)),
        b: width,
        centre: b.let(add(mean, 0.43)),
        alpha: b.let(add(1.1239, divide(1.1328, subtract(width, 3.4)))),
        sure: b.let(subtract(0.9277, divide(3.6224, subtract(width, 2)))),
        most,
        lnChance: (k) => lnPoissonChance(b, k, mean),
      };
      count.set(transformedRejection(b, random, hat));
    };
    b.when(less(mean, SMALL_MEAN), small, large);
    return clamp(count.value, 0, most);
  });
}

export function binomial(b: Builder, source: Source, trials: Expr, chance: Expr): Expr {
  return drawn(b, source, { kind: "binomial" }, [trials, chance], (random) => {
    // Counts the rarer of success and failure.
    const p = b.let(min(chance, subtract(1, chance)));
    const q = b.let(subtract(1, p));
    const mean = b.let(multiply(trials, p));
    const count = b.variable(0);
    const small = (): void => {
      const ofZero = exp(b, multiply(trials, lnOnePlus(b, b.let(negate(p)))));
      const ratio = (k: Expr): Expr =>
        divide(multiply(subtract(trials, k), p), multiply(add(k, 1), q));
      count.set(invert(b, random(0), ofZero, ratio));
    };
    const large = (): void => {
      const deviation = b.let(sqrt(multiply(mean, q)));
      const width = b.let(add(1.15, multiply(2.53, deviation)));
      const mode = b.let(floor(add(mean, p)));
      const rest = b.let(multiply(trials, q));
      // Up to a constant, a binomial chance is the product of two Poisson chances.
      const lnWeight = (k: Expr): Expr =>
        add(lnPoissonChance(b, k, mean), lnPoissonChance(b, b.let(subtract(trials, k)), rest));
      const hat: Hat = {
        a: b.let(add(subtract(multiply(0.0248, width), 0.0873), multiply(0.01, p))),
        b: width,
        centre: b.let(add(mean, 0.5)),
        alpha: b.let(multiply(add(2.83, divide(5.1, width)), deviation)),
        sure: b.let(subtract(0.92, divide(4.2, width))),
        most: trials,
        lnChance: (k) => subtract(lnWeight(k), lnWeight(mode)),
      };
      count.set(transformedRejection(b, random, hat));
    };
    b.when(less(mean, SMALL_MEAN), small, large);
    const rarer = b.let(clamp(count.value, 0, trials));
    return max(0, select(greater(chance, 0.5), subtract(trials, rarer), rarer));
  });
}
