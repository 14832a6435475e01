// What an expression can be: a number, text, or a row of a table.
import { add } from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import { hasNumberKeys, type Key } from "../rules/script.ts";
import type { Names } from "./events.ts";
import type { TableStore, Texts } from "./tables.ts";

export type Value = { readonly expr: Expr } & (
  | {
      readonly type: "number" /** It is a step that may never come, which is Infinity. */;
      readonly mayBeNever?: boolean;
    }
  | { readonly type: "text"; readonly options: ReadonlySet<string> }
  /** `expr` counts rows from 0. A row that was looked up by its key is of use only for its columns. */
  | { readonly type: "row"; readonly of: TableStore; readonly isLookedUp?: boolean }
  /** A problem has been reported, and nothing more need be said. */
  | { readonly type: "unknown" }
);

export const UNKNOWN: Value = { type: "unknown", expr: 0 };

export const number = (expr: Expr): Value => ({ type: "number", expr });

/** A row's key, or any other value as it is. */
export function keyOf(value: Value): Value {
  if (value.type !== "row") return value;
  const { of, expr } = value;
  if (of.firstKey !== undefined) return number(add(expr, of.firstKey));
  const key = of.cell(undefined, expr);
  return hasNumberKeys(of.table)
    ? number(key)
    : { type: "text", expr: key, options: of.column().texts ?? new Set() };
}

export function namesOf(value: Value, texts: Texts): Names {
  return value.type === "row"
    ? value.of.table.keys
    : value.type === "text"
      ? texts.list
      : undefined;
}

/** A table's rows, or the whole numbers from `first`. */
export type Domain = { readonly count: Expr } & (
  | { readonly table: TableStore }
  | { readonly table?: undefined; readonly first: Expr }
);

export function elementOf(domain: Domain, index: Expr): Value {
  return domain.table
    ? { type: "row", of: domain.table, expr: index }
    : number(add(domain.first, index));
}

/** For a set that is known at load. */
export function keysOf(domain: Domain): readonly Key[] {
  if (domain.table) return domain.table.table.keys;
  return Array.from(
    { length: domain.count as number },
    (_, index) => (domain.first as number) + index,
  );
}
