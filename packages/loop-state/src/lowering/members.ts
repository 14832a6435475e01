// Names, and the keys and columns that reach into tables and families.
import { quote } from "@tickwork/documents";
import type { Application, Expression, Reference, Span } from "../expression/syntax.ts";
import { cellId } from "../graph/cells.ts";
import type { Formula } from "../graph/plan.ts";
import { countAtMost } from "../program/distributions.ts";
import {
  add,
  and,
  atLeast,
  clamp,
  divide,
  equal,
  floor,
  isWhole,
  less,
  max,
  min,
  multiply,
  not,
  select,
  subtract,
} from "../program/operations.ts";
import { type Expr, isConstant } from "../program/program.ts";
import { hasNumberKeys, isPlain } from "../rules/script.ts";
import type { Binding } from "./lowering.ts";
import type { PoolStore } from "./pools.ts";
import type { Scope } from "./scope.ts";
import type { TableStore } from "./tables.ts";
import { type Domain, elementOf, keyOf, keysOf, number, UNKNOWN, type Value } from "./values.ts";

export function bindingOf({ model, context }: Scope, expression: Expression): Binding | undefined {
  if (expression.type !== "reference") return undefined;
  const local = context.locals.get(expression.id);
  return local
    ? { kind: "value", value: local }
    : model.bindingOf(expression.id, context.given !== undefined);
}

/** `g.base` as `g` and `base`, unless something has the whole name. */
function splitColumn(
  scope: Scope,
  reference: Reference,
): [row: Reference, column: string] | undefined {
  const dot = reference.id.lastIndexOf(".");
  if (dot < 0 || bindingOf(scope, reference)) return undefined;
  const column = reference.id.slice(dot + 1);
  const row = {
    ...reference,
    id: reference.id.slice(0, dot),
    end: reference.end - column.length - 1,
  };
  return bindingOf(scope, row) ? [row, column] : undefined;
}

export function refuseUnknown(
  scope: Scope,
  { id, ...span }: Reference,
  others: Iterable<string> = [],
): Value {
  const { model, context } = scope;
  const truthValue =
    /^(true|false)$/i.test(id) && ` Write ${Number(/^t/i.test(id))}: a test is 1 or 0.`;
  const hint =
    truthValue ||
    model.hints.about(id, () => [...context.locals.keys(), ...others, ...model.names.keys()]);
  return scope.refuse(span, `there is no ${quote(id)}.${hint}`, "M_REG_UNKNOWN_REF");
}

export function lowerReference(scope: Scope, reference: Reference): Value {
  const split = splitColumn(scope, reference);
  if (split) return lowerColumn(scope, split[0], split[1], reference);
  const binding = bindingOf(scope, reference);
  const id = quote(reference.id);
  const needsKey = (what: string): Value =>
    scope.refuse(
      reference,
      `${id} is ${what}. Name one of them, as in ${reference.id}[key], or add them up with sum(${reference.id}).`,
    );
  switch (binding?.kind) {
    case "value":
      return !binding.needs || scope.allows(binding.needs, reference) ? binding.value : UNKNOWN;
    case "pool":
      if (binding.store.domain) return needsKey("a family of Pools");
      return scope.allows("state", reference) ? number(binding.store.place()) : UNKNOWN;
    case "register":
      return binding.register.each
        ? needsKey("a family of Registers")
        : readRegister(scope, binding.register, 0, reference);
    case "table":
      return needsKey("a table of rows");
    case "other":
      return scope.refuse(
        reference,
        `${id} is ${binding.what}, which has no value here.`,
        "M_REG_WRONG_KIND",
      );
    case "broken":
      return UNKNOWN;
    default:
      return refuseUnknown(scope, reference);
  }
}

export function readRegister(scope: Scope, register: Formula, member: Expr, at: Span): Value {
  if (!scope.allows("state", at)) return UNKNOWN;
  const { b, registers } = scope.model;
  const value = registers.value(register, member, scope.context.readings ?? new Map());
  const hasValue = b.let(equal(value.expr, value.expr));
  const domain = registers.domains.get(register);
  const key = domain ? ["[", elementOf(domain, member), "]"] : [];
  const shown = [number(member), `The Register "${register.id}`, ...key, '" has no value.'];
  scope.check(not(hasValue), at, shown, { code: "no-value", register: register.id });
  // After a fault the rest of a Register is still worked out, so a row or text must stay a valid index.
  return value.type === "number" ? value : { ...value, expr: select(hasValue, value.expr, 0) };
}

export function lowerColumn(scope: Scope, of: Expression, name: string, at: Span): Value {
  const binding = bindingOf(scope, of);
  if (binding?.kind === "table")
    return scope.refuse(
      at,
      `${quote(scope.textOf(at))} is a whole column. Name a row, as in ${scope.textOf(of)}[key].${name}.`,
    );
  const row = scope.value(of);
  if (row.type === "unknown") return row;
  if (row.type !== "row")
    return scope.refuse(
      at,
      `${quote(scope.textOf(of))} is no row of a table, so it has no ${quote(name)}.`,
    );
  return hasColumn(scope, row.of, name, at) ? readCell(scope, row.of, name, row.expr, at) : UNKNOWN;
}

function hasColumn(scope: Scope, { table }: TableStore, name: string, at: Span): boolean {
  if (table.columns.has(name)) return true;
  const names = [...table.columns.keys()];
  const hint = isPlain(table)
    ? ` It is plain, so write ${table.id}[key].`
    : scope.model.hints.about(name, () => names) ||
      ` It has ${names.slice(0, 10).map(quote).join(", ")}.`;
  scope.refuse(at, `${quote(table.id)} has no column ${quote(name)}.${hint}`, "unknown-name");
  return false;
}

export function readCell(
  scope: Scope,
  store: TableStore,
  name: string,
  row: Expr,
  at: Span,
): Value {
  const { b, frozen } = scope.model;
  const { hasGaps, texts } = store.column(name);
  if (scope.setting === "set" && isConstant(row)) frozen.add(cellId(store.table, row, name));
  const cell = b.let(store.cell(name, row, scope.setting === "set"));
  const key: Value = { type: "row", of: store, expr: row };
  const mayBeEmpty = hasGaps && (texts ? less(cell, 0) : not(equal(cell, cell)));
  scope.require(mayBeEmpty || 0, at, [
    "reads an empty cell, in the row ",
    key,
    ` of ${quote(store.table.id)}.`,
  ]);
  return texts
    ? { type: "text", expr: hasGaps ? max(0, cell) : cell, options: texts }
    : number(cell);
}

/** The place in the set of the key that is written at `key`. */
export function indexIn(scope: Scope, domain: Domain, key: Expression, owner: string): Expr {
  const { b, hints } = scope.model;
  const { table, count } = domain;
  const isWordKey = table !== undefined && !hasNumberKeys(table.table);
  let value: Value;
  if (isWordKey && key.type === "reference" && table.rowOf(key.id) >= 0) {
    if (!bindingOf(scope, key)) return table.rowOf(key.id);
    value = scope.refuse(
      key,
      `${quote(key.id)} is both a key of ${quote(owner)} and a name. For the key, write ${owner}["${key.id}"].`,
    );
  } else if (
    isWordKey &&
    key.type === "reference" &&
    !bindingOf(scope, key) &&
    !splitColumn(scope, key)
  )
    value = refuseUnknown(scope, key, keysOf(domain) as string[]);
  else value = scope.value(key);
  if (value.type === "unknown") return 0;
  if (value.type === "row" && value.of === table) return value.expr;

  const wanted = keyOf(value);
  const sought = b.let(wanted.expr);
  if ((wanted.type === "text") !== isWordKey)
    return scope.refuse(
      key,
      `the keys of ${quote(owner)} are ${isWordKey ? "text" : "numbers"}, and ${quote(scope.textOf(key))} is ${isWordKey ? "a number" : "text"}.`,
    ).expr;
  let [index, isThere]: Expr[] = [0, 0];
  const first = table ? table.firstKey : domain.first;
  if (wanted.type === "text" && table) {
    const found = [...wanted.options].filter((text) => table.rowOf(text) >= 0).length;
    index = b.let(table.rowOfText(sought));
    isThere = found === wanted.options.size ? 1 : found === 0 ? 0 : atLeast(index, 0);
  } else if (first !== undefined) {
    index = b.let(subtract(sought, first));
    isThere = and(atLeast(index, 0), less(index, count), isWhole(index));
  } else if (table) {
    index = isConstant(sought)
      ? Math.max(0, table.rowOf(sought))
      : b.let(max(0, rowAtMost(scope, table, sought)));
    isThere = equal(table.cell(undefined, index), sought);
  }
  if (isThere === 0 && (key.type === "number" || wanted.type === "text")) {
    const text = wanted.type === "text" ? [...wanted.options][0] : undefined;
    const hint = text === undefined ? "" : hints.about(text, () => keysOf(domain) as string[]);
    return scope.refuse(
      key,
      `${quote(owner)} has no key ${quote(text ?? sought)}.${hint}`,
      "unknown-name",
    ).expr;
  }
  const shown = { ...wanted, expr: sought };
  scope.check(
    not(isThere),
    key,
    [`${quote(owner)} has no key `, shown, `, which is what ${quote(scope.textOf(key))} is here.`],
    { code: "no-value" },
  );
  // After a fault the rest of a Register is still worked out, so the index must stay in bounds.
  return b.let(
    scope.context.lenient || wanted.type === "text"
      ? floor(clamp(index, 0, max(0, subtract(count, 1))))
      : index,
  );
}

/** The row with the greatest key that is at most x, or -1. */
function rowAtMost({ model: { b } }: Scope, store: TableStore, x: Expr): Expr {
  if (store.firstKey !== undefined)
    return b.let(clamp(subtract(floor(x), store.firstKey), -1, store.length - 1));
  return b.let(subtract(countAtMost(b, store.column().array, store.length, x), 1));
}

/** `of[key]` */
export function lowerIndex(scope: Scope, whole: Application): Value {
  const [of, key] = whole.operands;
  const binding = bindingOf(scope, of);
  const owner = scope.textOf(of);
  if (binding?.kind === "table") {
    const { store } = binding;
    const row = indexIn(scope, { table: store, count: store.length }, key, owner);
    return isPlain(store.table)
      ? readCell(scope, store, "", row, whole)
      : { type: "row", of: store, expr: row, isLookedUp: true };
  }
  if (binding?.kind === "pool" && binding.store.domain)
    return scope.allows("state", whole)
      ? number(binding.store.place(indexIn(scope, binding.store.domain, key, owner)))
      : UNKNOWN;
  const domain =
    binding?.kind === "register" ? scope.model.registers.domains.get(binding.register) : undefined;
  if (binding?.kind === "register" && domain)
    return readRegister(scope, binding.register, indexIn(scope, domain, key, owner), whole);
  const column = of.type === "reference" ? splitColumn(scope, of) : undefined;
  if (column && bindingOf(scope, column[0])?.kind === "table")
    return scope.refuse(
      whole,
      `the row comes first. Write ${column[0].id}[${scope.textOf(key)}].${column[1]}.`,
    );
  return scope.value(of).type === "unknown"
    ? UNKNOWN
    : scope.refuse(of, `${quote(owner)} is no table or family, so it takes no [key].`);
}

/** A Pool or member that a rule changes or counts. Without `member`, a whole family. */
export function targetOf(
  scope: Scope,
  target: Expression,
): { store: PoolStore; member?: Expr } | undefined {
  const [name, key] = target.type === "apply" && target.name === "[]" ? target.operands : [target];
  const binding = bindingOf(scope, name);
  if (binding?.kind === "pool" && (binding.store.domain || !key)) {
    const { store } = binding;
    return {
      store,
      member: !store.domain ? 0 : key && indexIn(scope, store.domain, key, store.id),
    };
  }
  if (!binding && name.type === "reference") refuseUnknown(scope, name);
  else if (binding?.kind !== "broken")
    scope.refuse(
      target,
      `${quote(scope.textOf(target))} is no Pool. Only Pools hold amounts that change.`,
    );
  return undefined;
}

/** `lookup(levels.xp, x)` and `interpolate(levels.xp, x)` */
export function lowerLookup(scope: Scope, call: Application): Value {
  const { b } = scope.model;
  const [of, at] = call.operands;
  const [owner, name] = (of.type === "reference" && splitColumn(scope, of)) || [of, ""];
  const binding = bindingOf(scope, owner);
  if (binding?.kind === "broken") return UNKNOWN;
  if (!binding && owner.type === "reference") return refuseUnknown(scope, owner);
  if (
    binding?.kind !== "table" ||
    !hasNumberKeys(binding.store.table) ||
    (name === "" && !isPlain(binding.store.table))
  )
    return scope.refuse(
      of,
      `${call.name} needs a column of a table whose keys are numbers, as in ${call.name}(levels.xp, x).`,
    );
  const { store } = binding;
  if (!hasColumn(scope, store, name, of)) return UNKNOWN;
  const x = scope.numberOf(at);
  const found = rowAtMost(scope, store, x);
  const row = b.let(max(0, found));
  if (call.name === "lookup") {
    scope.require(less(found, 0), call, [
      "looks for ",
      number(x),
      `, which is below the first key, ${store.table.keys[0]}.`,
    ]);
    return readCell(scope, store, name, row, call);
  }
  const keyAt = (index: Expr): Expr => b.let(store.cell(undefined, index));
  const next = b.let(min(store.length - 1, add(row, less(keyAt(row), x))));
  const [low, high] = [row, next].map((index) =>
    scope.asNumber(readCell(scope, store, name, index, call), of),
  );
  const share = divide(subtract(x, keyAt(row)), subtract(keyAt(next), keyAt(row)));
  return number(select(equal(row, next), low, add(low, multiply(share, subtract(high, low)))));
}
