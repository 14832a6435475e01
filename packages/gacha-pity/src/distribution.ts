import { EPSILON } from "./banner/banner.ts";

export interface Distribution {
  readonly mean: number;
  readonly p10: number;
  readonly p50: number;
  readonly p90: number;
  readonly p99: number;
  /** Values in rising order, each with its chance. */
  readonly distribution: readonly (readonly [value: number, chance: number])[];
}

/** A quantile is the smallest value whose cumulative chance reaches it. Equal values are merged. */
export function summarise(rising: Iterable<readonly [number, number]>): Distribution {
  const distribution: [number, number][] = [];
  for (const [value, chance] of rising) {
    const last = distribution.at(-1);
    if (last?.[0] === value) last[1] += chance;
    else if (chance > 0) distribution.push([value, chance]);
  }
  const levels = [0.1, 0.5, 0.9, 0.99];
  const quantiles: number[] = [];
  let [mean, reached] = [0, 0];
  for (const [value, chance] of distribution) {
    mean += value * chance;
    reached += chance;
    while (reached >= levels[quantiles.length] - EPSILON) quantiles.push(value);
  }
  const [p10, p50, p90, p99] = quantiles;
  return { mean, p10, p50, p90, p99, distribution };
}
