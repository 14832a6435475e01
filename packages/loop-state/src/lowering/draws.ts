// The functions of luck: each checks its arguments, and then draws.
import type { Application } from "../expression/syntax.ts";
import type { Builder } from "../program/builder.ts";
import {
  binomial,
  dice,
  poisson,
  roll,
  type Source,
  standardNormal,
  uniform,
} from "../program/distributions.ts";
import { exp } from "../program/maths.ts";
import {
  add,
  and,
  atLeast,
  atMost,
  clamp,
  isFiniteNumber,
  isWhole,
  multiply,
  not,
  subtract,
} from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import { lowerAggregate } from "./aggregates.ts";
import type { Scope, Shown } from "./scope.ts";
import { namesOf, number, UNKNOWN, type Value } from "./values.ts";

interface Distribution {
  readonly needs: string;
  readonly accepts: (args: Expr[]) => Expr;
  readonly draw: (b: Builder, source: Source, args: Expr[]) => Expr;
}

/** Past this, doubles no longer tell whole numbers apart finely enough to count with. */
const COUNT_MAX = 1e15;

const within = (x: Expr, low: Expr, high: Expr): Expr => and(atLeast(x, low), atMost(x, high));
const isChance = (p: Expr): Expr => within(p, -1e-9, 1 + 1e-9);
const normal: Distribution = {
  needs: "a spread of 0 or more",
  accepts: ([, spread]) => atLeast(spread, 0),
  draw: (b, source, [mean, spread]) =>
    b.let(add(mean, multiply(spread, standardNormal(b, source)))),
};

const DISTRIBUTIONS: Record<string, Distribution> = {
  roll: {
    needs: "a chance from 0 to 1, such as 0.25 or 25%",
    accepts: ([p]) => isChance(p),
    draw: (b, source, [p]) => roll(b, source, p),
  },
  between: {
    needs: "two whole numbers, the lower first, at most 1e15 apart",
    accepts: ([low, high]) =>
      and(isWhole(low), isWhole(high), within(subtract(high, low), 0, COUNT_MAX)),
    draw: (b, source, [low, high]) =>
      add(low, dice(b, source, 1, b.let(add(subtract(high, low), 1)))),
  },
  binomial: {
    needs: "a whole number of trials from 0 to 1e15, and a chance from 0 to 1",
    accepts: ([n, p]) => and(isWhole(n), within(n, 0, COUNT_MAX), isChance(p)),
    draw: (b, source, [n, p]) => binomial(b, source, n, b.let(clamp(p, 0, 1))),
  },
  poisson: {
    needs: "a mean from 0 to 1e15",
    accepts: ([mean]) => within(mean, 0, COUNT_MAX),
    draw: (b, source, [mean]) => poisson(b, source, mean),
  },
  uniform: {
    needs: "the lower end first",
    accepts: ([low, high]) => within(subtract(high, low), 0, Number.MAX_VALUE),
    draw: (b, source, [low, high]) => uniform(b, source, low, high),
  },
  normal,
  lognormal: { ...normal, draw: (b, source, args) => exp(b, normal.draw(b, source, args)) },
};

export function lowerDraw(scope: Scope, call: Application): Value {
  if (!scope.allows("luck", call)) return UNKNOWN;
  const { b, texts } = scope.model;
  const source = scope.model.sites.sourceOf(call, scope.textOf(call));
  const value =
    call.name === "pick" ? lowerAggregate(scope, call, source) : drawNumber(scope, call, source);
  const drawn = { ...value, expr: b.let(value.expr) };
  b.note(
    {
      kind: "drew",
      rule: b.sites[source.site].elementId,
      text: scope.textOf(call),
      names: namesOf(drawn, texts),
    },
    [drawn.expr],
  );
  return drawn;
}

function drawNumber(scope: Scope, call: Application, source: Source): Value {
  const { b } = scope.model;
  const { needs, accepts, draw } = DISTRIBUTIONS[call.name];
  const args = call.operands.map((operand) => scope.numberOf(operand));
  const listed = args.flatMap((arg, i): Shown[] => [i === 0 ? "" : " and ", number(arg)]);
  const isAccepted = accepts(args);
  const isLiteral = call.operands.every(({ type }) => type === "number");
  if (isAccepted === 0 && isLiteral) return scope.refuse(call, `${call.name} needs ${needs}.`);
  scope.require(not(isAccepted), call, [`needs ${needs}, and is given `, ...listed, "."]);
  const value = b.let(draw(b, source, args));
  if (call.name.endsWith("normal"))
    scope.require(not(isFiniteNumber(value)), call, ["overflows the largest number."], "overflow");
  return number(value);
}
