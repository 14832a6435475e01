import { ProblemError, quote } from "@tickwork/documents";
import { writeReference } from "../expression/syntax.ts";
import { findNamed, type Graph } from "../graph/load.ts";
import { requireCount } from "../limits.ts";
import {
  type Distribution,
  type Estimate,
  exactEstimate,
  exactQuantile,
} from "../metrics/estimate.ts";
import { type Metric, metricOf, noValue, readMetric } from "../metrics/metric.ts";
import { BUDGET, distributionOf } from "./propagate.ts";

export interface ExactOptions {
  readonly steps: number;
  /** The most passes of the stepper to spend on one distribution. Default 400,000. */
  readonly budget?: number;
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

function distributionOfMetric(
  graph: Graph,
  metric: Metric,
  { steps, budget = BUDGET }: ExactOptions,
): Distribution {
  const [observation, ...others] = metric.observations;
  if (others.length > 0) {
    const message = `${quote(metric.text)} looks at several moments of a run, which only sampling can do.`;
    throw new ProblemError({ code: "not-exact", message });
  }
  const chances = new Map<number, number>();
  for (const [observed, chance] of observation
    ? distributionOf(graph, observation, steps, budget)
    : [[0, 1]]) {
    const value = metric.valueOf([observed], 0);
    if (Number.isNaN(value)) throw noValue(metric);
    chances.set(value, (chances.get(value) ?? 0) + chance);
  }
  return [...chances].sort(([a], [b]) => a - b);
}

/** A metric's exact value. */
export function exactMetric(graph: Graph, text: string, options: ExactOptions): Estimate {
  requireCount("steps", options.steps);
  const metric = readMetric(graph, text, options.steps);
  return exactEstimate(metric.statistic, distributionOfMetric(graph, metric, options));
}

/** The exact distribution of each tracked Pool or Register after the last step, and of the end step. */
export function exact(
  graph: Graph,
  options: ExactOptions & { readonly tracked?: readonly string[] },
): Exact {
  const { steps, tracked = [] } = options;
  requireCount("steps", steps);
  const describe = (metric: Metric): ExactValues => {
    const distribution = distributionOfMetric(graph, metric, options);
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
  const final = tracked.map((name) => {
    const id = findNamed([...graph.pools, ...graph.registers], name, "Pool or Register");
    return [
      id,
      describe(
        metricOf(graph, writeReference(id), { type: "reference", id, start: 0, end: 0 }, steps),
      ),
    ];
  });
  const result: Exact = { method: "exact", steps, final: Object.fromEntries(final) };
  if (!graph.plan.actors.some(({ kind }) => kind === "end")) return result;
  const end = describe(readMetric(graph, "end()", steps));
  const probability = end.distribution.reduce(
    (sum, [step, chance]) => sum + (step < Infinity ? chance : 0),
    0,
  );
  return { ...result, end: { probability, ...end } };
}
