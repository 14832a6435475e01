import { quantileRank } from "@tickwork/determinism";
import { atRank, countOf, meanInterval, meanOf, Z_95 } from "../monte-carlo/summary.ts";
import type { Tally } from "../monte-carlo/tally.ts";
import type { Column } from "../sampling/sampler.ts";
import type { Statistic } from "./metric.ts";

/**
 * A metric's value. Infinity means a step that never came, and NaN that no run counts. JSON shows
 * both as null.
 */
export interface Estimate {
  readonly method: "exact" | "sampled";
  readonly value: number;
  /** The 95% interval. An end is open where the sample gives no bound, as for `min` and `max`. */
  readonly low: number;
  readonly high: number;
  /** The value is a chance. */
  readonly isChance: boolean;
  /** The share of runs in which the awaited step never came. */
  readonly never: number;
  /** If luck could have given other values, but this many runs all gave one. */
  readonly sameInRuns?: number;
}

/** Values in ascending order, each with its probability. */
export type Distribution = readonly (readonly [value: number, probability: number])[];

export type Kind = Pick<Statistic, "kind"> & { readonly q?: number };

/** The smallest value whose cumulative probability reaches q, allowing for rounding. */
export function exactQuantile(distribution: Distribution, q: number): number {
  let cumulative = 0;
  for (const [value, probability] of q < 1 ? distribution : []) {
    cumulative += probability;
    if (cumulative >= q - 1e-12) return value;
  }
  return distribution[distribution.length - 1][0];
}

/** The distribution without its NaN, which stands for the runs that a statistic leaves out. */
export function conditional(distribution: Distribution): Distribution {
  if (!distribution.some((entry) => Number.isNaN(entry[0]))) return distribution;
  const kept = distribution.filter(([value]) => !Number.isNaN(value));
  const total = kept.reduce((sum, [, chance]) => sum + chance, 0);
  return kept.map(([value, chance]) => [value, chance / total]);
}

/** One distribution from several, each with its weight. NaN comes last. */
export function mixture(
  parts: readonly { weight: number; distribution: Distribution }[],
): Distribution {
  const all = parts.flatMap(({ weight, distribution }) =>
    weight > 0
      ? distribution.map(([value, chance]): [number, number] => [value, weight * chance])
      : [],
  );
  // Each part is in order already, so this sort only has to merge them.
  all.sort((a, b) => Number(Number.isNaN(a[0])) - Number(Number.isNaN(b[0])) || a[0] - b[0] || 0);
  const merged: typeof all = [];
  for (const entry of all) {
    const last = merged.at(-1);
    if (last && (last[0] === entry[0] || Number.isNaN(last[0]))) last[1] += entry[1];
    else merged.push(entry);
  }
  return merged;
}

export function exactEstimate({ kind, q }: Kind, given: Distribution): Estimate {
  const distribution = conditional(given);
  // If the awaited step fails to come with a chance under 1e-12, ignore that, or the mean would be infinite.
  const mean = (): number =>
    distribution.reduce(
      (sum, [each, chance]) => (each === Infinity && chance < 1e-12 ? sum : sum + each * chance),
      0,
    );
  const isMean = kind === "mean" || kind === "chance";
  const value =
    distribution.length === 0
      ? Number.NaN
      : isMean
        ? mean()
        : exactQuantile(distribution, q ?? Number(kind === "max"));
  const never = distribution.find(([each]) => each === Infinity)?.[1] ?? 0;
  return { method: "exact", value, low: value, high: value, isChance: kind === "chance", never };
}

export const UNBOUNDED: Column = { isLucky: true, least: -Infinity, most: Infinity };

export function sampledEstimate(
  statistic: Kind,
  tally: Tally,
  column: Column = UNBOUNDED,
): Estimate {
  const { values, counts } = tally;
  if (!column.isLucky)
    return exactEstimate(
      statistic,
      Array.from(values, (value) => [value, 1]),
    );
  const n = countOf(tally);
  const never = values.at(-1) === Infinity ? (counts.at(-1) as number) / n : 0;
  const [value, low, high] =
    n === 0 ? [Number.NaN, -Infinity, Infinity] : bounds(statistic, tally, n, never, column);
  const isChance = statistic.kind === "chance";
  const isSame = values.length === 1 && never === 0 && (isChance || statistic.kind === "mean");
  return { method: "sampled", value, low, high, isChance, never, ...(isSame && { sameInRuns: n }) };
}

/** Wilson's interval, which stays honest at 0 and 1. */
export function chanceInterval(p: number, n: number): [low: number, high: number] {
  const k = (Z_95 * Z_95) / n;
  const spread = Math.sqrt(k * p * (1 - p) + (k * k) / 4);
  return [
    p === 0 ? 0 : (p + k / 2 - spread) / (1 + k),
    p === 1 ? 1 : (p + k / 2 + spread) / (1 + k),
  ];
}

function bounds(
  { kind, q = 0 }: Kind,
  tally: Tally,
  n: number,
  never: number,
  column: Column,
): [value: number, low: number, high: number] {
  const [least, most] = [tally.values[0], tally.values[tally.values.length - 1]];
  switch (kind) {
    case "min":
      return [least, -Infinity, least];
    case "max":
      return [most, most, Infinity];
    case "mean": {
      if (never > 0) return [Infinity, Infinity, Infinity];
      const mean = meanOf(tally);
      return [mean, ...meanInterval(tally, mean, column)];
    }
    case "chance": {
      const p = meanOf(tally);
      return [p, ...chanceInterval(p, n)];
    }
    case "quantile": {
      // The number of samples below the true quantile is binomial.
      const [middle, reach] = [(n - 1) * q, Z_95 * Math.sqrt(n * q * (1 - q))];
      const [lowRank, highRank] = [Math.floor(middle - reach), Math.ceil(middle + reach)];
      return [
        atRank(tally, quantileRank(n, q)),
        lowRank < 0 || q === 0 ? -Infinity : atRank(tally, lowRank),
        highRank >= n || q === 1 ? Infinity : atRank(tally, highRank),
      ];
    }
  }
}
