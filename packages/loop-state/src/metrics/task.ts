import { validate } from "@tickwork/documents";
import * as z from "zod";
import { type Graph, loadGraph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { requireCount } from "../limits.ts";
import { type Packed, packed, runSeeds } from "../monte-carlo/runs.ts";
import { Counter, type Tallies } from "../monte-carlo/tally.ts";
import type { Column } from "../sampling/sampler.ts";
import { readMetric } from "./metric.ts";
import { statisticsObservation } from "./observe.ts";
import { type Prepared, samplersOf, underVariant, variantsSchema } from "./samplers.ts";

/** Item i is run `i % runs` of variant `floor(i / runs)`. */
const jobSchema = variantsSchema.extend({
  metrics: z.array(z.string()),
  /** Whether each run's own numbers are needed, and not only how often each came. */
  keepsRuns: z.boolean(),
});

export type MeasuringJob = z.output<typeof jobSchema>;

/** Some of the runs of one variant. It has a cell or column for each statistic of each metric. */
export interface Stretch {
  readonly variant: number;
  readonly firstRun: number;
  readonly runs: number;
  readonly columns: readonly Column[];
  /** One or the other: counts that merge exactly, or each column's values by run. */
  readonly tallies?: Tallies;
  readonly values?: readonly Packed[];
  /** For each column, its least and greatest value, each with the first run that had it. */
  readonly extremes: readonly Extremes[];
}

export interface Extremes {
  least: number;
  leastRun: number;
  most: number;
  mostRun: number;
}

export interface MeasuringPart {
  readonly stretches: readonly Stretch[];
  readonly diagnostics: readonly Diagnostic[];
}

export function measuringSamplers(
  job: MeasuringJob,
  load: () => Graph,
): (variant: number) => Prepared {
  const { metrics, steps } = job;
  return samplersOf(job, metrics, load, (graph) =>
    statisticsObservation(
      metrics.flatMap((text) => readMetric(graph, text, steps).statistics),
      steps,
    ),
  );
}

/** The task behind `measure`, `sweep`, `solve`, `diff` and `testModel`. */
export function measuringTask(given: unknown): (from: number, to: number) => MeasuringPart {
  const job = validate(jobSchema, given, { code: "bad-job" });
  requireCount("steps", job.steps);
  requireCount("runs", job.runs);
  const samplerOf = measuringSamplers(job, () => loadGraph(job.graph));

  return (from, to) => {
    const stretches: Stretch[] = [];
    const diagnostics: Diagnostic[] = [];
    for (let item = from; item < to; item += stretches[stretches.length - 1].runs) {
      const [variant, firstRun] = [Math.floor(item / job.runs), item % job.runs];
      const prepared = samplerOf(variant);
      const span = { variant, firstRun, runs: Math.min(to - item, job.runs - firstRun) };
      stretches.push(underVariant(job, variant, () => sample(job, prepared, span)));
      diagnostics.push(...prepared.sampler.takeDiagnostics());
    }
    return { stretches, diagnostics };
  };
}

function sample(
  { baseSeed, keepsRuns }: MeasuringJob,
  { sampler, columns }: Prepared,
  span: Pick<Stretch, "variant" | "firstRun" | "runs">,
): Stretch {
  const { firstRun, runs } = span;
  const width = sampler.optimised.outputs;
  const counter = new Counter(width, Math.min(4096, runs));
  const values = Array.from({ length: keepsRuns ? width : 0 }, () => new Float64Array(runs));
  const extremes = Array.from(
    { length: width },
    (): Extremes => ({ least: Infinity, leastRun: firstRun, most: -Infinity, mostRun: firstRun }),
  );
  sampler.run(
    runSeeds(baseSeed, sampler.luck),
    firstRun,
    firstRun + runs,
    (outputs, stride, first, count) => {
      for (const [column, seen] of extremes.entries()) {
        const some = outputs.subarray(column * stride, column * stride + count);
        if (keepsRuns) values[column].set(some, first - firstRun);
        else counter.add(column, some, 0, count);
        for (let run = 0; run < count; run++) {
          if (some[run] < seen.least) [seen.least, seen.leastRun] = [some[run], first + run];
          if (some[run] > seen.most) [seen.most, seen.mostRun] = [some[run], first + run];
        }
      }
    },
  );
  return {
    ...span,
    columns,
    extremes,
    ...(keepsRuns ? { values: values.map(packed) } : { tallies: counter.take() }),
  };
}
