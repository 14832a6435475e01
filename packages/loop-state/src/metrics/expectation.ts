import { check, didYouMean, type Problem, ProblemError, quote } from "@tickwork/documents";
import * as z from "zod";
import type { Comparison, Expression } from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import { EXPECTATION } from "../model/schema.ts";
import { constantOf, isStatistic, metricError, parseMetricText, readMetric } from "./metric.ts";

export interface Claim {
  readonly metric: string;
  readonly comparison: Comparison;
  readonly limit: number;
  /** The text is a test that every run must pass, and `metric` is the chance that one fails. */
  readonly ofEveryRun: boolean;
}

/** The text before the comparison that stands outside all brackets. */
function leftOf(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/@\{(?:[^\\}]|\\.)*\}|[()<>=!]/g)) {
    depth += token === "(" ? 1 : token === ")" ? -1 : 0;
    if (depth === 0 && "<>=!".includes(token)) return text.slice(0, index).trim();
  }
  return text;
}

function sidesOf(
  expression: Expression,
): { comparison: Comparison; left: Expression; right: Expression } | undefined {
  if (expression.type !== "apply" || !/^[<>=!]/.test(expression.name)) return undefined;
  return {
    comparison: expression.name as Comparison,
    left: expression.operands[0],
    right: expression.operands[1],
  };
}

/** A lone `=` means `==`. It takes the place of a space where it can, to keep the columns. */
function withEquality(text: string): string {
  return text.replace(/(?<![<>=!])=(?!=) ?/, "==");
}

function compared(
  graph: Graph,
  text: string,
  { comparison, right }: NonNullable<ReturnType<typeof sidesOf>>,
): Claim {
  const limit = constantOf(graph, right);
  const metric = leftOf(text);
  if (limit === undefined)
    throw metricError(
      text,
      metric.length + 1,
      "compare the metric with a number, or with Parameters.",
    );
  return { metric, comparison, limit, ofEveryRun: false };
}

/** `metric = value` */
export function readTarget(graph: Graph, written: string): Claim {
  const text = withEquality(written);
  const sides = sidesOf(parseMetricText(graph, text));
  if (sides?.comparison !== "==")
    throw metricError(
      written,
      leftOf(written).length,
      'expected a metric and its target, as in "mean(gems) = 500".',
    );
  return compared(graph, text, sides);
}

/** `p90(pulls) <= 160`, or a test such as `not ever(coins < 10)` that every run must pass. */
export function readClaim(graph: Graph, written: string, steps: number): Claim {
  const text = withEquality(written);
  const sides = sidesOf(parseMetricText(graph, text));
  if (
    sides &&
    (isStatistic(sides.left) || (sides.left.type === "apply" && sides.left.name === "ever"))
  ) {
    const claim = compared(graph, text, sides);
    readMetric(graph, claim.metric, steps);
    return claim;
  }
  if (
    isStatistic(parseMetricText(graph, text)) ||
    readMetric(graph, text, steps).statistic.kind !== "chance"
  ) {
    throw metricError(written, written.length, 'expected a comparison, as in "p90(pulls) <= 160".');
  }
  return { metric: `not (${text})`, comparison: "==", limit: 0, ofEveryRun: true };
}

export interface Expectation {
  readonly that: string;
  /** The profiles that it holds for. Absent: all of them. */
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
        code: "unknown-name",
        message: `There is no profile ${quote(name)}.${didYouMean(name, profileNames)}`,
        path,
      }));
    try {
      readClaim(graph, that, steps);
      return unknown;
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      return [...error.problems.map(({ code, message }) => ({ code, message, path })), ...unknown];
    }
  });
  if (problems.length > 0) throw new ProblemError(problems);
  return expectations;
}
