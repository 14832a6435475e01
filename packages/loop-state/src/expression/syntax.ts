export type Comparison = "<" | "<=" | ">" | ">=" | "==" | "!=";
export type Operator = "+" | "-" | "*" | "/" | "and" | "or" | Comparison;

/** The least and the most arguments that each function takes. */
export const FUNCTIONS = {
  min: [2, Infinity],
  max: [2, Infinity],
  clamp: [3, 3],
  abs: [1, 1],
  round: [1, 1],
  floor: [1, 1],
  ceil: [1, 1],
  mod: [2, 2],
  pow: [2, 2],
  if: [3, 3],
  step: [0, 0],
} as const;

/** What a metric can call besides. `p90` and its kin stand for `quantile`. */
export const METRIC_FUNCTIONS = {
  mean: [1, 1],
  median: [1, 1],
  quantile: [2, 2],
  min: [1, Infinity],
  max: [1, Infinity],
  chance: [1, 1],
  ever: [1, 1],
  first: [1, 1],
  at: [2, 2],
  end: [0, 0],
} as const;

export type FunctionName = keyof typeof FUNCTIONS | keyof typeof METRIC_FUNCTIONS;

export interface Reference {
  readonly type: "reference";
  readonly id: string;
  /** Offsets of the reference in the expression's text. */
  readonly start: number;
  readonly end: number;
}

export type Expression =
  | Reference
  | { readonly type: "number"; readonly value: number }
  | {
      readonly type: "apply";
      readonly name: Operator | FunctionName | "negate" | "not";
      readonly operands: readonly Expression[];
      /** The offset of a function's name. */
      readonly start?: number;
    };

/** The references of an expression, from left to right. */
export function referencesOf(expression: Expression, found: Reference[] = []): Reference[] {
  if (expression.type === "reference") found.push(expression);
  if (expression.type === "apply")
    for (const each of expression.operands) referencesOf(each, found);
  return found;
}

export function readsStep(expression: Expression): boolean {
  if (expression.type !== "apply") return false;
  return expression.name === "step" || expression.operands.some(readsStep);
}

/** `@id`, or `@{id}` where the id is no plain name. */
export function writeReference(id: string): string {
  return /^[A-Za-z_]\w*$/.test(id) ? `@${id}` : `@{${id.replace(/[\\}]/g, "\\$&")}}`;
}
