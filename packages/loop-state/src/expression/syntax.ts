import type { Path } from "@tickwork/documents";
import { atLeast, atMost, equal, greater, less, not } from "../program/operations.ts";
import type { Expr } from "../program/program.ts";

export type Comparison = "<" | "<=" | ">" | ">=" | "==" | "!=";

const COMPARISONS: Record<Comparison, (a: Expr, b: Expr) => Expr> = {
  "<": less,
  "<=": atMost,
  ">": greater,
  ">=": atLeast,
  "==": equal,
  "!=": (a, b) => not(equal(a, b)),
};

export const isComparison = (name: string): name is Comparison => Object.hasOwn(COMPARISONS, name);
export const comparison = (name: Comparison, a: Expr, b: Expr): Expr => COMPARISONS[name](a, b);
export const compare = (name: Comparison, a: number, b: number): boolean =>
  comparison(name, a, b) === 1;

type Counts = Readonly<Record<string, readonly [least: number, most: number]>>;

/** Functions of luck, with the arguments that each takes. Only rules and traits may call them. */
export const DRAWS: Counts = {
  roll: [1, 1],
  between: [2, 2],
  pick: [1, 1],
  binomial: [2, 2],
  poisson: [1, 1],
  uniform: [2, 2],
  normal: [2, 2],
  lognormal: [2, 2],
};

/** Each takes `e for x in SET`, or a whole family or plain table. */
export const AGGREGATES: readonly string[] = [
  "sum",
  "product",
  "min",
  "max",
  "count",
  "any",
  "all",
  "lowest",
  "highest",
  "pick",
];

/** What has happened so far in the run. */
export const TOTALS: readonly string[] = ["gained", "spent", "times"];

const ofOne = (names: readonly string[]): Counts =>
  Object.fromEntries(names.map((name) => [name, [1, 1]]));

export const FUNCTIONS: Counts = {
  ...ofOne([
    ...AGGREGATES,
    ...TOTALS,
    "abs",
    "round",
    "floor",
    "ceil",
    "sqrt",
    "exp",
    "ln",
    "log10",
  ]),
  ...DRAWS,
  min: [1, Infinity],
  max: [1, Infinity],
  clamp: [3, 3],
  mod: [2, 2],
  pow: [2, 2],
  log: [2, 2],
  lookup: [2, 2],
  interpolate: [2, 2],
  if: [3, 3],
  step: [0, 0],
};

/** What a metric can call besides. `p90` and its kin stand for `quantile`. */
export const METRIC_FUNCTIONS: Counts = {
  ...ofOne(["mean", "median", "chance", "ever", "first"]),
  quantile: [2, 2],
  at: [2, 2],
  end: [0, 0],
};

/** Offsets in the text that was parsed. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A name. Unless it was written with `@{}`, its dots may also reach for a column, as in `g.base`. */
export interface Reference extends Span {
  readonly type: "reference";
  readonly id: string;
}

/**
 * A function or an operator. Besides the written ones there are:
 *
 * - `negate`
 * - `[]`, of a table or family and a key
 * - `.`, of a row, with the column as `word`
 * - `..`, of a set's two ends
 * - `for`, of a set, a value and perhaps a test, with the element's name as `word`
 * - `where`, of a value and a test, as in `mean(x if c)`
 */
export interface Application extends Span {
  readonly type: "apply";
  readonly name: string;
  readonly operands: readonly Expression[];
  readonly word?: string;
}

export type Expression =
  | Reference
  | Application
  | (Span & { readonly type: "number"; readonly value: number })
  | (Span & { readonly type: "text"; readonly value: string });

/** Text that a user wrote, and where. */
export interface Written {
  readonly text: string;
  readonly path?: Path;
  readonly isInKey?: boolean;
}

/** `name in SET` */
export interface Each extends Written, Span {
  readonly name: string;
  readonly set: Expression;
}

/** The expression and all its parts, from left to right, each before its own parts. */
export function partsOf(expression: Expression, found: Expression[] = []): Expression[] {
  found.push(expression);
  if (expression.type === "apply") for (const each of expression.operands) partsOf(each, found);
  return found;
}

export function referencesOf(expression: Expression): Reference[] {
  return partsOf(expression).filter((part) => part.type === "reference");
}

export function callsOf(expression: Expression, names: readonly string[]): Application[] {
  return partsOf(expression).filter(
    (part): part is Application => part.type === "apply" && names.includes(part.name),
  );
}

/** The name that a reference or `name[key]` starts with. */
export function baseOf(expression: Expression): Reference | undefined {
  if (expression.type === "apply" && expression.name === "[]")
    return baseOf(expression.operands[0]);
  return expression.type === "reference" ? expression : undefined;
}

export function isIdentifier(text: string): boolean {
  return /^[\p{L}_][\p{L}\p{M}\p{N}_]*$/u.test(text);
}

/** `@id`, or `@{id}` where the id is no plain name. */
export function writeReference(id: string): string {
  return /^[A-Za-z_]\w*$/.test(id) ? `@${id}` : `@{${id.replace(/[\\}]/g, "\\$&")}}`;
}

/** A name as an expression spells it, without `@` where that can go. */
export function writeName(id: string): string {
  return id.split(".").every(isIdentifier) && !/^(and|or|not)$/.test(id) ? id : writeReference(id);
}
