import { check, didYouMean, type Problem, ProblemError, quote } from "@tickwork/documents";
import * as z from "zod";
import { type Comparison, isComparison } from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import { EXPECTATION } from "../model/schema.ts";
import {
  constantOf,
  isTest,
  metricError,
  parseMetricText,
  readMetric,
  statisticsIn,
} from "./metric.ts";

export interface Claim {
  readonly metric: string;
  readonly comparison: Comparison;
  readonly limit: number;
  /** The text is a test that every run must pass, and `metric` is the chance that one fails. */
  readonly ofEveryRun: boolean;
}

/** The text as a metric and a limit, if it is a comparison. Two metrics are compared by their difference. */
function compared(graph: Graph, text: string): Claim | undefined {
  const whole = parseMetricText(graph, text);
  if (whole.type !== "apply" || !isComparison(whole.name)) return undefined;
  const [left, right] = whole.operands;
  const at = left.end + text.slice(left.end).search(/[<>=!]/);
  const [metric, other] = [
    text.slice(whole.start, at),
    text.slice(at, whole.end).replace(/^[<>=!]+/, ""),
  ].map((side) => side.trim());
  const claim = { comparison: whole.name, ofEveryRun: false };
  if (statisticsIn(graph, right).length > 0)
    return { ...claim, metric: `(${metric}) - (${other})`, limit: 0 };
  const limit = constantOf(graph, text, right);
  if (limit === undefined)
    throw metricError(text, right.start, "compare the metric with a number, or with Parameters.");
  return { ...claim, metric, limit };
}

/** `metric = value`, or with `<=` or `>=`. */
export function readTarget(graph: Graph, text: string): Claim {
  const claim = compared(graph, text);
  if (claim && ["==", "<=", ">="].includes(claim.comparison)) return claim;
  throw metricError(
    text,
    text.length,
    'expected a metric and its target, as in "mean(gems) = 500".',
  );
}

/** `p90(pulls) <= 160`, or a test such as `not ever(coins < 10)` that every run must pass. */
export function readClaim(graph: Graph, text: string, steps: number): Claim {
  const whole = parseMetricText(graph, text);
  const left = whole.type === "apply" && isComparison(whole.name) ? whole.operands[0] : undefined;
  const isOfRuns =
    statisticsIn(graph, whole).length > 0 || (left?.type === "apply" && left.name === "ever");
  const claim = isOfRuns
    ? compared(graph, text)
    : isTest(whole) && {
        metric: `not (${text})`,
        comparison: "==" as const,
        limit: 0,
        ofEveryRun: true,
      };
  if (!claim)
    throw metricError(text, text.length, 'expected a comparison, as in "p90(pulls) <= 160".');
  readMetric(graph, claim.ofEveryRun ? text : claim.metric, steps);
  return claim;
}

/** The one expectation that is about the recipes, and not about runs. */
export const isNoArbitrage = (text: string): boolean => /^\s*no\s+arbitrage\s*$/i.test(text);

export interface Expectation {
  readonly that: string;
  /** The profiles that it holds for. Absent: `everyone` if the model has a mix, and else each profile. */
  readonly profiles?: readonly string[];
}

/** The model's `expect` list, checked against the model and the names of the profiles. */
export function expectationsOf(
  graph: Graph,
  profileNames: readonly string[],
  steps: number,
): Expectation[] {
  const list = check(z.array(EXPECTATION), graph.document.expect ?? [], { path: ["expect"] });
  if (!list.ok) throw new ProblemError(list.problems);
  const expectations = list.data.map(
    (entry): Expectation => (typeof entry === "string" ? { that: entry } : entry),
  );
  const problems = expectations.flatMap(({ that, profiles = [] }, i): Problem[] => {
    const path = ["expect", i];
    const unknown = profiles
      .filter((name) => !profileNames.includes(name))
      .map((name) => ({
        code: "unknown-name" as const,
        message: `There is no profile ${quote(name)}.${didYouMean(name, profileNames)}`,
        path,
      }));
    return [
      ...problemsAt(path, () => isNoArbitrage(that) || readClaim(graph, that, steps)),
      ...unknown,
    ];
  });
  if (problems.length > 0) throw new ProblemError(problems);
  return expectations;
}

/** The problems that reading a metric throws, placed at the path where the model has its text. */
export function problemsAt(path: Problem["path"], read: () => unknown): Problem[] {
  try {
    read();
    return [];
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return error.problems.map(({ code, message, column }) => ({
      code,
      message,
      path,
      offset: column && column - 1,
    }));
  }
}
