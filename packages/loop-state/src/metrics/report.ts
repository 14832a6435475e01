import { ProblemError, validate } from "@tickwork/documents";
import { EXPRESSION } from "../graph/fields.ts";
import { asObject } from "../graph/json.ts";
import type { Graph } from "../graph/load.ts";
import { problemsAt } from "./expectation.ts";
import { readMetric } from "./metric.ts";

export interface ReportEntry {
  readonly title: string;
  readonly metric: string;
}

/** The metrics that the model lists under `report`, checked against it. */
export function reportOf(graph: Graph, steps: number): ReportEntry[] {
  const entries = Object.entries(
    graph.plan.dialect === 3 ? asObject(graph.document.report) : {},
  ).map(([title, given]) => ({
    title,
    metric: validate(EXPRESSION, given, { path: ["report", title] }),
  }));
  const problems = entries.flatMap(({ title, metric }) =>
    problemsAt(["report", title], () => readMetric(graph, metric, steps)),
  );
  if (problems.length > 0) throw new ProblemError(problems);
  return entries;
}
