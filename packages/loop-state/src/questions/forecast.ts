// A live game as the sum of its cohorts: whoever installs in calendar step c takes step 1 in c.
import { ProblemError, quote, validate } from "@tickwork/documents";
import { parseExpression } from "../expression/parse.ts";
import type { Graph } from "../graph/load.ts";
import { requireCount, requireWithin } from "../limits.ts";
import { Causes } from "../live/faults.ts";
import { Lowering } from "../lowering/lowering.ts";
import { Scope } from "../lowering/scope.ts";
import { number } from "../lowering/values.ts";
import type { Estimate } from "../metrics/estimate.ts";
import type { MeasureOptions } from "../metrics/measure.ts";
import { Interpreter, Stop } from "../program/interpreter.ts";
import { less } from "../program/operations.ts";
import { POPULATION } from "../rules/schema.ts";
import { sampleTotals } from "../totals/totals.ts";
import { type Answer, answerOf, openEndNotes } from "./answer.ts";
import { findHolder } from "./holders.ts";

export interface ForecastOptions extends MeasureOptions {
  /** Pools, families or members, by id or label. Default: every Pool that is not hidden. */
  readonly pools?: readonly string[];
}

type ByPool<Value> = Readonly<Record<string, Value>>;

/** Each list is indexed from 0: by calendar step, or for `retention` and `ltv` by a player's own step. */
export interface Curves {
  readonly active: readonly number[];
  /** By all players together, in that step. */
  readonly gained: ByPool<readonly number[]>;
  readonly spent: ByPool<readonly number[]>;
  /** The share of installs that are still active. The step of the install is 1. */
  readonly retention: readonly number[];
  /** What one install has gained so far. */
  readonly ltv: ByPool<readonly number[]>;
}

export interface Forecast extends Answer, Curves {
  readonly pools: readonly string[];
  readonly installs: readonly number[];
  /** The ends of the 95% intervals. */
  readonly low: Curves;
  readonly high: Curves;
  /** Over the whole calendar. */
  readonly total: {
    readonly installs: number;
    readonly gained: ByPool<Estimate>;
    readonly spent: ByPool<Estimate>;
  };
}

export async function forecast(graph: Graph, options: ForecastOptions): Promise<Forecast> {
  requireCount("steps", options.steps);
  return forecastWith(graph, installsOf(graph, options.steps), options);
}

export async function forecastWith(
  graph: Graph,
  given: readonly number[] | undefined,
  options: ForecastOptions,
): Promise<Forecast> {
  const { steps } = options;
  const names = options.pools ?? graph.pools.flatMap(({ id, isHidden }) => (isHidden ? [] : id));
  const found = names
    .flatMap((name) => graph.checked.members.get(name) ?? name)
    .map((name) => findHolder(graph, name));
  const row = 1 + 2 * found.length;
  requireWithin("totals", row * steps, "figures", "Track fewer Pools, or take fewer steps.");
  const installs = given ?? Array.from({ length: steps + 1 }, (_, step) => Number(step === 1));
  const cohorts = cohortsOf(installs);
  requireWithin(
    "cohorts",
    cohorts.length * steps * row,
    "sums of cohorts",
    "Track fewer Pools, or take fewer steps.",
  );
  const pools = found.map(({ holder }) => holder);
  const totals = await sampleTotals(graph, { kind: "flows", pools }, options);

  const soFar = (column: number) => (means: Float64Array) => {
    const sums = new Float64Array(steps + 1);
    for (let age = 1; age <= steps; age++)
      sums[age] = sums[age - 1] + means[(age - 1) * row + column];
    return sums;
  };
  const byCalendar = (column: number) => (means: Float64Array) =>
    addCohorts(cohorts, soFar(column)(means));
  const byPool = <Value>(first: number, of: (column: number) => Value): ByPool<Value> =>
    Object.fromEntries(found.map(({ id }, i) => [id, of(first + 2 * i)]));
  const active = totals.curve(byCalendar(0));
  const retention = installs.map((_, age) =>
    age === 0 ? { value: 1, low: 1, high: 1 } : totals.chance(totals.means[(age - 1) * row]),
  );
  const [gained, spent] = [1, 2].map((first) =>
    byPool(first, (column) => totals.curve(byCalendar(column))),
  );
  const ltv = byPool(1, (column) => totals.curve(soFar(column)));
  const curves = (end: "value" | "low" | "high"): Curves => {
    const along = (curve: readonly Record<typeof end, number>[]): number[] =>
      curve.map((each) => Math.max(0, each[end]));
    const each = (all: ByPool<Estimate[]>): ByPool<number[]> =>
      Object.fromEntries(Object.entries(all).map(([id, curve]) => [id, along(curve)]));
    return {
      active: along(active),
      gained: each(gained),
      spent: each(spent),
      retention: along(retention),
      ltv: each(ltv),
    };
  };
  const overall = (column: number): Estimate =>
    totals.estimate((means) => byCalendar(column)(means).reduce((sum, each) => sum + each));
  const notes = [
    ...(given
      ? []
      : ['The model has no "installs" under "population", so this follows one install.']),
    ...(retention[steps].value === 1 ? ["No run ended, so no player ever leaves."] : []),
    ...openEndNotes([gained, spent].flatMap((curves) => Object.values(curves).flat())),
  ];
  return {
    ...answerOf(graph, options, [totals], notes),
    pools: found.map(({ id }) => id),
    installs,
    ...curves("value"),
    low: curves("low"),
    high: curves("high"),
    total: {
      installs: installs.reduce((sum, each) => sum + each),
      gained: byPool(1, overall),
      spent: byPool(2, overall),
    },
  };
}

/** Calendar steps in a row that each bring `size` installs. */
interface Cohorts {
  readonly from: number;
  to: number;
  readonly size: number;
}

function cohortsOf(installs: readonly number[]): Cohorts[] {
  const cohorts: Cohorts[] = [];
  for (const [step, size] of installs.entries()) {
    if (size > 0 && size === installs[step - 1]) cohorts[cohorts.length - 1].to = step;
    else if (size > 0) cohorts.push({ from: step, to: step, size });
  }
  return cohorts;
}

/** By calendar step, the sum over all players. `soFar` is one player's running total by age. */
function addCohorts(cohorts: readonly Cohorts[], soFar: Float64Array): Float64Array {
  const sums = new Float64Array(soFar.length);
  for (const { from, to, size } of cohorts)
    for (let step = from; step < sums.length; step++)
      sums[step] += size * (soFar[step - from + 1] - soFar[Math.max(0, step - to)]);
  return sums;
}

/** The new players in each calendar step, from 0. Undefined if the model does not say. */
export function installsOf(graph: Graph, steps: number): number[] | undefined {
  const path = ["population", "installs"];
  const text = validate(POPULATION.nullish(), graph.document.population, {
    path: ["population"],
  })?.installs;
  if (text === undefined) return undefined;
  const parsed = parseExpression(text, "full");
  if ("fault" in parsed) {
    const { message, column } = parsed.fault;
    throw new ProblemError({
      code: "bad-expression",
      message: `${quote(text)}: ${message}.`,
      path,
      offset: column - 1,
    });
  }
  const model = new Lowering(graph, { purpose: "run" });
  const { b } = model;
  const before = model.problems.length;
  const result = b.slot();
  const block = b.block(() => {
    const scope = new Scope(model, "calendar", { written: { text, path } });
    const size = scope.numberOf(parsed.value);
    scope.require(less(size, 0), parsed.value, [
      "is ",
      number(size),
      ", but installs cannot be negative.",
    ]);
    b.set(result, size);
  });
  if (model.problems.length > before)
    throw new ProblemError(model.problems.slice(before).map(({ problem }) => problem));
  const interpreter = new Interpreter(b, [block]);
  const action = interpreter.action(block);
  return Array.from({ length: steps + 1 }, (_, step) => {
    interpreter.memory[model.step.ref] = step;
    try {
      if (step > 0) action();
    } catch (error) {
      throw error instanceof Stop ? new Causes().error(graph, b.faults, error, step) : error;
    }
    return step > 0 ? interpreter.memory[result.ref] + 0 : 0;
  });
}
