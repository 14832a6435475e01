import type { Expression } from "../expression/syntax.ts";
import { isFault } from "../graph/formulas.ts";
import type { Formula } from "../graph/plan.ts";
import { type Code, show } from "./code.ts";
import type { Layout } from "./layout.ts";

/** Works the formula on the Pools' present levels. */
export function emitFormula(code: Code, layout: Layout, formula: Formula): void {
  const target = layout.formula(formula);
  code.line(`${target} = NaN;`);
  if (isFault(formula.body)) return;
  const { body } = formula;
  const exit = code.name();

  // Adding, subtracting and multiplying keep a result that is not finite so, which lets one check
  // at the end of a chain stand for all. Any other operation could hide it.
  const checked = (expression: Expression): string => {
    const { text, suspect } = emit(expression);
    if (suspect) code.line(`if (${text} - ${text} !== 0) break ${exit};`);
    return text;
  };

  const emit = (expression: Expression): { text: string; suspect: boolean } => {
    if (expression.type === "number") return { text: show(expression.value), suspect: false };
    if (expression.type === "reference") {
      const node = layout.plan.nodes.get(expression.id);
      if (node?.kind === "pool") return { text: layout.level(node), suspect: false };
      if (node?.kind === "parameter") return { text: layout.parameter(node), suspect: false };
      return { text: node?.kind === "formula" ? layout.formula(node) : "NaN", suspect: true };
    }
    const { name, operands } = expression;
    if (name === "if") {
      const result = code.variable(0);
      const assign = (branch: Expression) => (): void =>
        code.line(`${result} = ${checked(branch)};`);
      code.when(`${checked(operands[0])} !== 0`, assign(operands[1]), assign(operands[2]));
      return { text: result, suspect: false };
    }
    if (name === "+" || name === "-" || name === "*") {
      return {
        text: code.constant(operands.map((operand) => emit(operand).text).join(` ${name} `)),
        suspect: true,
      };
    }
    const text = code.constant(OPERATIONS[name](...operands.map(checked)));
    return { text, suspect: name === "/" || name === "mod" || name === "pow" };
  };

  code.line(`${exit}: ${code.block(() => code.line(`${target} = ${checked(body)};`))}`);
}

type Write = (...operands: string[]) => string;

const test =
  (operator: string): Write =>
  (a, b) =>
    `${a} ${operator} ${b} ? 1 : 0`;
const call =
  (name: string): Write =>
  (...operands) =>
    `${name}(${operands.join(", ")})`;

const OPERATIONS: Record<string, Write> = {
  "/": (a, b) => `${a} / ${b}`,
  "<": test("<"),
  "<=": test("<="),
  ">": test(">"),
  ">=": test(">="),
  "==": test("==="),
  "!=": test("!=="),
  negate: (x) => `0 - ${x}`,
  and: (a, b) => `${a} !== 0 && ${b} !== 0 ? 1 : 0`,
  or: (a, b) => `${a} !== 0 || ${b} !== 0 ? 1 : 0`,
  not: (x) => `${x} === 0 ? 1 : 0`,
  step: () => "step",
  min: call("Math.min"),
  max: call("Math.max"),
  abs: call("Math.abs"),
  clamp: (x, low, high) => `Math.min(Math.max(${x}, ${low}), ${high})`,
  round: (x) => `Math.floor(${x} + 0.5)`,
  floor: call("floor"),
  ceil: call("ceil"),
  mod: (a, b) => `${a} - ${b} * Math.floor(${a} / ${b})`,
  pow: call("pow"),
};

/** The test that a formula has a value other than 0. */
export function isTrue(name: string): string {
  return `(${name} > 0 || ${name} < 0)`;
}
