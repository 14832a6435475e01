import type { Comparison, Expression } from "../../expression/syntax.ts";
import { ceil, floor, mod, pow } from "./arithmetic.ts";

/** Why an expression has no value. */
export interface Fault {
  readonly code: `M_REG_${string}`;
  /** The finer cause of a parse or arithmetic fault. */
  readonly detail?: string;
  readonly column?: number;
  readonly message: string;
}

export type Value = number | Fault;

export interface Scope {
  readonly step: number;
  read(id: string): Value;
}

const DIVIDED_BY_ZERO: Fault = {
  code: "M_REG_EVAL",
  detail: "EVAL_DIV_ZERO",
  message: "it divides by zero",
};
const NOT_FINITE: Fault = {
  code: "M_REG_EVAL",
  detail: "EVAL_NOT_FINITE",
  message: "a result is too large, or a power is not a whole number from 0",
};

/** The expression's value, or the first fault met from left to right. */
function evaluate(expression: Expression, scope: Scope): Value {
  if (expression.type === "number") return expression.value;
  if (expression.type === "reference") return scope.read(expression.id);
  const { name, operands } = expression;
  if (name === "step") return scope.step;
  if (name === "if") {
    const condition = evaluate(operands[0], scope);
    if (typeof condition !== "number") return condition;
    return evaluate(operands[condition !== 0 ? 1 : 2], scope);
  }
  if (name === "and" || name === "or") {
    const left = evaluate(operands[0], scope);
    if (typeof left !== "number") return left;
    if ((left !== 0) === (name === "or")) return Number(name === "or");
  }
  const values: number[] = [];
  for (const operand of operands) {
    const value = evaluate(operand, scope);
    if (typeof value !== "number") return value;
    values.push(value);
  }
  if ((name === "/" || name === "mod") && values[1] === 0) return DIVIDED_BY_ZERO;
  if (
    name === "pow" &&
    Number.isFinite(values[1]) &&
    (values[1] < 0 || !Number.isInteger(values[1]))
  )
    throw new BeyondTheOracle();
  const result = Number(OPERATIONS[name](...values));
  return Number.isFinite(result) ? result : NOT_FINITE;
}

export const COMPARISONS: Record<Comparison, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

const OPERATIONS: Record<string, (...values: number[]) => number | boolean> = {
  ...COMPARISONS,
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  negate: (x) => -x,
  and: (a, b) => a !== 0 && b !== 0,
  or: (a, b) => a !== 0 || b !== 0,
  not: (x) => x === 0,
  min: Math.min,
  max: Math.max,
  abs: Math.abs,
  clamp: (x, low, high) => Math.min(Math.max(x, low), high),
  round: (x) => Math.floor(x + 0.5),
  floor,
  ceil,
  mod,
  pow,
};

/** A power that is not whole, which the oracle has no way to work out to the bit. */
export class BeyondTheOracle extends Error {}

/** Works out formulas and the Registers that they need, on the values of one moment. */
export function evaluateFormulas(plan, formulas, { step, values, parameters }) {
  const results = new Map();
  const read = (id) => {
    const node = plan.nodes.get(id);
    if (node?.kind === "pool") return values[node.index];
    if (node?.kind === "parameter") return parameters[node.index];
    return node?.kind === "formula" ? valueOfFormula(node) : { code: "M_REG_UNKNOWN_REF" };
  };
  const valueOfFormula = (formula) => {
    if (!results.has(formula)) {
      const value = "code" in formula.body ? formula.body : evaluate(formula.body, { step, read });
      results.set(formula, typeof value === "number" ? value + 0 : value);
    }
    return results.get(formula);
  };
  return formulas.map(valueOfFormula);
}
