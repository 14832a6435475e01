import { sha256 } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";
import { unique } from "../collections.ts";
import { type Graph, type Named, sortDiagnostics } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { grouped, LIMITS, requireCount, requireWithin } from "../limits.ts";
import { keyOf } from "../step/diagnose.ts";
import { reduceSeed } from "../step/draw.ts";
import { type RangeJob, runSeeds } from "./runs.ts";
import {
  type Histogram,
  histogramOf,
  marginOf,
  STATISTICS,
  type Summary,
  summarize,
} from "./summary.ts";
import { cellOf, mergeTallies, type Tallies, tallyOf } from "./tally.ts";
import { checkJob, type SimulationJob, type SimulationPart, simulateRanges } from "./task.ts";

export interface SimulationOptions {
  /** Default 1. */
  readonly baseSeed?: number;
  readonly runs: number;
  readonly steps: number;
  /** Pool ids. Empty, the default, means every Pool in file order. */
  readonly tracked?: readonly string[];
  /** Summarise every step, not only the last. */
  readonly series?: boolean;
}

export type Series = Record<keyof Summary, number[]>;

export interface FinalValues {
  readonly summary: Summary;
  /** The mean's 95% interval is the mean plus or minus this. Null for a single run. */
  readonly margin: number | null;
  readonly histogram: Histogram;
}

export interface Simulation {
  readonly config: { baseSeed: number; runs: number; steps: number; tracked: readonly string[] };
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
}

/** Numbers in one range's part, or counted into it for bands by step. */
const RANGE_VALUES = { finals: 1 << 20, trace: 1 << 23 };

/** A simulation as ranges of runs, for `simulationTask` to do on threads or other machines. */
export function simulationJob(
  graph: Graph,
  options: SimulationOptions,
): RangeJob<SimulationPart, Simulation> {
  const { baseSeed = 1, runs, steps, tracked = [], series = false } = options;
  const labels = new Map(graph.pools.map(({ id, label }) => [id, label]));
  const ids =
    tracked.length > 0 ? unique(tracked).filter((id) => labels.has(id)) : [...labels.keys()];
  const job: SimulationJob = {
    graph: graph.document,
    baseSeed: reduceSeed(baseSeed),
    steps,
    tracked: ids,
    series,
  };
  const width = ids.length;
  requireCount("runs", runs);
  checkJob(job);
  requireWithin("work", runs * steps, "steps in all", "Take fewer runs or steps.");
  requireWithin(
    "finalValues",
    runs * width,
    "final values",
    "Track fewer Pools, or take fewer runs.",
  );

  const values = new Float64Array(runs * width);
  const endedAt = new Uint32Array(steps + 1);
  const diagnostics = new Map<string, Diagnostic>();
  let tallies: Tallies | undefined;
  const runsInRange = series ? RANGE_VALUES.trace / (steps + 1) : RANGE_VALUES.finals;
  const rangeMax = Math.max(1, Math.floor(runsInRange / Math.max(1, width)));

  return {
    task: "loop.simulate",
    job,
    count: runs,
    rangeMin: series ? rangeMax : 1,
    rangeMax,
    accept(part, from) {
      values.set(part.finals, from * width);
      for (const step of part.endings) if (step > 0) endedAt[step]++;
      for (const diagnostic of part.diagnostics) diagnostics.set(keyOf(diagnostic), diagnostic);
      if (part.series) tallies = tallies ? mergeTallies(tallies, part.series) : part.series;
      if (tallies && tallies.values.length > LIMITS.seriesValues) {
        const message = `Exact bands by step need over ${grouped(LIMITS.seriesValues)} distinct values here. Track fewer Pools, take fewer runs or steps, or do without the bands.`;
        throw new ProblemError({ code: "too-large", message });
      }
    },
    result() {
      const final = ids.map((id, column): [string, FinalValues] => {
        const tally = tallyOf(values, width, column);
        const summary = summarize(tally);
        return [
          id,
          {
            summary,
            margin: marginOf(tally, summary.mean),
            histogram: histogramOf(tally.values, tally.counts),
          },
        ];
      });
      const endedBy = endedAt.slice();
      for (let step = 1; step <= steps; step++) endedBy[step] += endedBy[step - 1];
      return {
        config: { baseSeed, runs, steps, tracked },
        droppedTracked: tracked.filter((id) => !labels.has(id)),
        pools: ids.map((id) => ({ id, label: labels.get(id) ?? id })),
        values,
        digest: sha256(new Uint8Array(values.buffer)),
        final: Object.fromEntries(final),
        ...(tallies && { series: seriesOf(tallies, ids, steps) }),
        endedBy,
        diagnostics: sortDiagnostics([...diagnostics.values()]),
      };
    },
  };
}

function seriesOf(tallies: Tallies, ids: readonly string[], steps: number): Record<string, Series> {
  const entries = ids.map((id, column) => {
    const series: Series = { p10: [], p50: [], p90: [], mean: [], min: [], max: [] };
    for (let step = 0; step <= steps; step++) {
      const summary = summarize(cellOf(tallies, step * ids.length + column));
      for (const statistic of STATISTICS) series[statistic].push(summary[statistic]);
    }
    return [id, series];
  });
  return Object.fromEntries(entries);
}

/** Many runs, on the calling thread. */
export function simulate(graph: Graph, options: SimulationOptions): Simulation {
  const work = simulationJob(graph, options);
  const doRange = simulateRanges(graph, work.job as SimulationJob);
  for (let from = 0; from < work.count; from += work.rangeMax) {
    const to = Math.min(work.count, from + work.rangeMax);
    work.accept(doRange(from, to), from, to);
  }
  return work.result();
}

/** Loop Studio's `loop-mc/1` result. */
export interface FullResult {
  readonly spec: "loop-mc/1";
  readonly seedSpec: "loop-mc-seed/1";
  readonly rngSpec: "loop-rng/1";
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
    seedSpec: "loop-mc-seed/1",
    rngSpec: "loop-rng/1",
    config,
    completedRuns: config.runs,
    droppedTracked,
    pools,
    runSeeds: eachRun(runSeeds(config.baseSeed)),
    endedRuns: { atOrBeforeStep: Array.from(endedBy) },
    series,
    final: Object.fromEntries(finals),
  };
}
