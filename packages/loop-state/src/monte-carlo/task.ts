import { quote, validate } from "@tickwork/documents";
import * as z from "zod";
import { type Graph, loadGraph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { LIMITS, requireCount, requireWithin } from "../limits.ts";
import { poolPlaces } from "../live/layout.ts";
import type { Lowering } from "../lowering/lowering.ts";
import { readRegister } from "../lowering/members.ts";
import { Scope } from "../lowering/scope.ts";
import { readMetric, type Statistic } from "../metrics/metric.ts";
import { observeStatistics, statisticsObservation } from "../metrics/observe.ts";
import { add, multiply, select } from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import { type Column, Sampler, type SamplerOptions } from "../sampling/sampler.ts";
import type { Observer } from "../sampling/whole-run.ts";
import { type Packed, packed, runSeeds } from "./runs.ts";
import { Counter, Merger, type Tallies } from "./tally.ts";

const jobSchema = z.object({
  graph: z.unknown(),
  baseSeed: z.number(),
  steps: z.number(),
  tracked: z.array(z.string()),
  series: z.boolean(),
  metrics: z.array(z.string()).optional(),
});

/** Past this many, the values that a Counter lists are merged, so that their repeats take no room. */
const LISTED_MAX = 1 << 22;

export type SimulationJob = z.output<typeof jobSchema>;

export interface SimulationPart {
  /** A row for each run, with the final value of each tracked Pool or Register. */
  readonly finals: Packed;
  /** For each statistic of each metric, its number in each run. */
  readonly measured: readonly Packed[];
  /** One cell, for the step at which each run ended, or 0. */
  readonly endings: Tallies;
  /** A cell for each step and tracked Pool or Register. */
  readonly series?: Tallies;
  /** Only in the part that starts with run 0: for each tracked value, and then each statistic. */
  readonly columns?: readonly Column[];
  readonly diagnostics: readonly Diagnostic[];
}

/** The task behind `simulationJob`: it checks the job, compiles it, and then does ranges of runs. */
export function simulationTask(job: unknown): (from: number, to: number) => SimulationPart {
  const checked = validate(jobSchema, job, { code: "bad-job" });
  return simulateRanges(loadGraph(checked.graph), checked);
}

export function checkJob({ steps, tracked, series }: SimulationJob): void {
  requireCount("steps", steps);
  if (series)
    requireWithin(
      "seriesCells",
      (steps + 1) * tracked.length,
      "bands",
      "Track fewer Pools, or take fewer steps.",
    );
}

/** The current value of each tracked Pool or Register. */
export function trackedValues(model: Lowering, tracked: readonly string[]): Expr[] {
  const pools = new Map(poolPlaces(model));
  const wanted = new Set(tracked);
  const members = model.plan.registers.flatMap((register) =>
    model.registers
      .members(register)
      .flatMap((id, member) => (wanted.has(id) ? { id, register, member } : [])),
  );
  const readings = model.registers.prepare(members.map(({ register }) => register));
  const registers = new Map(
    members.map(({ id, register, member }) => {
      const text = quote(id).slice(1, -1);
      const scope = new Scope(model, "metric", { readings, written: { text } });
      const at = { start: 0, end: text.length };
      return [id, scope.asNumber(readRegister(scope, register, member, at), at)];
    }),
  );
  return tracked.map((id) => pools.get(id) ?? registers.get(id) ?? 0);
}

/** The outputs are the final values, the step at which the run ended, any series, and the statistics. */
function observeFinals(
  model: Lowering,
  { tracked, series, steps }: SimulationJob,
  statistics: readonly Statistic[],
): Observer {
  const { b } = model;
  const width = tracked.length;
  const outputAll = (first: Expr): void => {
    for (const [column, value] of trackedValues(model, tracked).entries())
      b.output(add(first, column), value);
  };
  const own = width + 1 + (series ? (steps + 1) * width : 0);
  const measuring = observeStatistics(model, statistics, steps, own);
  return {
    outputs: own + statistics.length,
    seesEveryStep: series,
    afterStep(step) {
      measuring.afterStep?.(step);
      if (series) outputAll(b.let(add(width + 1, multiply(step, width))));
    },
    finish() {
      outputAll(0);
      b.output(width, select(model.ended, model.step, 0));
      measuring.finish();
    },
  };
}

export function simulateRanges(
  graph: Graph,
  job: SimulationJob,
  options?: SamplerOptions,
): (from: number, to: number) => SimulationPart {
  checkJob(job);
  const { steps, series, metrics = [] } = job;
  const statistics = metrics.flatMap((text) => readMetric(graph, text, steps).statistics);
  const width = job.tracked.length;
  const cells = series ? (steps + 1) * width : 0;
  const sampler = new Sampler(
    graph,
    {
      ...statisticsObservation(statistics, steps),
      observe: (model) => observeFinals(model, job, statistics),
    },
    { ...options, counted: series ? { first: width + 1, cells } : undefined },
  );
  const seedOf = runSeeds(job.baseSeed, graph.luck);
  const endings = new Counter(1, steps + 1);

  return (from, to) => {
    const finals = new Float64Array((to - from) * width);
    const measured = statistics.map(() => new Float64Array(to - from));
    const bands = new Merger(LIMITS.seriesValues);
    sampler.run(seedOf, from, to, (outputs, stride, first, count) => {
      for (let column = 0; column < width; column++) {
        for (let run = 0, at = (first - from) * width + column; run < count; run++, at += width)
          finals[at] = outputs[column * stride + run];
      }
      for (const [i, values] of measured.entries()) {
        const at = (width + 1 + cells + i) * stride;
        values.set(outputs.subarray(at, at + count), first - from);
      }
      endings.add(0, outputs, width * stride, count);
      if (sampler.counter.listed > LISTED_MAX) bands.add(sampler.counter.take());
    });
    bands.add(sampler.counter.take());
    return {
      finals: packed(finals),
      measured: measured.map(packed),
      endings: endings.take(),
      series: series ? bands.result() : undefined,
      columns: from === 0 ? sampler.columns.toSpliced(width, 1 + cells) : undefined,
      diagnostics: sampler.takeDiagnostics(),
    };
  };
}
