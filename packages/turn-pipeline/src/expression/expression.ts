import { type Path, quote } from "@tickwork/documents";
import { type Scope, warn } from "../turn/turn.ts";
import { compile, type Evaluator, type Use } from "./compile.ts";
import { parse, type Syntax } from "./parse.ts";
import { ExpressionFault, isTrue, type Value } from "./values.ts";

export interface Expression {
  readonly text: string;
  readonly at: Path;
  /** Absent for text that does not parse, and then `fault` says why. */
  readonly syntax: Syntax | undefined;
  readonly fault: string | undefined;
  readonly evaluate: Evaluator;
}

/** It holds when every part that is given holds. */
export interface Condition {
  readonly when?: Expression | undefined;
  readonly when_all: readonly Expression[];
  readonly when_any: readonly Expression[];
}

export function expressionOf(text: string, at: Path, use?: Use): Expression {
  try {
    const syntax = parse(text);
    return { text, at, syntax, fault: undefined, evaluate: compile(syntax, use) };
  } catch (error) {
    if (!(error instanceof ExpressionFault)) throw error;
    return { text, at, syntax: undefined, fault: error.reason, evaluate: () => false };
  }
}

/** The expression's value, or undefined, with a warning, if it has a fault. */
export function evaluate(scope: Scope, expression: Expression): Value | undefined {
  try {
    return expression.evaluate(scope);
  } catch (error) {
    if (!(error instanceof ExpressionFault)) throw error;
    const message = `${quote(expression.text)} has no value: ${error.reason}.`;
    warn(scope, "bad_expression", message, expression.at);
    return undefined;
  }
}

export function passes(scope: Scope, expression: Expression): boolean {
  return isTrue(evaluate(scope, expression) ?? false);
}

export function holds(scope: Scope, { when, when_all, when_any }: Condition): boolean {
  if (when && !passes(scope, when)) return false;
  for (const each of when_all) if (!passes(scope, each)) return false;
  for (const each of when_any) if (passes(scope, each)) return true;
  return when_any.length === 0;
}

export function isGiven({ when, when_all, when_any }: Condition): boolean {
  return when !== undefined || when_all.length > 0 || when_any.length > 0;
}

export function partsOf({ when, when_all, when_any }: Condition): Expression[] {
  return [...(when ? [when] : []), ...when_all, ...when_any];
}

/** The tree and all that is under it, parents first. */
export function* descend(syntax: Syntax | undefined): Iterable<Syntax> {
  if (!syntax) return;
  yield syntax;
  for (const part of syntax.parts) yield* descend(part);
}
