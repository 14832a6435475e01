// A metric is a statistic, over runs, of one number taken from each run.
import { didYouMean, ProblemError, quote } from "@tickwork/documents";
import { evaluate } from "../expression/evaluate.ts";
import { parseExpression } from "../expression/parse.ts";
import { type Expression, referencesOf } from "../expression/syntax.ts";
import { createFormula, referenceFault } from "../graph/formulas.ts";
import type { Graph } from "../graph/load.ts";
import type { Probe } from "../kernel/sampler.ts";

export type Statistic =
  | { readonly kind: "mean" | "chance" | "min" | "max" }
  | { readonly kind: "quantile"; readonly q: number };

/** `end` is the step at which the run ended, or Infinity. */
export type Observation = Probe | { readonly kind: "end" };

export interface Metric {
  readonly text: string;
  readonly statistic: Statistic;
  readonly observations: readonly Observation[];
  /** The run's number, from its observations. NaN if it has none. */
  valueOf(observed: ArrayLike<number>, at: number): number;
}

type Call = Expression & { type: "apply" };

export function metricError(
  text: string,
  offset: number,
  message: string,
  code = "bad-metric",
): ProblemError {
  return new ProblemError({
    code,
    message: `${quote(text)}, column ${offset + 1}: ${message}`,
    column: offset + 1,
  });
}

/** Parses a metric's text, and checks its names. A name may be a label. */
export function parseMetricText(graph: Graph, text: string): Expression {
  const parsed = parseExpression(text, "metric");
  if ("fault" in parsed)
    throw metricError(text, parsed.fault.column - 1, `${parsed.fault.message}.`);
  const named = [...graph.pools, ...graph.registers, ...graph.parameters];
  const resolve = (expression: Expression): Expression => {
    if (expression.type === "apply")
      return { ...expression, operands: expression.operands.map(resolve) };
    if (expression.type === "number") return expression;
    const { id, start } = expression;
    const fault = referenceFault(id, graph.plan.nodes);
    if (!fault) return expression;
    const labelled = named.filter(({ label }) => label.toLowerCase() === id.toLowerCase());
    if (labelled.length === 1) return { ...expression, id: labelled[0].id };
    if (id === "end") return { type: "apply", name: "end", operands: [], start };
    throw metricError(
      text,
      start,
      `${fault.message}.${didYouMean(
        id,
        named.map((node) => node.id),
      )}`,
      "unknown-name",
    );
  };
  return resolve(parsed.expression);
}

export function isStatistic(expression: Expression): expression is Call {
  if (expression.type !== "apply") return false;
  const { name, operands } = expression;
  return name === "min" || name === "max"
    ? operands.length === 1
    : ["mean", "median", "quantile", "chance"].includes(name);
}

function isObserver(expression: Expression): expression is Call {
  return expression.type === "apply" && ["ever", "first", "at", "end"].includes(expression.name);
}

function findCall(
  expression: Expression,
  test: (expression: Expression) => boolean,
): Call | undefined {
  if (expression.type !== "apply") return undefined;
  if (test(expression)) return expression;
  for (const operand of expression.operands) {
    const found = findCall(operand, test);
    if (found) return found;
  }
  return undefined;
}

/** The value of an expression that names only Parameters. */
export function constantOf(graph: Graph, expression: Expression): number | undefined {
  const values = new Map(graph.parameters.map(({ id, value }) => [id, value]));
  const varies = findCall(
    expression,
    (each) => isStatistic(each) || isObserver(each) || (each as Call).name === "step",
  );
  if (varies || referencesOf(expression).some(({ id }) => !values.has(id))) return undefined;
  const value = evaluate(expression, { step: 0, read: (id) => values.get(id) ?? 0 });
  return typeof value === "number" ? value : undefined;
}

export function readMetric(graph: Graph, text: string, steps: number): Metric {
  return metricOf(graph, text, parseMetricText(graph, text), steps);
}

const TESTS = ["ever", "not", "and", "or", "<", "<=", ">", ">=", "==", "!="];

/** Without a statistic, a test stands for its chance, and a number for its mean. */
export function metricOf(graph: Graph, text: string, whole: Expression, steps: number): Metric {
  const fail = (call: Call, message: string): ProblemError =>
    metricError(text, call.start ?? 0, message);
  const literal = (call: Call, least: number, most: number, what: string): number => {
    const [, given] = call.operands;
    if (given.type === "number" && given.value >= least && given.value <= most) return given.value;
    throw fail(call, `${call.name} needs ${what} from ${least} to ${most}.`);
  };

  let statistic: Statistic = {
    kind: whole.type === "apply" && TESTS.includes(whole.name) ? "chance" : "mean",
  };
  if (isStatistic(whole)) {
    const { name } = whole;
    if (name === "median" || name === "quantile")
      statistic = {
        kind: "quantile",
        q: name === "median" ? 0.5 : literal(whole, 0, 1, "a share"),
      };
    else statistic = { kind: name as "mean" | "chance" | "min" | "max" };
  }
  const perRun = isStatistic(whole) ? whole.operands[0] : whole;
  const inner = findCall(perRun, isStatistic);
  if (inner) throw fail(inner, "a statistic must enclose the whole metric.");

  const observations: Observation[] = [];
  const observe = (observation: Observation): Expression => ({
    type: "reference",
    id: `${observations.push(observation) - 1}`,
    start: 0,
    end: 0,
  });
  const valueAt = (expression: Expression, step: number): Expression => {
    const node = expression.type === "reference" ? graph.plan.nodes.get(expression.id) : undefined;
    return observe({
      kind: "value",
      of: node?.kind === "pool" ? node : createFormula(text, expression, graph.plan),
      step,
    });
  };
  const extract = (expression: Expression): Expression => {
    if (expression.type === "number") return expression;
    if (expression.type !== "apply" || !findCall(expression, isObserver))
      return valueAt(expression, steps);
    if (!isObserver(expression))
      return { ...(expression as Call), operands: (expression as Call).operands.map(extract) };
    if (expression.name === "end") return observe({ kind: "end" });
    const [operand] = expression.operands;
    const nested = findCall(operand, isObserver);
    if (nested) throw fail(nested, `${nested.name} cannot stand inside ${expression.name}.`);
    if (expression.name === "at")
      return valueAt(operand, Math.floor(literal(expression, 0, steps, "a step")));
    const first = observe({ kind: "first", of: createFormula(text, operand, graph.plan) });
    return expression.name === "first"
      ? first
      : { type: "apply", name: "<", operands: [first, { type: "number", value: Infinity }] };
  };
  const combined = extract(perRun);

  const numberOf = (observed: ArrayLike<number>, at: number): number => {
    if (combined.type === "reference") return observed[at];
    if (observations.some((_, i) => Number.isNaN(observed[at + i]))) return Number.NaN;
    const value = evaluate(combined, {
      step: steps,
      read: (index) => observed[at + Number(index)],
    });
    return typeof value === "number" ? value + 0 : Number.NaN;
  };
  const chanceOf = (observed: ArrayLike<number>, at: number): number =>
    Math.abs(Math.sign(numberOf(observed, at)));
  return {
    text,
    statistic,
    observations,
    valueOf: statistic.kind === "chance" ? chanceOf : numberOf,
  };
}

export function noValue({ text }: Metric): ProblemError {
  const message = `${quote(text)} has no value in some runs: it divides by zero, names a faulty Register, or computes with a step that never came.`;
  return new ProblemError({ code: "bad-metric", message });
}
