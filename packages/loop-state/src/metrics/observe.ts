// The statements that take each statistic's number from a run.
import { type Application, callsOf, type Expression } from "../expression/syntax.ts";
import type { Lowering } from "../lowering/lowering.ts";
import { Scope } from "../lowering/scope.ts";
import { number, type Value } from "../lowering/values.ts";
import { tolerantFloor } from "../program/maths.ts";
import {
  all,
  and,
  atLeast,
  atMost,
  equal,
  less,
  not,
  or,
  select,
  truth,
} from "../program/operations.ts";
import type { Expr } from "../program/program.ts";
import type { Observation, Observer } from "../sampling/whole-run.ts";
import type { Statistic } from "./metric.ts";

/** The functions that look at other steps than the last. */
export const MOMENTS = ["first", "ever", "at", "end"];

interface Moment {
  afterStep?(step: Expr): void;
  isKnown(): Expr;
  value(): Value;
}

/** Each statistic gets one output, which is NaN for a run that it leaves out. */
export function statisticsObservation(
  statistics: readonly Statistic[],
  steps: number,
): Observation {
  const expressions = statistics.flatMap(({ of, where }) => (where ? [of, where] : of));
  return { steps, expressions, observe: (model) => observeStatistics(model, statistics, steps) };
}

export function observeStatistics(
  model: Lowering,
  statistics: readonly Statistic[],
  steps: number,
  firstColumn = 0,
): Observer {
  const { b } = model;
  const scopeOf = (text: string, given = new Map<Expression, Value>()): Scope =>
    new Scope(model, "metric", { written: { text }, given });
  const watched = statistics.map(({ text, of, where }) => {
    const calls = outermost(
      [of, ...(where ? [where] : [])].flatMap((part) => callsOf(part, MOMENTS)),
    );
    return new Map(calls.map((call) => [call, momentOf(scopeOf(text), call, steps)]));
  });
  const moments = watched.flatMap((some) => [...some.values()]);
  const readsLastStep = statistics.some(({ of, where }, i) =>
    [of, where].some((part) => part && readsOutside(part, watched[i])),
  );
  return {
    outputs: statistics.length,
    afterStep(step) {
      for (const moment of moments) moment.afterStep?.(step);
    },
    isDone: () => (readsLastStep ? 0 : all(moments.map((moment) => moment.isKnown()))),
    finish() {
      for (const [column, { kind, text, of, where }] of statistics.entries()) {
        const given = new Map(
          [...watched[column]].map(([call, moment]): [Expression, Value] => [call, moment.value()]),
        );
        const read = (body: Expression): Expr => scopeOf(text, given).number({ text, body });
        const result = b.variable(Number.NaN);
        b.when(where ? model.opaque(truth(read(where))) : 1, () =>
          result.set(kind === "chance" ? truth(read(of)) : read(of)),
        );
        b.output(firstColumn + column, result.value);
      }
    },
  };
}

/** A moment inside another is refused when it is lowered. */
function outermost(calls: readonly Application[]): Application[] {
  return calls.filter(
    (call) =>
      !calls.some((other) => other !== call && other.start <= call.start && call.end <= other.end),
  );
}

function readsOutside(part: Expression, moments: ReadonlyMap<Expression, Moment>): boolean {
  if (part.type !== "apply") return part.type === "reference";
  return (
    !moments.has(part) &&
    (part.name === "step" || part.operands.some((each) => readsOutside(each, moments)))
  );
}

function momentOf(scope: Scope, call: Application, steps: number): Moment {
  const { model } = scope;
  const { b, ended } = model;
  const { text } = scope.context.written;
  const [body, when] = call.operands;
  const orNever = (came: Expr, step: Expr): Value => ({
    type: "number",
    expr: b.let(select(came, step, Infinity)),
    mayBeNever: true,
  });
  if (call.name === "end") return { isKnown: () => ended, value: () => orNever(ended, model.step) };

  if (call.name === "at") {
    const timing = new Scope(model, "timing", scope.context);
    const wanted = tolerantFloor(b, timing.numberOf(when));
    const isOutside = not(and(atLeast(wanted, 0), atMost(wanted, steps)));
    if (isOutside === 1) timing.refuse(call, `at needs a step from 0 to ${steps}.`);
    else
      timing.require(isOutside, when, [
        "is ",
        number(wanted),
        `, but at needs a step from 0 to ${steps}.`,
      ]);
    const seen = b.variable(0);
    return {
      // A run that has ended keeps its last values.
      afterStep: (step) =>
        b.when(model.opaque(or(equal(step, wanted), and(ended, less(step, wanted)))), () =>
          seen.set(scope.number({ text, body })),
        ),
      isKnown: () => atLeast(model.step, wanted),
      value: () => number(seen.value),
    };
  }
  const first = b.variable(-1);
  const came = (): Expr => atLeast(first.slot, 0);
  return {
    afterStep: (step) =>
      b.when(not(came()), () =>
        b.when(truth(scope.number({ text, body })), () =>
          first.set(call.name === "first" ? step : 0),
        ),
      ),
    isKnown: came,
    value: () => (call.name === "first" ? orNever(came(), first.slot) : number(came())),
  };
}
