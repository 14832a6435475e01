// One model under several sets of values, compiled once where that is possible.
import { ProblemError } from "@tickwork/documents";
import * as z from "zod";
import type { Graph } from "../graph/load.ts";
import { withValues } from "../graph/values.ts";
import { type Column, FREE_MAX, Sampler } from "../sampling/sampler.ts";
import type { Observation } from "../sampling/whole-run.ts";

/** What every job over variants of a model holds. */
export const variantsSchema = z.object({
  graph: z.unknown(),
  variants: z.array(z.array(z.tuple([z.string(), z.number()]))),
  /** Ids that later jobs may set below 0, so that this job's kernel can serve them too. */
  signed: z.array(z.string()).readonly().optional(),
  baseSeed: z.number(),
  runs: z.number(),
  steps: z.number(),
});

export type VariantsJob = z.output<typeof variantsSchema>;

export interface Prepared {
  readonly sampler: Sampler;
  readonly columns: readonly Column[];
}

/** A search sends the same model round after round, and its kernels are worth keeping. */
const recent = new Map<string, Prepared>();
const RECENT_MAX = 8;

/**
 * Gives each variant's sampler, set to its values. Variants that all set the same ids share one.
 * `question` is the data from which `observe` works. `load` is called only to compile.
 */
export function samplersOf(
  job: VariantsJob,
  question: unknown,
  load: () => Graph,
  observe: (graph: Graph) => Observation,
): (variant: number) => Prepared {
  const { variants, signed = [] } = job;
  const model = JSON.stringify([job.graph, question, job.steps]);
  const ids = variants[0]?.map(([id]) => id) ?? [];
  const isShared = variants.every(
    (entries) =>
      entries.length === ids.length &&
      entries.every(([id, value], i) => id === ids[i] && Math.abs(value) <= FREE_MAX),
  );
  const free = (isShared ? ids : []).map((id, i): [string, boolean] => [
    id,
    signed.includes(id) || variants.some((entries) => entries[i][1] < 0),
  ]);
  const sharedKey = model + JSON.stringify(free);
  return (variant) => {
    const values = Object.fromEntries(variants[variant]);
    const key = isShared ? sharedKey : model + JSON.stringify(values);
    let prepared = recent.get(key);
    if (!prepared) {
      const graph = isShared ? load() : withValues(load(), values);
      const sampler = new Sampler(graph, observe(graph), { free: new Map(free) });
      prepared = { sampler, columns: sampler.columns };
      recent.set(key, prepared);
      if (recent.size > RECENT_MAX) recent.delete(recent.keys().next().value as string);
    }
    prepared.sampler.set(values);
    return prepared;
  };
}

/** Makes runs of one variant. A failure tells under which values it happened. */
export function underVariant<Result>(job: VariantsJob, variant: number, run: () => Result): Result {
  try {
    return run();
  } catch (error) {
    throw error instanceof ProblemError
      ? Object.assign(error, { values: Object.fromEntries(job.variants[variant]) })
      : error;
  }
}
