// Operators and ordinary functions.
import { foldName, type ProblemCode, quote } from "@tickwork/documents";
import { groupBy } from "../collections.ts";
import {
  AGGREGATES,
  type Application,
  type Comparison,
  comparison,
  DRAWS,
  type Expression,
  isComparison,
  TOTALS,
} from "../expression/syntax.ts";
import type { Builder } from "../program/builder.ts";
import {
  exp,
  ln,
  logarithm,
  modulo,
  power,
  round,
  tolerantCeil,
  tolerantFloor,
} from "../program/maths.ts";
import {
  abs,
  add,
  and,
  any,
  atMost,
  clamp,
  divide,
  equal,
  isFiniteNumber,
  isWhole,
  less,
  max,
  min,
  multiply,
  negate,
  not,
  or,
  select,
  sqrt,
  subtract,
} from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import { lowerAggregate } from "./aggregates.ts";
import { lowerDraw } from "./draws.ts";
import {
  bindingOf,
  lowerColumn,
  lowerIndex,
  lowerLookup,
  lowerReference,
  refuseUnknown,
  targetOf,
} from "./members.ts";
import type { Scope, Shown } from "./scope.ts";
import { refuseUnitAsClock } from "./unit-slips.ts";
import { keyOf, number, UNKNOWN, type Value } from "./values.ts";

interface Arithmetic {
  readonly of: (b: Builder, args: Expr[]) => Expr;
  /** When there is no result, and why. */
  readonly fails?: (args: Expr[]) => [test: Expr, why: string, code?: ProblemCode];
  /** Whether finite arguments can give a result that is too large. */
  readonly grows?: boolean;
}

const byZero: Arithmetic["fails"] = ([, by]) => [
  equal(by, 0),
  "divides by zero",
  "division-by-zero",
];
const notPositive: Arithmetic["fails"] = ([x, base = 10]) => [
  or(atMost(x, 0), atMost(base, 0), equal(base, 1)),
  "has no value: a logarithm needs a number above 0, and a base above 0 other than 1",
];
const raise: Arithmetic = {
  of: (b, [x, y]) => power(b, x, y),
  fails: ([x, y]) => [
    or(and(less(x, 0), not(isWhole(y))), and(equal(x, 0), less(y, 0))),
    "has no value: a negative number has no fractional power, and 0 no negative one",
  ],
  grows: true,
};

const ARITHMETIC: Record<string, Arithmetic> = {
  "+": { of: (_, [x, y]) => add(x, y), grows: true },
  "-": { of: (_, [x, y]) => subtract(x, y), grows: true },
  "*": { of: (_, [x, y]) => multiply(x, y), grows: true },
  "/": { of: (_, [x, y]) => divide(x, y), fails: byZero, grows: true },
  "^": raise,
  pow: raise,
  negate: { of: (_, [x]) => negate(x), grows: true },
  mod: { of: (b, [x, y]) => modulo(b, x, y), fails: byZero, grows: true },
  min: { of: (b, args) => args.reduce((x, y) => b.let(min(x, y))) },
  max: { of: (b, args) => args.reduce((x, y) => b.let(max(x, y))) },
  clamp: { of: (_, [x, low, high]) => clamp(x, low, high) },
  abs: { of: (_, [x]) => abs(x) },
  round: { of: (_, [x]) => round(x) },
  floor: { of: (b, [x]) => tolerantFloor(b, x) },
  ceil: { of: (b, [x]) => tolerantCeil(b, x) },
  sqrt: {
    of: (_, [x]) => sqrt(x),
    fails: ([x]) => [less(x, 0), "takes the root of a negative number"],
  },
  exp: { of: (b, [x]) => exp(b, x), grows: true },
  ln: { of: (b, [x]) => ln(b, x), fails: notPositive },
  log10: { of: (b, [x]) => logarithm(b, x, 10), fails: notPositive },
  log: { of: (b, [x, base]) => logarithm(b, x, base), fails: notPositive, grows: true },
};

export function lowerExpression(scope: Scope, expression: Expression): Value {
  if (expression.type === "number") return number(expression.value);
  if (expression.type === "reference") return lowerReference(scope, expression);
  if (expression.type === "text")
    return {
      type: "text",
      expr: scope.model.texts.numberOf(expression.value),
      options: new Set([expression.value]),
    };

  const { name, operands } = expression;
  const [first, second, third] = operands;
  refuseUnitAsClock(scope, expression);
  if (isComparison(name)) return lowerComparison(scope, name, expression);
  if (Object.hasOwn(DRAWS, name)) return lowerDraw(scope, expression);
  if (AGGREGATES.includes(name) && operands.length === 1) return lowerAggregate(scope, expression);
  if (TOTALS.includes(name))
    return scope.allows("state", expression) ? lowerTotal(scope, name, first) : UNKNOWN;
  switch (name) {
    case "[]":
      return lowerIndex(scope, expression);
    case ".":
      return lowerColumn(scope, first, expression.word as string, expression);
    case "lookup":
    case "interpolate":
      return lowerLookup(scope, expression);
    case "step":
      return scope.allows("step", expression) ? number(scope.model.step) : UNKNOWN;
    case "not":
      return number(not(scope.test(first)));
    case "and":
      return either(
        scope,
        expression,
        scope.test(first),
        () => number(scope.test(second)),
        () => number(0),
      );
    case "or":
      return either(
        scope,
        expression,
        scope.test(first),
        () => number(1),
        () => number(scope.test(second)),
      );
    case "if":
      return either(
        scope,
        expression,
        scope.test(first),
        () => scope.value(second),
        () => scope.value(third),
      );
    case "for":
      return scope.refuse(
        expression,
        `"for" makes a list, which only these can take: ${AGGREGATES.join(", ")}.`,
      );
    case "where":
      return scope.refuse(
        expression,
        '"if" after a value belongs inside a statistic, as in mean(x if c).',
      );
    default:
      if (!Object.hasOwn(ARITHMETIC, name))
        return scope.refuse(expression, `${name} cannot stand inside another moment or statistic.`);
      return lowerArithmetic(scope, expression, ARITHMETIC[name]);
  }
}

function lowerArithmetic(scope: Scope, call: Application, { of, fails, grows }: Arithmetic): Value {
  const { b } = scope.model;
  const values = call.operands.map((operand) => scope.value(operand));
  const args = values.map((value, i) => scope.asNumber(value, call.operands[i]));
  if (values.some(({ type }) => type === "unknown")) return UNKNOWN;
  const listed = args.flatMap((arg, i): Shown[] => [i === 0 ? "" : " and ", number(arg)]);
  const shown = [args.length > 1 ? ". Its parts are " : ". It is given ", ...listed, "."];
  const [isUndefined, why, code] = fails?.(args) ?? [0, ""];
  scope.require(isUndefined, call, [why, ...shown], code);

  // `first(…)` is Infinity if the step never came, and `first(…) / day` must then be Infinity too, not a fault.
  const nevers = values.map((value, i) =>
    value.type === "number" && value.mayBeNever ? equal(args[i], Infinity) : 0,
  );
  const result = b.let(call.name === "-" ? select(nevers[0], Infinity, of(b, args)) : of(b, args));
  const mayBeNever = nevers.some((test) => test !== 0);
  const isNever = and(any(nevers), equal(result, Infinity));
  if (grows && (mayBeNever || call.name !== "negate")) {
    const what = mayBeNever
      ? "has no value, since it computes with a step that never came"
      : "overflows the largest number";
    scope.require(
      not(or(isFiniteNumber(result), isNever)),
      call,
      [what, ...shown],
      mayBeNever ? "no-value" : "overflow",
    );
  }
  return { type: "number", expr: result, mayBeNever };
}

function lowerComparison(scope: Scope, name: Comparison, call: Application): Value {
  const given = call.operands.map((operand) => scope.value(operand));
  if (given.some(({ type }) => type === "unknown")) return UNKNOWN;
  if (name !== "==" && name !== "!=") {
    const [x, y] = given.map((value, i) => scope.asNumber(value, call.operands[i]));
    return number(comparison(name, x, y));
  }
  const isOneTable =
    given[0].type === "row" && given[1].type === "row" && given[0].of === given[1].of;
  const [x, y] = isOneTable ? given : given.map(keyOf);
  const [left, right] = call.operands.map((operand) => quote(scope.textOf(operand)));
  const forgotten = given.findIndex(
    (value, i) => value.type === "row" && value.isLookedUp && given[1 - i].type === "number",
  );
  if (forgotten >= 0) return number(scope.asNumber(given[forgotten], call.operands[forgotten]));
  if (x.type !== y.type)
    return scope.refuse(
      call,
      `${x.type === "text" ? left : right} is text and ${x.type === "text" ? right : left} is a number, so they are never equal.`,
    );
  if (
    x.type === "text" &&
    y.type === "text" &&
    ![...x.options].some((text) => y.options.has(text))
  ) {
    const [few, many, side] = x.options.size < y.options.size ? [x, y, right] : [y, x, left];
    const [text] = few.options;
    const hint =
      text === ""
        ? ' An empty cell cannot be read. Write a word such as "none" in it, and compare with that.'
        : scope.model.hints.about(text, () => many.options);
    return scope.refuse(call, `${side} is never ${quote(text)}.${hint}`, "unknown-name");
  }
  const twins = x.type === "text" && y.type === "text" && twinsIn(x.options, y.options);
  if (twins)
    return scope.refuse(
      call,
      `${twins.map(quote).join(" and ")} would count as different here. If they are one thing, spell them alike.`,
      "ambiguous-name",
    );
  return number(comparison(name, x.expr, y.expr));
}

/** Two texts, one from each side, that differ only in letter case or spacing, as a slip in a sheet does. */
function twinsIn(left: ReadonlySet<string>, right: ReadonlySet<string>): string[] | undefined {
  const spellings = groupBy([...left], foldName);
  for (const text of right) {
    const twin = spellings.get(foldName(text))?.find((other) => other !== text);
    if (twin !== undefined) return [twin, text];
  }
  return undefined;
}

/** Works out only the side that the test takes. */
function either(
  scope: Scope,
  call: Application,
  test: Expr,
  yes: () => Value,
  no: () => Value,
): Value {
  const { b } = scope.model;
  const sides = [yes, no].map((side) => {
    let value = UNKNOWN;
    const block = b.block(() => {
      value = side();
    });
    return { value, block };
  });
  const [x, y] = sides.map(({ value }) => value);
  const isOneTable = x.type === "row" && y.type === "row" && x.of === y.of;
  const values = sides.map(({ value }, i) => {
    const isForgotten =
      value.type === "row" && value.isLookedUp && !isOneTable && keyOf(value).type === "number";
    return isOneTable
      ? value
      : isForgotten
        ? number(scope.asNumber(value, call.operands[i + 1]))
        : keyOf(value);
  });
  const [first, second] = values;
  const known = values.filter(({ type }) => type !== "unknown");
  if (known.length === 2 && first.type !== second.type)
    return scope.refuse(call, "one side of this is text, and the other a number.");

  const result = b.variable(0);
  const take = (i: number) => (): void => {
    b.append(sides[i].block);
    result.set(values[i].expr);
  };
  b.when(test, take(0), take(1));
  return { ...(known.length > 0 ? known.reduce(merged) : UNKNOWN), expr: result.value };
}

/** The type that covers two values of one kind. */
function merged(x: Value, y: Value): Value {
  if (x.type === "text" && y.type === "text")
    return { ...x, options: new Set([...x.options, ...y.options]) };
  if (x.type === "number" && y.type === "number")
    return { ...x, mayBeNever: x.mayBeNever || y.mayBeNever };
  return x.type === "row" && y.type === "row"
    ? { ...x, isLookedUp: x.isLookedUp && y.isLookedUp }
    : x;
}

/** `gained(gold)`, `spent(gold)` and `times(fight)` */
function lowerTotal(scope: Scope, name: string, of: Expression): Value {
  const { model } = scope;
  if (name === "times") {
    const count = of.type === "reference" ? model.firings.get(of.id) : undefined;
    if (count) return number(count);
    if (of.type === "reference" && !bindingOf(scope, of)) return refuseUnknown(scope, of);
    return scope.refuse(of, "times needs the name of a rule, or of a node that fires.");
  }
  const target = targetOf(scope, of);
  const places = target?.store.totals[name as "gained" | "spent"];
  if (!target || !places) return UNKNOWN;
  if (target.member !== undefined) return number(places(target.member));
  const sum = model.b.variable(0);
  target.store.eachMember((member) => sum.add(places(member)));
  return number(sum.value);
}
