import { atRank, countOf, marginOf, quantileOf, sumOf, Z_95 } from "../monte-carlo/summary.ts";
import type { Tally } from "../monte-carlo/tally.ts";
import type { Statistic } from "./metric.ts";

/** A metric's value. Infinity means a step that never came; JSON shows it as null. */
export interface Estimate {
  readonly method: "exact" | "sampled";
  readonly value: number;
  /** The 95% interval. A sampled `min` or `max` is only the extreme seen, so one end is open. */
  readonly low: number;
  readonly high: number;
  /** The value is a chance. */
  readonly isChance: boolean;
  /** The share of runs in which the awaited step never came. */
  readonly never: number;
}

/** Values in ascending order, each with its probability. */
export type Distribution = readonly (readonly [value: number, probability: number])[];

/** The smallest value whose cumulative probability reaches q, allowing for rounding. */
export function exactQuantile(distribution: Distribution, q: number): number {
  let cumulative = 0;
  for (const [value, probability] of q < 1 ? distribution : []) {
    cumulative += probability;
    if (cumulative >= q - 1e-12) return value;
  }
  return distribution[distribution.length - 1][0];
}

export function exactEstimate(statistic: Statistic, distribution: Distribution): Estimate {
  const { kind } = statistic;
  // A wait that outlasts the run less than once in 10^12 does not make the mean endless.
  const value =
    kind === "mean" || kind === "chance"
      ? distribution.reduce(
          (sum, [each, chance]) =>
            each === Infinity && chance < 1e-12 ? sum : sum + each * chance,
          0,
        )
      : exactQuantile(
          distribution,
          statistic.kind === "quantile" ? statistic.q : Number(kind === "max"),
        );
  const never = distribution.find(([each]) => each === Infinity)?.[1] ?? 0;
  return { method: "exact", value, low: value, high: value, isChance: kind === "chance", never };
}

export function sampledEstimate(statistic: Statistic, tally: Tally): Estimate {
  const n = countOf(tally);
  const last = tally.values.length - 1;
  const never = tally.values[last] === Infinity ? tally.counts[last] / n : 0;
  const [value, low, high] = bounds(statistic, tally, n, never);
  return { method: "sampled", value, low, high, isChance: statistic.kind === "chance", never };
}

function bounds(
  statistic: Statistic,
  tally: Tally,
  n: number,
  never: number,
): [value: number, low: number, high: number] {
  const [least, most] = [tally.values[0], tally.values[tally.values.length - 1]];
  switch (statistic.kind) {
    case "min":
      return [least, -Infinity, least];
    case "max":
      return [most, most, Infinity];
    case "mean": {
      if (never > 0) return [Infinity, Infinity, Infinity];
      const mean = sumOf(tally) / n;
      const margin = marginOf(tally, mean) ?? Infinity;
      return [mean, mean - margin, mean + margin];
    }
    case "chance": {
      // Wilson's interval, which stays honest at 0 and 1.
      const p = sumOf(tally) / n;
      const k = (Z_95 * Z_95) / n;
      const spread = Math.sqrt(k * p * (1 - p) + (k * k) / 4);
      return [
        p,
        p === 0 ? 0 : (p + k / 2 - spread) / (1 + k),
        p === 1 ? 1 : (p + k / 2 + spread) / (1 + k),
      ];
    }
    case "quantile": {
      // The number of samples below the true quantile is binomial.
      const { q } = statistic;
      const [middle, reach] = [(n - 1) * q, Z_95 * Math.sqrt(n * q * (1 - q))];
      const [lowRank, highRank] = [Math.floor(middle - reach), Math.ceil(middle + reach)];
      const interpolated = quantileOf(tally, n, q);
      const value = Number.isNaN(interpolated) ? atRank(tally, Math.ceil(middle)) : interpolated;
      return [
        value,
        lowRank < 0 ? -Infinity : atRank(tally, lowRank),
        highRank >= n ? Infinity : atRank(tally, highRank),
      ];
    }
  }
}
