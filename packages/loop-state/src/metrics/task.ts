import { validate } from "@tickwork/documents";
import * as z from "zod";
import { type Graph, loadGraph, withValues } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { createSampler } from "../kernel/kernel.ts";
import type { Sampler } from "../kernel/sampler.ts";
import { requireCount } from "../limits.ts";
import { blameSeed, runSeeds } from "../monte-carlo/runs.ts";
import { type Metric, noValue, readMetric } from "./metric.ts";

const jobSchema = z.object({
  graph: z.unknown(),
  /** Item i is run `i % runs` of variant `floor(i / runs)`. */
  variants: z.array(z.array(z.tuple([z.string(), z.number()]))),
  metrics: z.array(z.string()),
  baseSeed: z.number(),
  runs: z.number(),
  steps: z.number(),
});

export type MeasuringJob = z.output<typeof jobSchema>;

export interface MeasuringPart {
  /** A row for each item, with each metric's number. */
  readonly samples: Float64Array;
  readonly diagnostics: readonly Diagnostic[];
}

interface Compiled {
  readonly graph: Graph;
  readonly metrics: Metric[];
  readonly sampler: Sampler;
}

function compile(graph: Graph, { metrics: texts, steps }: MeasuringJob): Compiled {
  const metrics = texts.map((text) => readMetric(graph, text, steps));
  const probes = metrics
    .flatMap(({ observations }) => observations)
    .filter((each) => each.kind !== "end");
  return { graph, metrics, sampler: createSampler(graph, { steps, probes, traced: [] }) };
}

/** A search sends the same model round after round, and its kernel is worth keeping warm. */
let latest: { key: string; compiled: Compiled } | undefined;

/** The task behind `sweep`, `solve`, `diff` and `testModel`. */
export function measuringTask(given: unknown): (from: number, to: number) => MeasuringPart {
  const job = validate(jobSchema, given, { code: "bad-job" });
  requireCount("steps", job.steps);
  requireCount("runs", job.runs);
  const key = JSON.stringify([job.graph, job.metrics, job.steps]);
  if (latest?.key !== key) latest = { key, compiled: compile(loadGraph(job.graph), job) };
  const base = latest.compiled;
  const seedOf = runSeeds(job.baseSeed);
  let current: { variant: number; compiled: Compiled; parameters: readonly number[] } | undefined;

  return (from, to) => {
    const width = job.metrics.length;
    const samples = new Float64Array((to - from) * width);
    const diagnostics: Diagnostic[] = [];
    for (let item = from; item < to; ) {
      const variant = Math.floor(item / job.runs);
      if (current?.variant !== variant) {
        const graph = withValues(base.graph, Object.fromEntries(job.variants[variant]));
        current = {
          variant,
          compiled: graph.plan === base.graph.plan ? base : compile(graph, job),
          parameters: graph.parameterValues,
        };
      }
      const { sampler } = current.compiled;
      const runs = Math.min(to, (variant + 1) * job.runs) - item;
      sampler.setParameters(current.parameters);
      try {
        sample(
          current.compiled,
          seedOf,
          item % job.runs,
          runs,
          samples.subarray((item - from) * width),
        );
      } catch (error) {
        throw Object.assign(error as Error, { values: Object.fromEntries(job.variants[variant]) });
      }
      diagnostics.push(...sampler.diagnostics());
      item += runs;
    }
    return { samples, diagnostics };
  };
}

const NO_TRACE = new Float64Array(0);

function sample(
  { metrics, sampler }: Compiled,
  seedOf: (run: number) => number,
  first: number,
  runs: number,
  samples: Float64Array,
): void {
  const isEnd = metrics.flatMap(({ observations }) =>
    observations.map(({ kind }) => kind === "end"),
  );
  const [probed, observed] = [new Float64Array(isEnd.length), new Float64Array(isEnd.length)];
  let run = 0;
  try {
    for (; run < runs; run++) {
      const endedAt = sampler.run(seedOf(first + run), probed, 0, NO_TRACE) || Infinity;
      for (let i = 0, probe = 0; i < isEnd.length; i++)
        observed[i] = isEnd[i] ? endedAt : probed[probe++];
      for (let i = 0, at = 0; i < metrics.length; at += metrics[i++].observations.length) {
        const value = metrics[i].valueOf(observed, at);
        if (Number.isNaN(value)) throw noValue(metrics[i]);
        samples[run * metrics.length + i] = value;
      }
    }
  } catch (error) {
    throw blameSeed(error, seedOf(first + run));
  }
}
