// Sets, and the functions that go through one: sum, any, lowest, pick and their kin.
import { quote } from "@tickwork/documents";
import {
  type Application,
  callsOf,
  DRAWS,
  type Expression,
  partsOf,
  type Reference,
  referencesOf,
  type Span,
  TOTALS,
} from "../expression/syntax.ts";
import { grouped, LIMITS } from "../limits.ts";
import type { Variable } from "../program/builder.ts";
import { dice, pick, type Source } from "../program/distributions.ts";
import { tolerantCeil, tolerantFloor } from "../program/maths.ts";
import {
  add,
  clamp,
  greater,
  isFiniteNumber,
  less,
  max,
  min,
  multiply,
  not,
  or,
  select,
  subtract,
  truth,
} from "../program/operations.ts";
import { type Expr, isConstant, load } from "../program/program.ts";
import { hasNumberKeys, isPlain } from "../rules/script.ts";
import { bindingOf, readCell, readRegister, refuseUnknown } from "./members.ts";
import type { Scope } from "./scope.ts";
import { type Domain, elementOf, keyOf, number, UNKNOWN, type Value } from "./values.ts";

export function domainOf(scope: Scope, set: Expression): Domain | undefined {
  const { b } = scope.model;
  if (set.type === "apply" && set.name === "..") {
    const [low, high] = set.operands.map((end) => scope.numberOf(end));
    const first = tolerantCeil(b, low);
    const count = b.let(add(subtract(tolerantFloor(b, high), first), 1));
    const why = [
      "has ",
      number(count),
      ` elements, over the limit of ${grouped(LIMITS.elements)}.`,
    ];
    if (isConstant(count) && count > LIMITS.elements)
      return void scope.refuse(
        set,
        `this has over ${grouped(LIMITS.elements)} elements.`,
        "too-large",
      );
    scope.require(greater(count, LIMITS.elements), set, why, "too-large");
    return { first, count: b.let(clamp(count, 0, LIMITS.elements)) };
  }
  const binding = bindingOf(scope, set);
  if (binding?.kind === "table") return { table: binding.store, count: binding.store.length };
  if (!binding && set.type === "reference") refuseUnknown(scope, set);
  else if (binding?.kind !== "broken")
    scope.refuse(
      set,
      `${quote(scope.textOf(set))} is no set. Write the name of a table, or whole numbers as in 1..5.`,
    );
  return undefined;
}

/** The places in a set that are worth looking at. */
interface Rows {
  readonly count: Expr;
  at(pass: Expr): Expr;
}

/** The elements of a set that pass a test, each with a number. */
export interface Series {
  readonly domain: Domain;
  readonly rows: Rows;
  /** If the element at this place passes, calls `write` with a way to work out its number. */
  visit(index: Expr, write: (value: () => Expr) => void): void;
  /** It reads nothing that changes during a run. */
  readonly isFixed?: boolean;
}

const allRows = ({ count }: Domain): Rows => ({ count, at: (pass) => pass });

export function seriesOf(
  scope: Scope,
  domain: Domain,
  enter: (element: Value) => Scope,
  numberOf: (inner: Scope) => Expr,
  test?: (inner: Scope) => Expr,
): Series {
  const { model } = scope;
  const visit: Series["visit"] = (index, write) => {
    const inner = enter(elementOf(domain, index));
    model.b.when(test ? model.opaque(test(inner)) : 1, () => write(() => numberOf(inner)));
  };
  return { domain, rows: allRows(domain), visit };
}

function eachIn(
  { model }: Scope,
  { rows, visit }: Series,
  write: (index: Expr, value: () => Expr) => void,
  goesOn?: Variable,
): void {
  const pass = (at: Expr): void => {
    const index = model.b.let(rows.at(at));
    visit(index, (value) => write(index, value));
  };
  model.b.loop(model.opaque(rows.count), pass, goesOn);
}

/** `e for x in SET if c`, or a whole family or plain table. */
function seriesIn(scope: Scope, call: Application): Series | undefined {
  const [given] = call.operands;
  if (given.type !== "apply" || given.name !== "for") return wholeSeries(scope, call);
  const [set, value, test] = given.operands;
  const name = given.word as string;
  const domain = domainOf(scope, set);
  if (!domain) return undefined;
  if (usesKeysAsValues(domain, call, given)) {
    const table = scope.textOf(set);
    return void scope.refuse(
      call,
      `${quote(name)} is each key of ${quote(table)}, not its number. Write ${table}[${name}], or ${call.name}(${table}).`,
    );
  }
  const enter = (element: Value): Scope =>
    scope.with({ name, start: given.start, end: given.end }, element);
  const rows = test && rowsWithText(scope, domain, name, test);
  // Those rows need no more testing, unless the test says more. A check still reads it.
  const isDecided =
    rows && test.type === "apply" && test.name === "==" && scope.model.options.purpose !== "check";
  const series = seriesOf(
    scope,
    domain,
    enter,
    (inner) => inner.numberOf(value),
    test && !isDecided ? (inner) => inner.test(test) : undefined,
  );
  const isOwn = ({ id }: Reference): boolean => id === name || id.startsWith(`${name}.`);
  const isFixed =
    callsOf(given, ["step", ...Object.keys(DRAWS), ...TOTALS]).length === 0 &&
    referencesOf(given).every((each) => isOwn(each) || scope.model.isFixed(each.id));
  return { ...series, rows: rows ?? series.rows, isFixed };
}

function usesKeysAsValues(
  { table }: Domain,
  { name }: Application,
  { word, operands: [, value, test] }: Application,
): boolean {
  if (!table || !isPlain(table.table) || !hasNumberKeys(table.table)) return false;
  const names = (part: Expression): boolean => referencesOf(part).some(({ id }) => id === word);
  if (["min", "max", "pick"].includes(name))
    return !test && value.type === "reference" && names(value);
  const isKey = partsOf(value).some(
    (part) =>
      part.type === "apply" && ["[]", "lookup", "interpolate"].includes(part.name) && names(part),
  );
  return ["sum", "product"].includes(name) && names(value) && !isKey;
}

/** For a test such as `c.rarity == rarity`, only the rows that can pass it, so that it costs no scan. */
function rowsWithText(
  scope: Scope,
  { table }: Domain,
  name: string,
  test: Expression,
): Rows | undefined {
  if (!table || test.type !== "apply") return undefined;
  if (test.name === "and") return rowsWithText(scope, { table, count: 0 }, name, test.operands[0]);
  const [left, right] = test.name === "==" ? test.operands : [];
  const column =
    left?.type === "reference" && left.id.startsWith(`${name}.`)
      ? left.id.slice(name.length + 1)
      : "";
  if (
    !table.table.columns.has(column) ||
    !table.column(column).texts ||
    table.column(column).hasGaps
  )
    return undefined;
  const isAtHand =
    right.type === "text" || (right.type === "reference" && scope.context.locals.has(right.id));
  const sought = isAtHand ? keyOf(scope.value(right)) : UNKNOWN;
  if (sought.type !== "text") return undefined;
  const { b } = scope.model;
  const { rows, starts } = table.sortedBy(column);
  const start = b.let(load(starts, sought.expr));
  const count = b.let(min(table.length, subtract(load(starts, add(sought.expr, 1)), start)));
  return { count, at: (pass) => load(rows, add(start, pass)) };
}

function wholeSeries(scope: Scope, call: Application): Series | undefined {
  const [given] = call.operands;
  const binding = bindingOf(scope, given);
  const over = (domain: Domain, read: (index: Expr) => Expr): Series => ({
    domain,
    rows: allRows(domain),
    visit: (index, write) => write(() => read(index)),
  });
  if (binding?.kind === "pool" && binding.store.domain)
    return scope.allows("state", given)
      ? over(binding.store.domain, binding.store.place)
      : undefined;
  const domain =
    binding?.kind === "register" ? scope.model.registers.domains.get(binding.register) : undefined;
  if (binding?.kind === "register" && domain)
    return over(domain, (index) =>
      scope.asNumber(readRegister(scope, binding.register, index, given), given),
    );
  const dot = given.type === "reference" && !binding ? given.id.lastIndexOf(".") : -1;
  const column = dot < 0 ? "" : scope.textOf(given).slice(dot + 1);
  const owner =
    given.type === "reference" && dot >= 0
      ? bindingOf(scope, { ...given, id: given.id.slice(0, dot) })
      : binding;
  if (owner?.kind === "table" && owner.store.table.columns.has(column)) {
    const { store } = owner;
    return over({ table: store, count: store.length }, (row) =>
      scope.asNumber(readCell(scope, store, column, row, given), given),
    );
  }
  if (!owner && given.type === "reference") refuseUnknown(scope, given);
  else if (owner?.kind !== "broken") {
    const others = call.name === "min" || call.name === "max" ? "two or more numbers, " : "";
    scope.refuse(
      call,
      `${call.name} needs ${others}a family, a column, or a list such as ${call.name}(g.base for g in generators).`,
    );
  }
  return undefined;
}

/** The place of the first element with the lowest or highest number, or -1 if there is none. */
export function best(
  scope: Scope,
  series: Series,
  isLowest: boolean,
): { index: Expr; score: Expr } {
  const { b } = scope.model;
  const [chosen, record] = [b.variable(-1), b.variable(0)];
  eachIn(scope, series, (index, value) => {
    const score = b.let(value());
    b.when(or(less(chosen.value, 0), (isLowest ? less : greater)(score, record.value)), () => {
      chosen.set(index);
      record.set(score);
    });
  });
  return { index: b.let(chosen.value), score: b.let(record.value) };
}

/** The place of an element drawn by weight, or -1 if none has one. */
export function drawByWeight(scope: Scope, series: Series, source: Source, at: Span): Expr {
  const { model } = scope;
  const { b } = model;
  const { domain, rows, visit } = series;
  const chosen = b.variable(-1);
  if (weighsOneEach(scope, series)) {
    b.when(greater(rows.count, 0), () => chosen.set(rows.at(dice(b, source, 1, rows.count))));
    return b.let(chosen.value);
  }
  const isKept = series.isFixed && isConstant(rows.count) && model.options.purpose === "run";
  const totals = b.array(
    Math.max(1, isConstant(domain.count) ? domain.count : LIMITS.elements),
    !isKept,
  );
  const fill = (): void => {
    const total = b.variable(0);
    b.set(load(totals, 0), 0);
    b.loop(model.opaque(rows.count), (pass) => {
      const index = b.let(rows.at(pass));
      visit(index, (value) => {
        const weight = b.let(value());
        scope.require(less(weight, 0), at, [
          "has the negative weight ",
          number(weight),
          " for ",
          elementOf(domain, index),
          ".",
        ]);
        total.add(weight);
      });
      b.set(load(totals, pass), total.value);
    });
    scope.require(
      not(isFiniteNumber(total.value)),
      at,
      ["has weights that overflow the largest number."],
      "overflow",
    );
  };
  if (isKept) model.onceARun(fill);
  else fill();
  const hasWeight = greater(load(totals, max(0, subtract(rows.count, 1))), 0);
  b.when(hasWeight, () => chosen.set(rows.at(pick(b, source, totals, rows.count))));
  return b.let(chosen.value);
}

/** Whether every element passes and weighs 1, whatever the state. A die then picks as the weights would. */
function weighsOneEach({ model }: Scope, { visit }: Series): boolean {
  const { b } = model;
  let isOne = false;
  const trial = b.block(() => {
    const top = b.current;
    visit(b.slot(), (value) => {
      isOne = b.current === top && value() === 1;
    });
  });
  return isOne && model.options.purpose !== "check" && trial.every(({ op }) => op === "set");
}

/** `source` is given for `pick`. */
export function lowerAggregate(scope: Scope, call: Application, source?: Source): Value {
  const { b } = scope.model;
  const { name } = call;
  const series = seriesIn(scope, call);
  if (!series) return UNKNOWN;
  if (name === "any" || name === "all") {
    const undecided = b.variable(1);
    eachIn(
      scope,
      series,
      (_, value) => undecided.set(name === "any" ? not(truth(value())) : truth(value())),
      undecided,
    );
    return number(name === "any" ? not(undecided.value) : undecided.value);
  }
  if (name === "sum" || name === "count" || name === "product") {
    const total = b.variable(Number(name === "product"));
    eachIn(scope, series, (_, value) => {
      const term = b.let(value());
      total.set(
        name === "product"
          ? multiply(total.value, term)
          : add(total.value, name === "sum" ? term : truth(term)),
      );
    });
    scope.require(
      not(isFiniteNumber(total.value)),
      call,
      ["overflows the largest number."],
      "overflow",
    );
    return number(total.value);
  }
  const { index, score } = source
    ? { index: drawByWeight(scope, series, source, call), score: 0 }
    : best(scope, series, name === "min" || name === "lowest");
  scope.require(less(index, 0), call, [
    source ? "has nothing with a weight above 0 to pick." : "has no element to go by.",
  ]);
  return name === "min" || name === "max"
    ? number(score)
    : elementOf(series.domain, select(less(index, 0), 0, index));
}
