// A metric is a statistic, over runs, of one number taken from each run, or arithmetic over several.
import { foldName, type Problem, type ProblemCode, ProblemError, quote } from "@tickwork/documents";
import { parseExpression } from "../expression/parse.ts";
import {
  type Application,
  callsOf,
  type Expression,
  isComparison,
  referencesOf,
  writeName,
} from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import { Causes } from "../live/faults.ts";
import { Lowering } from "../lowering/lowering.ts";
import { Scope } from "../lowering/scope.ts";
import type { Value } from "../lowering/values.ts";
import { Interpreter, Stop } from "../program/interpreter.ts";
import { observeStatistics } from "./observe.ts";

export type Statistic = (
  | { readonly kind: "mean" | "chance" | "min" | "max" }
  | { readonly kind: "quantile"; readonly q: number }
) & {
  /** The metric's text, which the expressions point into. */
  readonly text: string;
  readonly of: Expression;
  /** Only the runs in which this holds count. */
  readonly where?: Expression;
};

export interface Metric {
  readonly text: string;
  readonly statistics: readonly Statistic[];
  /** It names no statistic, and so stands for one number of each run. */
  readonly isPerRun: boolean;
  /** For arithmetic over statistics: the metric from their values, or NaN if it has none. */
  readonly combine?: (values: readonly number[]) => number;
}

export function metricError(
  text: string,
  offset: number,
  message: string,
  code: ProblemCode = "bad-metric",
): ProblemError {
  return new ProblemError({
    code,
    message: `${quote(text)}, column ${offset + 1}: ${message}`,
    column: offset + 1,
  });
}

export function parseMetricText(graph: Graph, text: string): Expression {
  const parsed = parseExpression(text, "metric");
  if ("fault" in parsed)
    throw metricError(text, parsed.fault.column - 1, `${parsed.fault.message}.`);
  // `end` needs no brackets, unless a node has that name.
  const resolve = (part: Expression): Expression => {
    if (part.type === "apply") return { ...part, operands: part.operands.map(resolve) };
    const isEnd =
      part.type === "reference" &&
      part.id === "end" &&
      !graph.plan.nodes.has("end") &&
      !graph.idsByLabel.has("end");
    return isEnd
      ? { type: "apply", name: "end", operands: [], start: part.start, end: part.end }
      : part;
  };
  return resolve(parsed.value);
}

/** A Pool's or Register's id or label as an expression spells it. Any other text stays as it is. */
export function nameOrExpression(graph: Graph, text: string): string {
  const { plan, idsByLabel } = graph;
  const ids = [...plan.nodes.keys()].filter((id) => foldName(id) === foldName(text));
  const id = plan.nodes.has(text)
    ? text
    : (idsByLabel.get(text.toLowerCase()) ?? (ids.length === 1 ? ids[0] : undefined));
  return id === undefined ? text : writeName(id);
}

/** `min` or `max` of a list or a whole family is a number of each run, and of one number a statistic. */
function isStatistic({ plan, checked }: Graph, expression: Expression): boolean {
  if (expression.type !== "apply") return false;
  const { name, operands } = expression;
  if (name !== "min" && name !== "max")
    return ["mean", "median", "quantile", "chance"].includes(name);
  const [first] = operands;
  const isList =
    first.type === "reference"
      ? checked.members.has(first.id) || plan.script.tables.has(first.id.split(".")[0])
      : first.type === "apply" && first.name === "for";
  return operands.length === 1 && !isList;
}

/** The statistics in the expression, less any inside others. */
export function statisticsIn(graph: Graph, expression: Expression): Application[] {
  if (expression.type !== "apply") return [];
  return isStatistic(graph, expression)
    ? [expression]
    : expression.operands.flatMap((part) => statisticsIn(graph, part));
}

export function isTest(expression: Expression): boolean {
  return (
    expression.type === "apply" &&
    (isComparison(expression.name) ||
      ["ever", "not", "and", "or", "any", "all"].includes(expression.name))
  );
}

export function readMetric(graph: Graph, text: string, steps: number): Metric {
  const whole = parseMetricText(graph, text);
  const calls = statisticsIn(graph, whole);
  // Without a statistic, a test stands for its chance, and a number for its mean.
  const statistics: Statistic[] =
    calls.length === 0
      ? [{ kind: isTest(whole) ? "chance" : "mean", text, of: whole }]
      : calls.map((call) => statisticOf(graph, text, call));
  const model = new Lowering(graph, { purpose: "check", observed: [whole] });
  model.lowerTraits();
  model.registers.check();
  const before = model.problems.length;
  const observer = observeStatistics(model, statistics, steps);
  observer.afterStep?.(model.b.slot());
  observer.finish();
  requireNoProblems(model, before);
  const isCompound = calls.length > 0 && calls[0] !== whole;
  return {
    text,
    statistics,
    isPerRun: calls.length === 0,
    combine: isCompound ? evaluator(graph, text, whole, calls) : undefined,
  };
}

function statisticOf(graph: Graph, text: string, call: Application): Statistic {
  const {
    name,
    operands: [first, share],
  } = call;
  const [of, where] = first.type === "apply" && first.name === "where" ? first.operands : [first];
  const inner = statisticsIn(graph, first).find(
    (part) => part.name !== "min" && part.name !== "max",
  );
  if (inner) throw metricError(text, inner.start, "a statistic cannot stand inside another.");
  if (name !== "median" && name !== "quantile") return { kind: name as "mean", text, of, where };
  const q = name === "median" ? 0.5 : share.type === "number" ? share.value : -1;
  if (q < 0 || q > 1) throw metricError(text, call.start, "quantile needs a share from 0 to 1.");
  return { kind: "quantile", q, text, of, where };
}

function requireNoProblems({ problems }: Lowering, from = 0): void {
  const found = problems.slice(from).map(
    ({ problem: { code, message, offset = 0 } }): Problem => ({
      code: code.startsWith("M_REG") || code === "unknown-name" ? "unknown-name" : "bad-metric",
      message,
      column: offset + 1,
    }),
  );
  if (found.length > 0)
    throw new ProblemError([...new Map(found.map((each) => [each.message, each])).values()]);
}

/** Works out an expression over Parameters, units and tables, with the values of `parts` given. */
function evaluator(
  graph: Graph,
  text: string,
  whole: Expression,
  parts: readonly Expression[],
): (values: readonly number[]) => number {
  const model = new Lowering(graph, { purpose: "run" });
  const { b } = model;
  const before = model.problems.length;
  const slots = parts.map(() => b.slot());
  const given = new Map(
    parts.map((part, i): [Expression, Value] => [
      part,
      { type: "number", expr: slots[i], mayBeNever: true },
    ]),
  );
  const result = b.slot();
  const block = b.block(() =>
    b.set(result, new Scope(model, "overall", { written: { text }, given }).numberOf(whole)),
  );
  requireNoProblems(model, before);
  const interpreter = new Interpreter(b, [block]);
  const action = interpreter.action(block);
  return (values) => {
    for (const [i, { ref }] of slots.entries()) interpreter.memory[ref] = values[i];
    try {
      action();
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      if (parts.length > 0) return Number.NaN;
      throw new Causes().error(graph, b.faults, error, 0);
    }
    return interpreter.memory[result.ref] + 0;
  };
}

/** The value of an expression that reads nothing of a run. Undefined for any other. */
export function constantOf(graph: Graph, text: string, expression: Expression): number | undefined {
  const { plan, idsByLabel } = graph;
  const isOfRun = ({ id }: { id: string }): boolean =>
    plan.script.traits.has(id) ||
    (
      plan.nodes.get(id) ??
      plan.nodes.get(idsByLabel.get(id.toLowerCase()) ?? "") ?? { kind: "parameter" }
    ).kind !== "parameter";
  const looksAtRuns =
    statisticsIn(graph, expression).length + callsOf(expression, ["end", "step"]).length > 0;
  return looksAtRuns || referencesOf(expression).some(isOfRun)
    ? undefined
    : evaluator(graph, text, expression, [])([]);
}
