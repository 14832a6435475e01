// What the page asks of the engine. All of it runs in a worker.
import {
  diff,
  exact,
  exactMetric,
  type Graph,
  loadGraph,
  measuringTask,
  type RangeJob,
  type Run,
  run,
  type Series,
  type Simulation,
  type SimulationOptions,
  simulate,
  simulationJob,
  simulationTask,
  sweep,
  withValues,
} from "@tickwork/loop-state";
import type { Analysis, EconomyData } from "../data.ts";
import { reportProgress } from "../ui/serve.ts";

/** The model and the run settings, as edited. */
export type Setting = Pick<EconomyData, "model" | "config">;

/** Steps times elements that the player keeps, and steps in all behind a Pool's bands. */
const PLAYED_MAX = 300_000;
const BAND_WORK_MAX = 10_000_000;

function playOnce({ model, config }: Setting): Run {
  const stepsMax = Math.ceil(PLAYED_MAX / (1 + model.nodes.length + model.edges.length));
  return run(loadGraph(model), {
    seed: config.baseSeed,
    steps: Math.min(config.steps, stepsMax),
    reports: true,
  });
}

function bands({
  model,
  config,
  pool,
  values,
}: Setting & { pool: string; values: Record<string, number> }): { runs: number; series?: Series } {
  const runs = Math.min(config.runs, Math.ceil(BAND_WORK_MAX / config.steps));
  const { series } = simulate(withValues(loadGraph(model), values), {
    ...config,
    runs,
    tracked: [pool],
    series: true,
  });
  return { runs, series: series?.[pool] };
}

function inRanges<Part>(
  { job, count, rangeMax = count, accept }: Omit<RangeJob<Part, never>, "result">,
  task: (job: unknown) => (from: number, to: number) => Part,
  onProgress: (fraction: number) => void,
): void {
  const doRange = task(job);
  const size = Math.min(rangeMax, Math.ceil(count / 50));
  for (let from = 0; from < count; from += size) {
    const to = Math.min(count, from + size);
    accept(doRange(from, to), from, to);
    onProgress(to / count);
  }
}

function simulateInRanges(
  graph: Graph,
  options: SimulationOptions,
  onProgress: (fraction: number) => void,
): Simulation {
  const job = simulationJob(graph, options);
  inRanges(job, simulationTask, onProgress);
  return job.result();
}

async function analyse({
  model,
  config,
  analysis,
}: Setting & { analysis: Analysis }): Promise<Analysis> {
  const graph = loadGraph(model);
  const measuring = {
    ...config,
    runRanges: async (batch) => inRanges(batch, measuringTask, reportProgress),
  } satisfies Omit<Parameters<typeof diff>[2], "metrics">;
  switch (analysis.kind) {
    case "sim": {
      const { tracked, profiles } = analysis.question;
      const variants = profiles.length > 0 ? profiles : [{ name: undefined, values: {} }];
      const answer = variants.map(({ name, values }, i) => {
        const onProgress = (fraction: number): void =>
          reportProgress((i + fraction) / variants.length);
        const { digest, pools, final } = simulateInRanges(
          withValues(graph, values),
          { ...config, tracked },
          onProgress,
        );
        return { name, digest, pools, final };
      });
      return { ...analysis, answer };
    }
    case "exact": {
      const options = { ...analysis.question, steps: config.steps };
      const metrics = options.metrics.map((metric) => ({
        metric,
        ...exactMetric(graph, metric, options),
      }));
      const isAsked = options.tracked.length > 0 || metrics.length === 0;
      return { ...analysis, answer: { ...(isAsked && exact(graph, options)), metrics } };
    }
    case "sweep":
      return { ...analysis, answer: await sweep(graph, { ...measuring, ...analysis.question }) };
    case "diff": {
      const { before, metrics } = analysis.question;
      return {
        ...analysis,
        answer: await diff(loadGraph(before), graph, { ...measuring, metrics }),
      };
    }
  }
}

export const WORK = { playOnce, bands, analyse };
