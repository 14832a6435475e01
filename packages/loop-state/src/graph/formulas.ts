import { dependencyOrder, unique } from "../collections.ts";
import { parseExpression } from "../expression/parse.ts";
import { type Expression, referencesOf, type Written } from "../expression/syntax.ts";
import type { Dialect, Formula, Node, NoValue } from "./plan.ts";

export interface Names {
  readonly dialect: Dialect;
  readonly nodes: ReadonlyMap<string, Node>;
}

export function isFault(body: Formula["body"]): body is NoValue {
  return "code" in body;
}

/** The Registers that the expressions name. */
export function registersIn(bodies: readonly Expression[], nodes: Names["nodes"]): Formula[] {
  const named = bodies
    .flatMap(referencesOf)
    .map(({ id }) => nodes.get(id) ?? nodes.get(id.slice(0, id.lastIndexOf("."))));
  return unique(named.filter((node) => node?.kind === "formula"));
}

export function createFormula(id: string, written: Written, names: Names): Formula {
  const parsed = parseExpression(written.text, names.dialect === 3 ? "full" : "plain");
  if ("value" in parsed)
    return {
      kind: "formula",
      id,
      ...written,
      body: parsed.value,
      uses: registersIn([parsed.value], names.nodes),
    };
  const { code: detail, column, message } = parsed.fault;
  return {
    kind: "formula",
    id,
    ...written,
    body: { code: "M_REG_PARSE", detail, column, message },
    uses: [],
  };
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
