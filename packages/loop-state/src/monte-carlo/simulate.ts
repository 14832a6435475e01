import { doHere, type RangeJob, sha256 } from "@tickwork/determinism";
import { unique } from "../collections.ts";
import { type Graph, type Named, sortDiagnostics } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { keyOf } from "../graph/warnings.ts";
import { LIMITS, requireCount, requireWithin } from "../limits.ts";
import type { Sample } from "../metrics/combine.ts";
import { readMetric } from "../metrics/metric.ts";
import { readSeed, type Seed } from "../program/luck.ts";
import type { Generator } from "../program/program.ts";
import type { Column } from "../sampling/sampler.ts";
import { runSeeds } from "./runs.ts";
import {
  type Histogram,
  histogramOf,
  meanInterval,
  STATISTICS,
  type Summary,
  summarize,
} from "./summary.ts";
import { cellOf, Merger, type Tallies, tallyOf } from "./tally.ts";
import { checkJob, type SimulationJob, type SimulationPart, simulateRanges } from "./task.ts";

export interface SimulationOptions {
  /** Default 1. */
  readonly baseSeed?: Seed;
  readonly runs: number;
  readonly steps: number;
  /** Ids of Pools, Registers or families. Empty, the default, means every Pool in file order. */
  readonly tracked?: readonly string[];
  /** Summarise every step, not only the last. */
  readonly series?: boolean;
  /** Interpolate quantiles, as `loop-mc/1` does. Default: only under Loop Studio's luck. */
  readonly interpolates?: boolean;
  /** @internal To sample in the same runs. */
  readonly metrics?: readonly string[];
}

export type Series = Record<keyof Summary, number[]>;

export interface FinalValues {
  readonly summary: Summary;
  /** No draw reaches it, so every run has this value. */
  readonly isExact: boolean;
  /** The mean's 95% interval. An end is infinite if all runs agreed, and no bound is known. */
  readonly low: number;
  readonly high: number;
  /** The longer side of that interval. Null if it is infinite. */
  readonly margin: number | null;
  readonly histogram: Histogram;
}

export interface Simulation {
  readonly config: { baseSeed: number; runs: number; steps: number; tracked: readonly string[] };
  readonly luck: Generator;
  readonly droppedTracked: readonly string[];
  readonly pools: readonly Named[];
  /** A row for each run, with the final value of each of `pools`. */
  readonly values: Float64Array;
  /** SHA-256 of `values`, as little-endian doubles. */
  readonly digest: string;
  readonly final: Record<string, FinalValues>;
  readonly series?: Record<string, Series>;
  /** For each step from 0, how many runs had ended by then. */
  readonly endedBy: Uint32Array;
  /** Those that running revealed. */
  readonly diagnostics: readonly Diagnostic[];
  /** @internal For each statistic of each of the `metrics`. */
  readonly samples: readonly Sample[];
  /** @internal For each of `pools`. */
  readonly columns: readonly Column[];
  /** @internal What `series` summarises. */
  readonly seriesTallies?: Tallies;
}

/** The most final values in one range's part. */
const RANGE_FINALS = 1 << 20;
/** A part with bands by step is large however few its runs, so a range has at least this many values. */
const RANGE_SERIES = 1 << 24;

/** A simulation as ranges of runs, for `simulationTask` to do on threads or other machines. */
export function simulationJob(
  graph: Graph,
  options: SimulationOptions,
): RangeJob<SimulationPart, Simulation> {
  const { runs, steps, tracked = [], series = false, metrics = [] } = options;
  const { generator: luck } = graph.plan;
  const { interpolates = luck === "loop-studio" } = options;
  const baseSeed = readSeed(options.baseSeed ?? 1);
  const labels = new Map([...graph.pools, ...graph.registers].map(({ id, label }) => [id, label]));
  const asked = tracked.flatMap((id) => graph.checked.members.get(id) ?? id);
  const ids =
    tracked.length > 0
      ? unique(asked).filter((id) => labels.has(id))
      : graph.pools.flatMap(({ id, isHidden }) => (isHidden ? [] : id));
  const job: SimulationJob = {
    graph: graph.document,
    baseSeed,
    steps,
    tracked: ids,
    series,
    metrics: [...metrics],
  };
  const width = ids.length;
  requireCount("runs", runs);
  checkJob(job);
  const statistics = metrics.flatMap((text) => readMetric(graph, text, steps).statistics);
  requireWithin("work", runs * steps, "steps in all", "Take fewer runs or steps.");
  requireWithin(
    "finalValues",
    runs * (width + statistics.length),
    "final values",
    "Track fewer Pools, or take fewer runs.",
  );

  const values = new Float64Array(runs * width);
  const measured = statistics.map(() => new Float64Array(runs));
  const endedAt = new Uint32Array(steps + 1);
  const diagnostics = new Map<string, Diagnostic>();
  const tallies = new Merger(LIMITS.seriesValues);
  let columns: readonly Column[] = [];
  const runsFor = (size: number): number =>
    Math.max(1, Math.floor(size / Math.max(1, width + statistics.length)));
  const rangeMax = runsFor(RANGE_FINALS);

  return {
    task: "loop.simulate",
    job,
    count: runs,
    rangeMin: series ? Math.min(rangeMax, runsFor(RANGE_SERIES / (steps + 1))) : 1,
    rangeMax,
    accept(part, from) {
      values.set(part.finals, from * width);
      for (const [i, some] of part.measured.entries()) measured[i].set(some, from);
      columns = part.columns ?? columns;
      for (const [i, step] of part.endings.values.entries())
        if (step > 0) endedAt[step] += part.endings.counts[i];
      for (const diagnostic of part.diagnostics) diagnostics.set(keyOf(diagnostic), diagnostic);
      if (part.series) tallies.add(part.series);
    },
    result() {
      const final = ids.map((id, column): [string, FinalValues] => {
        const tally = tallyOf(values, width, column);
        const summary = summarize(tally, interpolates);
        const { mean } = summary;
        const isExact = !columns[column].isLucky;
        const [low, high] = isExact ? [mean, mean] : meanInterval(tally, mean, columns[column]);
        const margin = Math.max(mean - low, high - mean);
        const histogram = histogramOf(tally.values, tally.counts);
        return [
          id,
          { summary, isExact, low, high, margin: margin < Infinity ? margin : null, histogram },
        ];
      });
      const seriesTallies = series ? tallies.result() : undefined;
      const endedBy = endedAt.slice();
      for (let step = 1; step <= steps; step++) endedBy[step] += endedBy[step - 1];
      return {
        config: { baseSeed, runs, steps, tracked },
        luck,
        droppedTracked: asked.filter((id) => !labels.has(id)),
        pools: ids.map((id) => ({ id, label: labels.get(id) ?? id })),
        values,
        digest: sha256(new Uint8Array(values.buffer)),
        final: Object.fromEntries(final),
        ...(seriesTallies && {
          seriesTallies,
          series: seriesOf(seriesTallies, ids, steps, interpolates),
        }),
        endedBy,
        columns,
        samples: measured.map((values, i) => ({
          weight: 1,
          runs,
          values,
          column: columns[width + i],
          tally: tallyOf(values),
        })),
        diagnostics: sortDiagnostics([...diagnostics.values()]),
      };
    },
  };
}

function seriesOf(
  tallies: Tallies,
  ids: readonly string[],
  steps: number,
  interpolates: boolean,
): Record<string, Series> {
  const entries = ids.map((id, column) => {
    const series: Series = { p10: [], p50: [], p90: [], mean: [], min: [], max: [] };
    for (let step = 0; step <= steps; step++) {
      const summary = summarize(cellOf(tallies, step * ids.length + column), interpolates);
      for (const statistic of STATISTICS) series[statistic].push(summary[statistic]);
    }
    return [id, series];
  });
  return Object.fromEntries(entries);
}

/** Many runs, on the calling thread. */
export function simulate(graph: Graph, options: SimulationOptions): Simulation {
  const work = simulationJob(graph, options);
  doHere(work, simulateRanges(graph, work.job as SimulationJob));
  return work.result();
}

/** Loop Studio's `loop-mc/1` result. */
export interface FullResult {
  readonly spec: "loop-mc/1";
  readonly seedSpec: "loop-mc-seed/1" | "tickwork-seed/1";
  readonly rngSpec: "loop-rng/1" | "tickwork-rng/1";
  readonly config: Simulation["config"];
  readonly completedRuns: number;
  readonly droppedTracked: readonly string[];
  readonly pools: readonly Named[];
  readonly runSeeds: readonly number[];
  readonly endedRuns: { readonly atOrBeforeStep: readonly number[] };
  readonly series: Record<string, Series>;
  readonly final: Record<string, { readonly values: readonly number[]; readonly summary: Summary }>;
}

/** The simulation must have been run with `series`. */
export function fullResult({
  config,
  luck,
  droppedTracked,
  pools,
  values,
  final,
  series,
  endedBy,
}: Simulation): FullResult {
  if (!series) throw new TypeError("A full result needs a simulation that was run with `series`.");
  const eachRun = (read: (run: number) => number): number[] =>
    Array.from({ length: config.runs }, (_, run) => read(run));
  const finals = pools.map(({ id }, column) => [
    id,
    { values: eachRun((run) => values[run * pools.length + column]), summary: final[id].summary },
  ]);
  return {
    spec: "loop-mc/1",
    seedSpec: luck === "tickwork" ? "tickwork-seed/1" : "loop-mc-seed/1",
    rngSpec: luck === "tickwork" ? "tickwork-rng/1" : "loop-rng/1",
    config,
    completedRuns: config.runs,
    droppedTracked,
    pools,
    runSeeds: eachRun(runSeeds(config.baseSeed, luck)),
    endedRuns: { atOrBeforeStep: Array.from(endedBy) },
    series,
    final: Object.fromEntries(finals),
  };
}
