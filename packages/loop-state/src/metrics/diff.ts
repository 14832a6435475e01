import { unique } from "../collections.ts";
import { engineDigest } from "../graph/digests.ts";
import type { Json } from "../graph/file.ts";
import type { Graph } from "../graph/load.ts";
import { tallyOf } from "../monte-carlo/tally.ts";
import { type Estimate, sampledEstimate } from "./estimate.ts";
import { type Measurement, type MeasureOptions, sampleVariants } from "./measure.ts";
import { readMetric, type Statistic } from "./metric.ts";

export interface Change {
  readonly element: "node" | "edge";
  readonly id: string;
  readonly change: "added" | "removed" | "changed";
  readonly field?: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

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
  options: MeasureOptions & { readonly metrics: readonly string[] },
): Promise<Diff> {
  const { metrics, steps } = options;
  const statistics = metrics.map((text) => readMetric(b, text, steps).statistic);
  const [before] = await sampleVariants(a, metrics, [{}], options, (all) => all);
  const [after] = await sampleVariants(b, metrics, [{}], options, (all) => all);
  return {
    isSame: engineDigest(a) === engineDigest(b),
    changes: [...changesOf("node", a, b), ...changesOf("edge", a, b)],
    differences: metrics.map((metric, i) => ({
      metric,
      before: before.estimates[i],
      after: after.estimates[i],
      change: pairedChange(statistics[i], before, after, i),
    })),
  };
}

function changesOf(element: Change["element"], a: Graph, b: Graph): Change[] {
  const fieldsById = ({ file, plan }: Graph): Map<string, Json> => {
    if (element === "edge")
      return new Map(
        file.edges.map(({ id, source, target, fields }) => [id, { source, target, ...fields }]),
      );
    const modeOf = (id: string): Json => {
      const node = plan.nodes.get(id);
      return node && "allOrNothing" in node
        ? { mode: (node.kind === "source" ? "push" : "pull") + (node.allOrNothing ? "All" : "Any") }
        : {};
    };
    return new Map(file.nodes.map(({ id, fields }) => [id, { ...fields, ...modeOf(id) }]));
  };
  const [olds, news] = [fieldsById(a), fieldsById(b)];
  return unique([...olds.keys(), ...news.keys()]).flatMap((id): Change[] => {
    const [was, is] = [olds.get(id), news.get(id)];
    if (!was || !is) return [{ element, id, change: was ? "removed" : "added" }];
    return unique([...Object.keys(was), ...Object.keys(is)])
      .filter((field) => JSON.stringify(was[field]) !== JSON.stringify(is[field]))
      .map((field) => ({
        element,
        id,
        change: "changed",
        field,
        before: was[field],
        after: is[field],
      }));
  });
}

/** A quantile has no difference run by run, so its spread comes from this many groups of runs. */
const GROUPS = 20;
/** Student's t at 97.5% with 19 degrees of freedom, over the normal quantile. */
const WIDENING = 2.093024 / 1.959964;

function pairedChange(
  statistic: Statistic,
  before: Measurement,
  after: Measurement,
  column: number,
): Estimate {
  const [was, is] = [before.estimates[column], after.estimates[column]];
  const value = is.value === was.value ? 0 : is.value - was.value;
  const result = (margin: number): Estimate => ({
    method: was.method === "exact" && is.method === "exact" ? "exact" : "sampled",
    value,
    low: margin === Infinity ? -Infinity : value - margin,
    high: margin === Infinity ? Infinity : value + margin,
    isChance: was.isChance,
    never: 0,
  });
  if (was.method === "exact" && is.method === "exact") return result(0);

  const width = before.estimates.length;
  const runs = Math.max(before.samples.length, after.samples.length) / width;
  // A model without luck has one run, which stands for all.
  const [olds, news] = [before, after].map(({ samples }) =>
    new Float64Array(runs).map((_, run) => samples[(run * width + column) % samples.length]),
  );
  let changes = news.map((sample, run) => sample - olds[run]);
  if (statistic.kind === "quantile") {
    const size = Math.floor(runs / GROUPS);
    const inGroup = (samples: Float64Array, group: number): number =>
      sampledEstimate(statistic, tallyOf(samples.subarray(group * size, (group + 1) * size))).value;
    changes = new Float64Array(size > 0 ? GROUPS : 1).map((_, group) =>
      size > 0 ? inGroup(news, group) - inGroup(olds, group) : 0,
    );
  }
  if (statistic.kind === "min" || statistic.kind === "max" || !changes.every(Number.isFinite))
    return result(Infinity);
  const { low, high } = sampledEstimate({ kind: "mean" }, tallyOf(changes));
  return result(((high - low) / 2) * (statistic.kind === "quantile" ? WIDENING : 1));
}
