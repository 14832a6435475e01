import { engineDigest } from "../graph/digests.ts";
import type { Graph } from "../graph/load.ts";
import { tallyOf } from "../monte-carlo/tally.ts";
import { type Change, changesBetween } from "./changes.ts";
import { intervalFrom } from "./combine.ts";
import { type Estimate, sampledEstimate } from "./estimate.ts";
import { type Measurement, type MeasureOptions, sampleVariants } from "./measure.ts";
import { type Metric, readMetric } from "./metric.ts";

export interface Difference {
  readonly metric: string;
  readonly before: Estimate;
  readonly after: Estimate;
  /** After less before, with its paired 95% interval. */
  readonly change: Estimate;
}

export interface Diff {
  /** The engine digests are equal, so no number can differ. */
  readonly isSame: boolean;
  readonly changes: readonly Change[];
  readonly differences: readonly Difference[];
}

/** What changed from one model to another, and what that does to each metric under the same luck. */
export async function diff(
  a: Graph,
  b: Graph,
  options: MeasureOptions & {
    readonly metrics: readonly string[];
    /** The second model's mix, if it is not the first's. */
    readonly mixAfter?: MeasureOptions["mix"];
  },
): Promise<Diff> {
  const { metrics, steps, mix, mixAfter = mix } = options;
  const read = metrics.map((text) => readMetric(b, text, steps));
  const [before] = await sampleVariants(
    a,
    metrics,
    [{}],
    { ...options, keepsRuns: true },
    (all) => all,
  );
  const [after] = await sampleVariants(
    b,
    metrics,
    [{}],
    { ...options, mix: mixAfter, keepsRuns: true },
    (all) => all,
  );
  const isSame =
    engineDigest(a) === engineDigest(b) && JSON.stringify(mix) === JSON.stringify(mixAfter);
  return {
    isSame,
    changes: changesBetween(a, b),
    differences: metrics.map((metric, i) => {
      const change = pairedChange(read[i], before[i], after[i]);
      return {
        metric,
        before: before[i].estimate,
        after: after[i].estimate,
        change: isSame ? { ...change, low: 0, high: 0 } : change,
      };
    }),
  };
}

/** A quantile has no difference run by run, so its spread comes from this many groups of runs. */
const GROUPS = 20;
/** Student's t at 97.5% with 19 degrees of freedom. */
const STUDENT_T = 2.093024;

/** After less before, for two measurements of one metric that shared their luck and kept their runs. */
export function pairedChange(metric: Metric, before: Measurement, after: Measurement): Estimate {
  const [was, is] = [before.estimate, after.estimate];
  const value = is.value === was.value ? 0 : is.value - was.value;
  const isExact = was.method === "exact" && is.method === "exact";
  const [low, high] = isExact
    ? [value, value]
    : (pairedInterval(metric, before, after, value) ?? [is.low - was.high, is.high - was.low]);
  return {
    method: isExact ? "exact" : "sampled",
    value,
    low: Number.isNaN(low) ? -Infinity : low,
    high: Number.isNaN(high) ? Infinity : high,
    isChance: was.isChance,
    never: 0,
  };
}

/** Undefined where pairing does not help, and the two intervals must simply be added. */
function pairedInterval(
  { statistics, combine }: Metric,
  before: Measurement,
  after: Measurement,
  value: number,
): [number, number] | undefined {
  const runs = Math.max(before.samples[0][0].runs, after.samples[0][0].runs);
  if (before.influence && after.influence) {
    // A model without luck is run once, and adds no uncertainty.
    const [olds, news] = [before.influence, after.influence];
    const interval = intervalFrom(
      value,
      new Float64Array(runs).map((_, run) => (news[run] ?? 0) - (olds[run] ?? 0)),
    );
    if (interval) return interval;
    // Every run changed alike. One that was not drawn could change by as much as the runs differ.
    const reach = olds.reduce((most, each) => Math.max(most, Math.abs(each)), 0);
    return reach > 0 ? [value - (3 * reach) / runs, value + (3 * reach) / runs] : undefined;
  }
  const [statistic] = statistics;
  const [olds, news] = [before, after].map(({ samples: [profiles] }) =>
    profiles.length === 1 && profiles[0].runs === runs ? profiles[0].values : undefined,
  );
  const size = Math.floor(runs / GROUPS);
  if (combine || statistic.kind !== "quantile" || !olds || !news || size === 0) return undefined;
  const inGroup = (values: Float64Array, group: number): number =>
    sampledEstimate(statistic, tallyOf(values.subarray(group * size, (group + 1) * size))).value;
  const changes = new Float64Array(GROUPS).map(
    (_, group) => inGroup(news, group) - inGroup(olds, group),
  );
  if (!changes.every(Number.isFinite)) return undefined;
  const mean = changes.reduce((sum, each) => sum + each, 0) / GROUPS;
  const margin =
    STUDENT_T *
    Math.sqrt(
      changes.reduce((sum, each) => sum + (each - mean) * (each - mean), 0) / (GROUPS - 1) / GROUPS,
    );
  return margin > 0 ? [value - margin, value + margin] : undefined;
}
