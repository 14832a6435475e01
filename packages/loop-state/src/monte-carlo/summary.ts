import { quantileRank } from "@tickwork/determinism";
import type { Tally } from "./tally.ts";

export const STATISTICS = ["p10", "p50", "p90", "mean", "min", "max"] as const;

export type Summary = Record<(typeof STATISTICS)[number], number>;

/** The normal quantile of a two-sided 95% interval. */
export const Z_95 = 1.959963984540054;

export function countOf({ counts }: Tally): number {
  return counts.reduce((sum, count) => sum + count, 0);
}

/** The sample at this rank, from 0, in ascending order. */
export function atRank({ values, counts }: Tally, rank: number): number {
  let entry = 0;
  for (let seen = counts[0]; seen <= rank && entry + 1 < values.length; seen += counts[entry])
    entry++;
  return values[entry];
}

/** Loop Studio's quantile, which interpolates between the two samples around it. */
function interpolated(tally: Tally, n: number, q: number): number {
  const position = (n - 1) * q;
  const rank = Math.floor(position);
  const below = atRank(tally, rank);
  return below + (position - rank) * (atRank(tally, rank + 1) - below);
}

/** The Neumaier sum of the samples in ascending order. */
export function sumOf({ values, counts }: Tally): number {
  let [whole, size] = [0, 0];
  for (let entry = 0; entry < values.length; entry++) {
    whole += values[entry] * counts[entry];
    size += Number.isInteger(values[entry]) ? Math.abs(values[entry]) * counts[entry] : Infinity;
  }
  // Whole numbers of this size add up without rounding, in any order.
  if (size <= Number.MAX_SAFE_INTEGER) return whole;

  let [sum, lost] = [0, 0];
  for (let entry = 0; entry < values.length; entry++) {
    const value = values[entry];
    for (let left = counts[entry]; left > 0; left--) {
      const next = sum + value;
      lost += Math.abs(sum) >= Math.abs(value) ? sum - next + value : value - next + sum;
      sum = next;
    }
  }
  return sum + lost;
}

/** The sum of very large samples can overflow, though their mean cannot. */
export function meanOf(tally: Tally): number {
  const n = countOf(tally);
  const sum = sumOf(tally);
  return Number.isFinite(sum)
    ? sum / n
    : sumOf({ ...tally, values: tally.values.map((value) => value / n) });
}

/** With `interpolates`, as `loop-mc/1` has it. */
export function summarize(tally: Tally, interpolates: boolean): Summary {
  const n = countOf(tally);
  const { values } = tally;
  const [p10, p50, p90] = [0.1, 0.5, 0.9].map((q) =>
    interpolates ? interpolated(tally, n, q) : atRank(tally, quantileRank(n, q)),
  );
  return { p10, p50, p90, mean: meanOf(tally), min: values[0], max: values[values.length - 1] };
}

/** Whatever has this many chances in n, or more, shows in 19 of 20 samples of n runs. */
export const UNSEEN = 3;
/** With few extreme runs, the normal interval is too short by about this many more of them. */
export const EXTREMES = 2.7;

/**
 * The mean's 95% interval. It is the normal one, made longer on each side by a few runs like the
 * most extreme. If all runs agree, it is what the runs that were not drawn could add within `bounds`.
 */
export function meanInterval(
  tally: Tally,
  mean: number,
  bounds: { least: number; most: number },
): [number, number] {
  const { values, counts } = tally;
  const n = countOf(tally);
  if (values.length === 1) {
    const share = Math.min(1, UNSEEN / n);
    return [mean - share * (mean - bounds.least), mean + share * (bounds.most - mean)];
  }
  const [below, above] = [mean - values[0], values[values.length - 1] - mean];
  // Scaled, so that the squares of huge values do not overflow.
  const scale = Math.max(below, above);
  const squares = values.reduce(
    (sum, value, i) => sum + counts[i] * ((value - mean) / scale) * ((value - mean) / scale),
    0,
  );
  const margin = Z_95 * scale * Math.sqrt(squares / (n - 1) / n);
  return [
    Math.max(bounds.least, mean - margin - (EXTREMES / n) * below),
    Math.min(bounds.most, mean + margin + (EXTREMES / n) * above),
  ];
}

export interface Histogram {
  /** Bin i counts the samples from `start + i * width`, up to the next bin's start. */
  readonly start: number;
  readonly width: number;
  readonly counts: readonly number[];
}

/** At most `bins` bins. Evenly spaced values get a whole number of spaces, so that no bin is empty by accident. */
export function histogramOf(
  values: ArrayLike<number>,
  weights: ArrayLike<number>,
  bins = 24,
): Histogram {
  const list = Array.from(values);
  const start = list[0];
  const span = list[list.length - 1] - start;
  let width = span / bins || 1;
  if (span > 0 && list.every(Number.isSafeInteger)) {
    const grain = list.reduce((divisor, value) => greatestDivisor(divisor, value - start), 0);
    width = grain * Math.ceil((span / grain + 1) / bins);
  } else if (span > 0) {
    const gap = list.reduce(
      (least, value, i) => Math.min(least, value - list[i - 1] || least),
      span,
    );
    const isOnGrid = (value: number): boolean =>
      Math.abs((value - start) / gap - Math.round((value - start) / gap)) < 1e-6;
    if (span / gap < 1e4 && list.every(isOnGrid))
      width = gap * Math.ceil((Math.round(span / gap) + 1) / bins);
  }
  const binOf = (value: number): number => Math.floor((value - start) / width + 1e-9);
  const counts = new Array<number>(Math.min(bins, binOf(start + span) + 1)).fill(0);
  for (const [i, value] of list.entries()) {
    counts[Math.min(counts.length - 1, binOf(value))] += weights[i];
  }
  return { start, width, counts };
}

function greatestDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestDivisor(b, a % b);
}
