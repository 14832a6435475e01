import { didYouMean, quote } from "@tickwork/documents";
import { dependencyOrder, unique } from "../collections.ts";
import { evaluate, type Fault, type Scope, type Value } from "../expression/evaluate.ts";
import { parseExpression } from "../expression/parse.ts";
import { type Expression, referencesOf } from "../expression/syntax.ts";
import type { Formula, Model, Node, Plan } from "./plan.ts";

interface Names {
  readonly model: Model;
  readonly nodes: ReadonlyMap<string, Node>;
}

export function isFault(body: Formula["body"]): body is Fault {
  return "code" in body;
}

export function createFormula(id: string, source: string | Expression, names: Names): Formula {
  const parsed =
    typeof source === "string"
      ? parseExpression(source, names.model === 3 ? "extended" : "plain")
      : { expression: source };
  if ("fault" in parsed) {
    const { code: detail, column, message } = parsed.fault;
    const body: Fault = {
      code: "M_REG_PARSE",
      detail,
      column,
      message: `at column ${column}, ${message}`,
    };
    return { kind: "formula", id, body, uses: [] };
  }
  const named = referencesOf(parsed.expression).map((reference) => names.nodes.get(reference.id));
  const uses = unique(named.filter((node) => node?.kind === "formula"));
  return { kind: "formula", id, body: parsed.expression, uses };
}

/** Puts each Register after those it names, and marks those on a cycle as faulty. */
export function orderRegisters(registers: readonly Formula[]): Formula[] {
  const { order, cyclic } = dependencyOrder(registers, (register) => register.uses);
  for (const register of cyclic) {
    register.body = { code: "M_REG_CYCLE", message: "it depends on itself" };
    register.uses = [];
  }
  return order;
}

/** The formulas and the Registers that they need, each after those it names. */
export function withDependencies(formulas: readonly Formula[]): Formula[] {
  return dependencyOrder(formulas, (formula) => formula.uses).order;
}

/** The fault of naming this id in an expression, if it is one. */
export function referenceFault(id: string, nodes: Names["nodes"]): Fault | undefined {
  const kind = nodes.get(id)?.kind;
  if (kind === "pool" || kind === "parameter" || kind === "formula") return undefined;
  if (kind === undefined) return { code: "M_REG_UNKNOWN_REF", message: `there is no ${quote(id)}` };
  return { code: "M_REG_WRONG_KIND", message: `${quote(id)} is a ${kind}, which has no value` };
}

/** The faults that the formula's text shows without running it, each as a sentence. */
export function writtenFaults(formula: Formula, nodes: Names["nodes"]): Fault[] {
  if (isFault(formula.body)) return [{ ...formula.body, message: `${formula.body.message}.` }];
  return referencesOf(formula.body).flatMap(({ id, start }) => {
    const fault = referenceFault(id, nodes);
    if (!fault) return [];
    const hint = nodes.has(id) ? "" : didYouMean(id, nodes.keys());
    return [{ ...fault, column: start + 1, message: `${fault.message}.${hint}` }];
  });
}

export interface Moment {
  readonly step: number;
  /** By Pool index. */
  readonly values: readonly number[];
  /** By Parameter index. */
  readonly parameters: readonly number[];
}

/** Works out formulas, which must come each after those it names. */
export function evaluateFormulas(
  plan: Plan,
  formulas: readonly Formula[],
  moment: Moment,
): Map<Formula, Value> {
  const results = new Map<Formula, Value>();
  const scope: Scope = {
    step: moment.step,
    read(id) {
      const node = plan.nodes.get(id);
      if (node?.kind === "pool") return moment.values[node.index];
      if (node?.kind === "parameter") return moment.parameters[node.index];
      const value = node?.kind === "formula" ? results.get(node) : undefined;
      if (typeof value === "number") return value;
      const message = `the Register ${quote(id)} has no value`;
      return referenceFault(id, plan.nodes) ?? { code: "M_REG_DEPENDS_ON_INVALID", message };
    },
  };
  for (const formula of formulas) {
    const value = isFault(formula.body) ? formula.body : evaluate(formula.body, scope);
    // Adding 0 turns -0 into 0.
    results.set(formula, typeof value === "number" ? value + 0 : value);
  }
  return results;
}
