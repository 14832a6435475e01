import { exactMetric } from "../exact/exact.ts";
import { type Graph, withValues } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { requireCount, requireWithin } from "../limits.ts";
import type { RangeJob } from "../monte-carlo/runs.ts";
import { tallyOf } from "../monte-carlo/tally.ts";
import { reduceSeed } from "../step/draw.ts";
import { type Estimate, exactEstimate, sampledEstimate } from "./estimate.ts";
import { readMetric } from "./metric.ts";
import { type MeasuringJob, type MeasuringPart, measuringTask } from "./task.ts";

export type Values = Readonly<Record<string, number>>;

/** Does all the ranges of a batch of the task `measuringTask`, and passes their parts on in order. */
export type RunRanges = (batch: Omit<RangeJob<MeasuringPart, never>, "result">) => Promise<void>;

export interface MeasureOptions {
  readonly steps: number;
  readonly runs: number;
  /** Default 1. Every variant gets the same run seeds, so they share their luck. */
  readonly baseSeed?: number;
  /** Default: on the calling thread. */
  readonly runRanges?: RunRanges;
  /** Hears of the diagnostics that running reveals, perhaps more than once. */
  readonly onDiagnostics?: (diagnostics: readonly Diagnostic[], graph: Graph) => void;
}

export interface Measurement {
  readonly estimates: Estimate[];
  /** A row for each run, with each metric's number. */
  readonly samples: Float64Array;
}

const runHere: RunRanges = async ({ job, count, rangeMax, accept }) => {
  const doRange = measuringTask(job);
  for (let from = 0; from < count; from += rangeMax) {
    const to = Math.min(count, from + rangeMax);
    accept(doRange(from, to), from, to);
  }
};

/** Without a draw, one run is the exact answer. */
export function hasLuck(graph: Graph): boolean {
  const { plan } = graph;
  return (
    plan.actors.some((actor) => actor.probabilistic) ||
    plan.edges.some(({ flow }) => flow.kind === "range" || flow.kind === "dice")
  );
}

/** Samples the metrics for each variant of the model, keeping of each only what `keep` returns. */
export async function sampleVariants<Kept>(
  graph: Graph,
  texts: readonly string[],
  variants: readonly Values[],
  options: MeasureOptions,
  keep: (measurement: Measurement) => Kept,
): Promise<Kept[]> {
  const { steps, baseSeed = 1, runRanges = runHere } = options;
  requireCount("steps", steps);
  requireCount("runs", options.runs);
  const runs = hasLuck(graph) ? options.runs : 1;
  const metrics = texts.map((text) => readMetric(graph, text, steps));
  const width = metrics.length;
  requireWithin(
    "work",
    variants.length * runs * steps,
    "steps in all",
    "Take fewer points, runs or steps.",
  );
  requireWithin("finalValues", runs * width, "samples", "Take fewer metrics or runs.");

  const estimate = (samples: Float64Array): Estimate[] =>
    metrics.map(({ statistic }, i) =>
      hasLuck(graph)
        ? sampledEstimate(statistic, tallyOf(samples, width, i))
        : exactEstimate(statistic, [[samples[i], 1]]),
    );
  const job: MeasuringJob = {
    graph: graph.document,
    variants: variants.map(Object.entries),
    metrics: [...texts],
    baseSeed: reduceSeed(baseSeed),
    runs,
    steps,
  };
  const kept: Kept[] = [];
  let samples = new Float64Array(runs * width);
  await runRanges({
    task: "loop.measure",
    job,
    count: variants.length * runs,
    rangeMin: 1,
    rangeMax: Math.ceil(2 ** 20 / Math.max(1, width)),
    accept(part, from, to) {
      options.onDiagnostics?.(part.diagnostics, graph);
      for (let item = from; item < to; ) {
        const rows = Math.min(to - item, runs - (item % runs));
        samples.set(
          part.samples.subarray((item - from) * width, (item - from + rows) * width),
          (item % runs) * width,
        );
        item += rows;
        if (item % runs !== 0) continue;
        kept.push(keep({ estimates: estimate(samples), samples }));
        samples = new Float64Array(runs * width);
      }
    },
  });
  return kept;
}

export interface MethodOptions extends MeasureOptions {
  /** Work out each value as `exact` does, in place of sampling. */
  readonly exact?: boolean;
}

/** Each metric's estimate, for each variant of the model. */
export async function measure(
  graph: Graph,
  metrics: readonly string[],
  variants: readonly Values[],
  options: MethodOptions,
): Promise<Estimate[][]> {
  if (!options.exact)
    return sampleVariants(graph, metrics, variants, options, ({ estimates }) => estimates);
  return variants.map((values) =>
    metrics.map((text) => exactMetric(withValues(graph, values), text, options)),
  );
}
