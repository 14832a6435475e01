import { validate } from "@tickwork/documents";
import * as z from "zod";
import { type Graph, loadGraph } from "../graph/load.ts";
import type { Diagnostic, Pool } from "../graph/plan.ts";
import { createSampler } from "../kernel/kernel.ts";
import { requireCount, requireWithin } from "../limits.ts";
import { blameSeed, runSeeds } from "./runs.ts";
import { Counter, type Tallies } from "./tally.ts";

const jobSchema = z.object({
  graph: z.unknown(),
  baseSeed: z.number(),
  steps: z.number(),
  tracked: z.array(z.string()),
  series: z.boolean(),
});

export type SimulationJob = z.output<typeof jobSchema>;

export interface SimulationPart {
  /** A row for each run, with the final value of each tracked Pool. */
  readonly finals: Float64Array;
  /** The step at which each run ended, or 0. */
  readonly endings: Int32Array;
  /** A cell for each step and tracked Pool. */
  readonly series?: Tallies;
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

export function simulateRanges(
  graph: Graph,
  job: SimulationJob,
): (from: number, to: number) => SimulationPart {
  checkJob(job);
  const { steps, series } = job;
  const pools = job.tracked
    .map((id) => graph.plan.nodes.get(id))
    .filter((node): node is Pool => node?.kind === "pool");
  const probes = pools.map((of) => ({ kind: "value" as const, of, step: steps }));
  const sampler = createSampler(graph, { steps, probes, traced: series ? pools : [] });
  const seedOf = runSeeds(job.baseSeed);
  const width = pools.length;
  const cells = series ? (steps + 1) * width : 0;
  const trace = new Float64Array(cells);
  const counter = new Counter(cells, 64);

  return (from, to) => {
    const runs = to - from;
    const finals = new Float64Array(runs * width);
    const endings = new Int32Array(runs);
    let run = 0;
    try {
      for (; run < runs; run++) {
        const endedAt = sampler.run(seedOf(from + run), finals, run * width, trace);
        endings[run] = endedAt;
        if (!series) continue;
        // An ended run keeps its last values.
        for (let cell = endedAt > 0 ? (endedAt + 1) * width : cells; cell < cells; cell++)
          trace[cell] = trace[cell - width];
        counter.add(trace, 0);
      }
    } catch (error) {
      throw blameSeed(error, seedOf(from + run));
    }
    return {
      finals,
      endings,
      diagnostics: sampler.diagnostics(),
      series: series ? counter.take() : undefined,
    };
  };
}
