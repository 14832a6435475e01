import { quote } from "@tickwork/documents";
import { isTable } from "../collections.ts";

export type Value =
  null | boolean | number | string | readonly Value[] | { readonly [key: string]: Value };

/** Thrown for a fault of an expression. It is no Error, since a stack trace would cost a turn's time. */
export class ExpressionFault {
  readonly reason: string;

  constructor(reason: string) {
    this.reason = reason;
  }
}

export function isTrue(value: Value): boolean {
  if (typeof value !== "object" || value === null) return Boolean(value);
  return (Array.isArray(value) ? value : Object.keys(value)).length > 0;
}

function equal(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (typeof a === "boolean" && typeof b === "number") return Number(a) === b;
  if (typeof a === "number" && typeof b === "boolean") return a === Number(b);
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((each, i) => equal(each, b[i]));
  if (!isTable(a) || !isTable(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && equal(member(a, key), member(b, key)))
  );
}

/** An entry of a list or map, or null. */
export function member(container: Value, key: Value): Value {
  if (Array.isArray(container))
    return Number.isInteger(key) ? (container.at(key as number) ?? null) : null;
  if (!isTable(container) || typeof key === "object") return null;
  return Object.hasOwn(container, `${key}`) ? (container[`${key}`] as Value) : null;
}

export function numeric(value: Value): number {
  if (typeof value === "number") return value;
  throw new ExpressionFault(`it needs a number where it has ${quote(value)}`);
}

function contains(container: Value, sought: Value): boolean {
  if (Array.isArray(container)) return container.some((each) => equal(each, sought));
  if (isTable(container)) return typeof sought === "string" && Object.hasOwn(container, sought);
  if (typeof container === "string" && typeof sought === "string")
    return container.includes(sought);
  throw new ExpressionFault(`it cannot look for ${quote(sought)} in ${quote(container)}`);
}

function ordered(a: Value, b: Value): boolean {
  if (a === null || b === null) return false;
  if (typeof a === typeof b && (typeof a === "number" || typeof a === "string")) return true;
  throw new ExpressionFault(`it cannot order ${quote(a)} and ${quote(b)}`);
}

export const COMPARISONS = {
  "==": equal,
  "!=": (a, b) => !equal(a, b),
  "<": (a, b) => ordered(a, b) && (a as number) < (b as number),
  "<=": (a, b) => ordered(a, b) && (a as number) <= (b as number),
  ">": (a, b) => ordered(a, b) && (a as number) > (b as number),
  ">=": (a, b) => ordered(a, b) && (a as number) >= (b as number),
  in: (a, b) => a !== null && b !== null && contains(b, a),
  "not in": (a, b) => a !== null && b !== null && !contains(b, a),
} satisfies Record<string, (a: Value, b: Value) => boolean>;

export const ARITHMETIC = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => {
    if (b === 0) throw new ExpressionFault("it divides by zero");
    return a / b;
  },
} satisfies Record<string, (a: number, b: number) => number>;
