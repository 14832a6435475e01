import { findAll, type Graph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { withValues } from "../graph/values.ts";
import { requireCount } from "../limits.ts";
import { type Distribution, exactEstimate, exactQuantile, mixture } from "../metrics/estimate.ts";
import type { MeasureOptions } from "../metrics/measure.ts";
import { readMetric, type Statistic } from "../metrics/metric.ts";
import { statisticsObservation } from "../metrics/observe.ts";
import { trackedValues } from "../monte-carlo/task.ts";
import { statementsOf } from "../rules/script.ts";
import type { Observation } from "../sampling/whole-run.ts";
import { solveExactly } from "./solver.ts";

export interface ExactOptions {
  readonly steps: number;
  /** The most work to spend on one distribution. The default of 400,000 takes a few seconds. */
  readonly budget?: number;
  /** Hears of the diagnostics that some run can reveal. */
  readonly onDiagnostics?: (diagnostics: readonly Diagnostic[], graph: Graph) => void;
}

export interface ExactValues {
  readonly mean: number;
  readonly min: number;
  readonly p10: number;
  readonly p50: number;
  readonly p90: number;
  readonly p99: number;
  readonly max: number;
  readonly distribution: Distribution;
}

export interface Exact {
  readonly method: "exact";
  readonly steps: number;
  readonly final: Record<string, ExactValues>;
  /** The step at which a run ends, if the model has an End. Infinity stands for not within `steps`. */
  readonly end?: ExactValues & { readonly probability: number };
}

/** With NaN for the runs that the statistic leaves out. */
export function exactDistribution(
  graph: Graph,
  statistic: Statistic,
  options: ExactOptions,
): Distribution {
  requireCount("steps", options.steps);
  return solveExactly(graph, statisticsObservation([statistic], options.steps), options);
}

export function canEnd(graph: Graph): boolean {
  const { plan } = graph;
  const statements = [...plan.script.rules.values()].flatMap(({ block }) => statementsOf(block));
  return [...plan.actors, ...statements].some(({ kind }) => kind === "end");
}

/** The exact distribution of each tracked Pool or Register after the last step, and of the end step. */
export function exact(
  graph: Graph,
  options: ExactOptions & Pick<MeasureOptions, "mix"> & { readonly tracked?: readonly string[] },
): Exact {
  const { steps, tracked = [], mix = [{ weight: 1, values: {} }] } = options;
  requireCount("steps", steps);
  const profiles = mix
    .filter(({ weight }) => weight > 0)
    .map(({ weight, values }) => ({ weight, variant: withValues(graph, values) }));
  const describe = (observation: Observation): ExactValues => {
    const distribution = mixture(
      profiles.map(({ weight, variant }) => ({
        weight,
        distribution: solveExactly(variant, observation, options),
      })),
    );
    const [min, p10, p50, p90, p99, max] = [0, 0.1, 0.5, 0.9, 0.99, 1].map((q) =>
      exactQuantile(distribution, q),
    );
    return {
      mean: exactEstimate({ kind: "mean" }, distribution).value,
      min,
      p10,
      p50,
      p90,
      p99,
      max,
      distribution,
    };
  };
  const ids = tracked.flatMap((name) =>
    findAll([...graph.pools, ...graph.registers], name, "Pool or Register"),
  );
  const final = ids.map((id) => {
    const observe: Observation["observe"] = (model) => ({
      outputs: 1,
      finish: () => model.b.output(0, trackedValues(model, [id])[0]),
    });
    return [id, describe({ steps, observe })];
  });
  const result: Exact = { method: "exact", steps, final: Object.fromEntries(final) };
  if (!canEnd(graph)) return result;
  const end = describe(statisticsObservation(readMetric(graph, "end()", steps).statistics, steps));
  const probability = end.distribution.reduce(
    (sum, [step, chance]) => sum + (step < Infinity ? chance : 0),
    0,
  );
  return { ...result, end: { probability, ...end } };
}
