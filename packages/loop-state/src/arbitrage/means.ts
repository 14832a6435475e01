// The mean of an amount, where that is the same whenever a recipe is used.
import { quote } from "@tickwork/documents";
import {
  callsOf,
  DRAWS,
  type Expression,
  referencesOf,
  TOTALS,
  type Written,
} from "../expression/syntax.ts";
import { isFault } from "../graph/formulas.ts";
import type { Formula, Plan } from "../graph/plan.ts";
import type { Scope } from "../lowering/scope.ts";
import { exp } from "../program/maths.ts";
import { add, divide, multiply, negate, subtract, truth } from "../program/operations.ts";
import type { Expr } from "../program/program.ts";

/** Thrown for a recipe that has no fixed amounts. `why` goes on from its name. */
export class Unfixed {
  readonly why: string;

  constructor(why: string) {
    this.why = why;
  }
}

export const draws = (body: Expression): boolean => callsOf(body, Object.keys(DRAWS)).length > 0;

/** The expression, and those of all the Registers that it leads to. */
function bodiesBehind({ nodes }: Plan, body: Expression): Expression[] {
  const bodies = new Set([body]);
  for (const each of bodies)
    for (const { id } of referencesOf(each)) {
      const node = nodes.get(id) as Formula | undefined;
      if (node?.kind === "formula" && !isFault(node.body)) bodies.add(node.body);
    }
  return [...bodies];
}

/** Something that the expression reads and that differs between runs or steps, if there is any. */
export function changingIn(plan: Plan, body: Expression): string | undefined {
  const bodies = bodiesBehind(plan, body);
  const name = bodies.flatMap(referencesOf).find(({ id }) => {
    const kind = plan.nodes.get(id)?.kind;
    return kind === "pool" || kind === "family" || plan.script.traits.has(id.split(".")[0]);
  });
  const [call] = bodies.flatMap((each) => callsOf(each, ["step", ...TOTALS]));
  return name?.id ?? (call && `${call.name}()`);
}

/** Throws unless the expression follows from Parameters and tables alone. */
export function requireFixed({ model }: Scope, { text }: Written, body: Expression): void {
  const changing = changingIn(model.plan, body);
  if (changing) throw new Unfixed(`${quote(text)} depends on ${changing}.`);
  if (draws(body)) throw new Unfixed(`${quote(text)} draws in a way whose mean is not worked out.`);
}

const halfway = ([low, high]: Expr[]): Expr => divide(add(low, high), 2);

/** Every draw is independent, so sums and products of them have the sums and products of their means. */
const LINEAR = new Map<string, (means: Expr[]) => Expr>([
  ["+", ([x, y]) => add(x, y)],
  ["-", ([x, y]) => subtract(x, y)],
  ["*", ([x, y]) => multiply(x, y)],
  ["negate", ([x]) => negate(x)],
  ["roll", ([p]) => p],
  ["between", halfway],
  ["uniform", halfway],
  ["binomial", ([n, p]) => multiply(n, p)],
  ["poisson", ([mean]) => mean],
  ["normal", ([mean]) => mean],
]);

export function meanOf(scope: Scope, written: Written, body: Expression): Expr {
  const { b } = scope.model;
  const mean = (part: Expression): Expr => b.let(meanOf(scope, written, part));
  if (body.type === "apply" && draws(body)) {
    const { name, operands } = body;
    const [first, second, third] = operands;
    const linear = LINEAR.get(name);
    if (linear) return linear(operands.map(mean));
    if (name === "/" && !draws(second)) return divide(mean(first), mean(second));
    if (name === "lognormal" && !operands.some(draws))
      return exp(b, b.let(add(mean(first), divide(multiply(mean(second), mean(second)), 2))));
    if (name === "if") {
      const chance = chanceOf(scope, written, first);
      return add(multiply(chance, mean(second)), multiply(subtract(1, chance), mean(third)));
    }
  }
  requireFixed(scope, written, body);
  return scope.at(written, [body]).numberOf(body);
}

/** The chance that a test holds. */
export function chanceOf(scope: Scope, written: Written, test: Expression): Expr {
  const { b } = scope.model;
  if (test.type === "apply" && test.name === "roll") return b.let(meanOf(scope, written, test));
  requireFixed(scope, written, test);
  return b.let(truth(meanOf(scope, written, test)));
}
