// The task behind milestones, ledgers, forecasts and telemetry. It adds up many numbers from each
// run, and keeps none of them, so memory does not grow with the runs.
import { validate } from "@tickwork/documents";
import * as z from "zod";
import { type Graph, loadGraph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { requireCount } from "../limits.ts";
import { type Prepared, samplersOf, underVariant, variantsSchema } from "../metrics/samplers.ts";
import { runSeeds } from "../monte-carlo/runs.ts";
import { Counter, type Tallies } from "../monte-carlo/tally.ts";
import { ARRIVALS, arrivalsReader } from "./arrivals.ts";
import { ACCOUNTS, accountsReader, FLOWS, flowsReader } from "./periods.ts";
import type { Reader } from "./reader.ts";
import { READINGS, readingsReader } from "./readings.ts";

const jobSchema = variantsSchema.extend({
  question: z.discriminatedUnion("kind", [ARRIVALS, ACCOUNTS, FLOWS, READINGS]),
  /** By variant, its share of the players. */
  weights: z.array(z.number()),
  /** An item is one of this many blocks of runs, so no sum depends on how the items are cut. */
  blocks: z.int().min(1),
});

export type TotalsJob = z.output<typeof jobSchema>;
export type Question = TotalsJob["question"];

export interface TotalsPart {
  /** For each block, its weighted sums. */
  readonly sums: readonly Float64Array[];
  /** For each variant. */
  readonly tallies: readonly Tallies[];
  readonly diagnostics: readonly Diagnostic[];
}

export function readerOf({ question, steps }: Pick<TotalsJob, "question" | "steps">): Reader {
  switch (question.kind) {
    case "arrivals":
      return arrivalsReader(question, steps);
    case "accounts":
      return accountsReader(question, steps);
    case "flows":
      return flowsReader(question, steps);
    case "readings":
      return readingsReader(question, steps);
  }
}

export function totalsSamplers(job: TotalsJob, load: () => Graph): (variant: number) => Prepared {
  return samplersOf(job, job.question, load, readerOf(job).observation);
}

export function firstRunOf({ runs, blocks }: TotalsJob, block: number): number {
  return Math.floor((block * runs) / blocks);
}

export function totalsTask(given: unknown): (from: number, to: number) => TotalsPart {
  const job = validate(jobSchema, given, { code: "bad-job" });
  requireCount("steps", job.steps);
  requireCount("runs", job.runs);
  const { width, cells = 0, take } = readerOf(job);
  const samplerOf = totalsSamplers(job, () => loadGraph(job.graph));
  const counter = new Counter(cells, Math.min(4096, 2 * job.steps + 2));
  const own = new Float64Array(width);

  return (from, to) => {
    const sums = Array.from({ length: to - from }, () => new Float64Array(width));
    const diagnostics: Diagnostic[] = [];
    const tallies = job.weights.map((weight, variant) => {
      const { sampler } = samplerOf(variant);
      const seedOf = runSeeds(job.baseSeed, sampler.luck);
      for (const [i, weighted] of sums.entries()) {
        own.fill(0);
        underVariant(job, variant, () =>
          sampler.run(
            seedOf,
            firstRunOf(job, from + i),
            firstRunOf(job, from + i + 1),
            (outputs, stride, _, count) => take({ outputs, stride, count }, own, counter),
          ),
        );
        for (let at = 0; at < width; at++) weighted[at] += weight * own[at];
      }
      diagnostics.push(...sampler.takeDiagnostics());
      return counter.take();
    });
    return { sums, tallies, diagnostics };
  };
}
