// Estimates that join several samples: the profiles of a population, or the statistics of one
// metric. All share their luck run by run, so the spread comes from how far each run moves the
// whole result. That is its influence, and the method is known as the delta method.
import { countOf, meanInterval, Z_95 } from "../monte-carlo/summary.ts";
import { type Tally, tallyOf } from "../monte-carlo/tally.ts";
import type { Column } from "../sampling/sampler.ts";
import {
  chanceInterval,
  conditional,
  type Distribution,
  type Estimate,
  exactEstimate,
  exactQuantile,
  type Kind,
  mixture,
  sampledEstimate,
} from "./estimate.ts";
import type { Metric } from "./metric.ts";

/** One statistic's numbers, for one profile. */
export interface Sample {
  readonly weight: number;
  readonly runs: number;
  readonly column: Column;
  readonly tally: Tally;
  /** By run, with NaN where the run does not count. Present where an estimate needs it. */
  readonly values?: Float64Array;
}

export interface Finding {
  readonly estimate: Estimate;
  /** By run, with a mean of 0. Absent unless the estimate is made of means, and its runs were kept. */
  readonly influence?: Float64Array;
}

/** Weighted, with NaN for the runs that do not count. */
export function distributionOf(samples: readonly Sample[]): Distribution {
  return mixture(
    samples.map(({ weight, runs, tally }) => {
      const counted = Array.from(tally.values, (value, i): [number, number] => [
        value,
        tally.counts[i] / runs,
      ]);
      const left = runs - countOf(tally);
      return { weight, distribution: left > 0 ? [...counted, [Number.NaN, left / runs]] : counted };
    }),
  );
}

/** Each run's influence on the weighted mean of `of`, which is `mean`. */
function influenceOn(
  samples: readonly Sample[],
  of: (value: number) => number,
  mean: number,
): Float64Array | undefined {
  const share = samples.reduce(
    (sum, { weight, runs, tally }) => sum + (weight * countOf(tally)) / runs,
    0,
  );
  const influence = new Float64Array(samples[0].runs);
  for (const { weight, values } of samples) {
    if (!values || !Number.isFinite(mean)) return undefined;
    for (let run = 0; run < values.length; run++)
      if (!Number.isNaN(values[run])) influence[run] += (weight * (of(values[run]) - mean)) / share;
  }
  return influence;
}

/** The interval around `value`, or nothing if no run moves it. */
export function intervalFrom(value: number, influence: Float64Array): [number, number] | undefined {
  const tally = tallyOf(influence.map((each) => each + 0));
  if (tally.values.length < 2) return undefined;
  const [below, above] = meanInterval(tally, 0, { least: -Infinity, most: Infinity });
  return [value + below, value + above];
}

export function statisticFinding(statistic: Kind, samples: readonly Sample[]): Finding {
  const isMean = statistic.kind === "mean" || statistic.kind === "chance";
  const own = samples.map(({ tally, column }) => sampledEstimate(statistic, tally, column));
  // For a mean, each profile can stand as its own mean, which is far less to merge.
  const isBrief = isMean && own.every(({ value }) => Number.isFinite(value));
  const parts = isBrief
    ? samples.map((sample, i) => ({
        ...sample,
        tally: {
          values: Float64Array.of(own[i].value),
          counts: Uint32Array.of(countOf(sample.tally)),
        },
      }))
    : samples;
  const distribution = samples.length > 1 ? distributionOf(parts) : [];
  const whole = samples.length > 1 ? exactEstimate(statistic, distribution) : own[0];
  const { value } = whole;
  const influence = isMean ? influenceOn(samples, (each) => each, value) : undefined;
  if (samples.length === 1 || own.every(({ method }) => method === "exact"))
    return { estimate: whole, influence };

  const sampled = (low: number, high: number, more?: Partial<Estimate>): Finding => ({
    estimate: { ...whole, method: "sampled", low, high, ...more },
    influence,
  });
  const { runs } = samples[0];
  if (Number.isNaN(value)) return sampled(-Infinity, Infinity);
  if (statistic.kind === "min") return sampled(-Infinity, value);
  if (statistic.kind === "max" || (isMean && value === Infinity)) return sampled(value, Infinity);
  if (isMean) {
    // A profile whose runs all agreed shows no spread, but a run that was not drawn could still differ.
    const unseen = (end: "low" | "high"): number =>
      own.reduce(
        (sum, each, i) =>
          sum +
          (each.sameInRuns && Number.isFinite(each[end])
            ? samples[i].weight * (each[end] - each.value)
            : 0),
        0,
      );
    const interval = influence && intervalFrom(value, influence);
    const [least, most] = whole.isChance ? [0, 1] : [-Infinity, Infinity];
    if (interval)
      return sampled(
        Math.max(least, interval[0] + unseen("low")),
        Math.min(most, interval[1] + unseen("high")),
      );
    const end = (side: "low" | "high"): number =>
      own.reduce(
        (sum, each, i) =>
          sum + (Number.isNaN(each.value) ? 0 : samples[i].weight * (each[side] - each.value)),
        value,
      );
    return sampled(end("low"), end("high"), { sameInRuns: runs });
  }
  // Woodruff's interval: the uncertainty of the share below the quantile, read back as values.
  const counted = conditional(distribution);
  const { q = 0 } = statistic;
  const spreadOf = (isBelow: (each: number) => boolean): number => {
    const share = counted.reduce((sum, [each, chance]) => sum + (isBelow(each) ? chance : 0), 0);
    const moves =
      influenceOn(samples, (each) => Number(isBelow(each)), share) ?? new Float64Array(0);
    return (
      (Z_95 * Math.sqrt(moves.reduce((sum, each) => sum + each * each, 0))) / runs +
      chanceInterval(0, runs)[1]
    );
  };
  const [down, up] = [q - spreadOf((each) => each < value), q + spreadOf((each) => each <= value)];
  return sampled(
    down <= 0 ? -Infinity : exactQuantile(counted, down),
    up >= 1 ? Infinity : exactQuantile(counted, up),
  );
}

/** The metric from the findings for its statistics. */
export function metricFinding({ combine }: Metric, parts: readonly Finding[]): Finding {
  if (!combine) return parts[0];
  const estimates = parts.map(({ estimate }) => estimate);
  const values = estimates.map(({ value }) => value);
  const value = values.some(Number.isNaN) ? Number.NaN : combine(values);
  const base = { value, isChance: false, never: Math.max(...estimates.map(({ never }) => never)) };
  if (estimates.every(({ method }) => method === "exact"))
    return { estimate: { ...base, method: "exact", low: value, high: value } };

  // How far the metric moves as each statistic goes to the ends of its own interval.
  const shifts = estimates.map(({ low, high }, i) =>
    [low, high].map((end) => combine(values.with(i, end)) - value),
  );
  const isSmooth = parts.every(
    ({ estimate, influence }) => estimate.method === "exact" || (influence && !estimate.sameInRuns),
  );
  const isSteady = shifts.every(
    ([down, up]) =>
      Number.isFinite(down + up) &&
      (down * up < 0 ? Math.abs(down + up) < Math.abs(down - up) / 2 : down === up && up === 0),
  );
  if (isSmooth && isSteady) {
    const influence = new Float64Array(
      Math.max(...parts.map((part) => part.influence?.length ?? 0)),
    );
    for (const [i, { estimate, influence: own = [] }] of parts.entries()) {
      const slope =
        estimate.high > estimate.low
          ? (shifts[i][1] - shifts[i][0]) / (estimate.high - estimate.low)
          : 0;
      for (let run = 0; run < own.length; run++) influence[run] += slope * own[run];
    }
    const interval = intervalFrom(value, influence);
    if (interval)
      return {
        estimate: { ...base, method: "sampled", low: interval[0], high: interval[1] },
        influence,
      };
  }
  // Otherwise the shifts are added up, which is safe whatever ties the statistics together.
  const hasPole = shifts.some(([down, up]) => Number.isNaN(down + up) || down * up > 0);
  const reach = (pick: (...numbers: number[]) => number): number =>
    shifts.reduce((sum, ends) => sum + pick(0, ...ends), value);
  const [low, high] = hasPole ? [-Infinity, Infinity] : [reach(Math.min), reach(Math.max)];
  return { estimate: { ...base, method: "sampled", low, high } };
}
