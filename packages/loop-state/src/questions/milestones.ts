// When players reach each value of a Pool, how long they stay there, and where they hit a wall.
import { ProblemError, quote } from "@tickwork/documents";
import { unique } from "../collections.ts";
import { callsOf } from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import { grouped, requireWithin } from "../limits.ts";
import { type Distribution, type Estimate, exactQuantile, mixture } from "../metrics/estimate.ts";
import type { MeasureOptions } from "../metrics/measure.ts";
import { metricError, nameOrExpression, parseMetricText, readMetric } from "../metrics/metric.ts";
import { MOMENTS } from "../metrics/observe.ts";
import { gridOf, readNumbers } from "../metrics/range.ts";
import { countOf, Z_95 } from "../monte-carlo/summary.ts";
import { cellOf } from "../monte-carlo/tally.ts";
import { ARRIVAL } from "../totals/arrivals.ts";
import { sampleTotals, type Totals } from "../totals/totals.ts";
import { type Answer, answerOf, findUnit, readUnit, type Unit, unitsOf } from "./answer.ts";
import { usualLadder } from "./ladder.ts";

export interface MilestonesOptions extends MeasureOptions {
  /** A Pool, a Register or an expression, perhaps with the values to reach: `gold=100..1000:100`. */
  readonly of: string;
  /** The unit of time. Default: `day` if the model has one, and else its step. */
  readonly by?: string;
}

/** Times are in the result's `unit`. */
export interface Milestone {
  readonly value: number;
  /** When players first have this value or more. Infinity if too few ever do. */
  readonly p10: Estimate;
  readonly p50: Estimate;
  readonly p90: Estimate;
  /** The share who never do. */
  readonly never: Estimate;
  /** The mean time until the next value, among those who reach that. NaN if none does. */
  readonly stay: Estimate;
  /** For a wall, how many times as long players are held here as at the values around it. */
  readonly wall?: number;
}

export interface Milestones extends Answer {
  readonly of: string;
  readonly unit: Unit;
  readonly milestones: readonly Milestone[];
  /** The values that are walls. */
  readonly walls: readonly number[];
}

/** A wall holds players this many times as long as its neighbours do, and at least a step longer. */
const WALL = 1.5;
const NEIGHBOURS = 3;

export async function milestones(graph: Graph, options: MilestonesOptions): Promise<Milestones> {
  const [, name = options.of, list] = /^(.*[^=<>!])=([^=]*)$/.exec(options.of) ?? [];
  const of = nameOrExpression(graph, name.trim());
  const { isPerRun } = readMetric(graph, of, options.steps);
  if (!isPerRun || callsOf(parseMetricText(graph, of), MOMENTS).length > 0)
    throw metricError(of, 0, "milestones need a Pool, or a number that a run has at every step.");
  const asked = options.by ? readUnit(graph, options.by) : findUnit(graph, "day");
  // Nobody counts time in "periods", so a number of steps is only for a ledger.
  const unit =
    asked && findUnit(graph, asked.name)?.steps === asked.steps ? asked : unitsOf(graph)[0];
  const { values, isGeometric } =
    list === undefined
      ? await usualLadder(graph, of, options)
      : { values: givenLadder(options.of), isGeometric: false };
  const totals = await sampleTotals(graph, { kind: "arrivals", of, values }, options);

  const sum = (i: number, which: keyof typeof ARRIVAL): number =>
    ARRIVAL.width * i + ARRIVAL[which];
  const reached = values.map((_, i) => totals.means[sum(i, "reached")]);
  const top = reached.findLastIndex((share) => share > 0);
  if (top < 0 && list === undefined)
    throw new ProblemError({ code: "bad-value", message: `${quote(of)} reaches no whole value.` });
  // Those who are stuck count here too, for as long as the run saw them.
  const held = values
    .slice(0, Math.max(0, top))
    .map((_, i) => totals.ratio(sum(i, "spent"), sum(i, "reached")));
  const gaps = held.map((_, i) => (isGeometric ? 1 : values[i + 1] - values[i]));
  const rows = values.slice(0, list === undefined ? top + 1 : undefined).map((value, i) => {
    const steps = arrivalsAt(totals, i);
    const [p10, p50, p90] = [0.1, 0.5, 0.9].map((q) => quantileOf(steps, q, totals, unit));
    const stay: Estimate =
      i < top
        ? totals.ratio(sum(i, "stayed"), sum(i + 1, "reached"), 1 / unit.steps)
        : { ...p50, value: Number.NaN, low: -Infinity, high: Infinity, never: 0 };
    const wall = wallAt(held, gaps, i);
    return { value, p10, p50, p90, never: totals.chance(1 - reached[i]), stay, wall };
  });
  const isCut = rows.some(({ never }, i) => i <= top && never.value > 0.01);
  const notes = [
    ...(isCut
      ? ["A stay counts only those who move on within the run, so it is short where many do not."]
      : []),
    ...(list === undefined && top < values.length - 1
      ? [`No run reaches ${grouped(values[top + 1])}.`]
      : []),
    ...(list === undefined && top === values.length - 1
      ? [`Some runs may pass ${values[top]}. Name the values to see more.`]
      : []),
  ];
  return {
    ...answerOf(graph, options, [totals], notes),
    of: name.trim(),
    unit,
    milestones: rows,
    walls: rows.flatMap(({ value, wall }) => (wall ? value : [])),
  };
}

function givenLadder(text: string): number[] {
  const numbers = readNumbers(text);
  const { last, at } = gridOf(numbers, (width) => (width <= 200 && width >= 2 ? 1 : width / 20));
  requireWithin("milestones", last + 1, "milestones", "Take larger steps.");
  return unique(Array.from({ length: last + 1 }, (_, i) => at(i))).sort((a, b) => a - b);
}

function arrivalsAt({ profiles, runs }: Totals, cell: number): Distribution {
  return mixture(
    profiles.map(({ weight, tallies }) => {
      const tally = cellOf(tallies, cell);
      const came = Array.from(tally.values, (step, i) => [step, tally.counts[i] / runs] as const);
      const left = runs - countOf(tally);
      return { weight, distribution: left > 0 ? [...came, [Infinity, left / runs]] : came };
    }),
  );
}

/** The share of runs below a quantile is binomial, and a mix of profiles only makes it steadier. */
function quantileOf(
  steps: Distribution,
  q: number,
  { method, runs }: Totals,
  unit: Unit,
): Estimate {
  const reach = method === "exact" ? 0 : Z_95 * Math.sqrt((q * (1 - q)) / runs) + 1 / runs;
  const at = (share: number): number =>
    share <= 0 ? 0 : share >= 1 ? Infinity : exactQuantile(steps, share) / unit.steps;
  const never = steps.find(([step]) => step === Infinity)?.[1] ?? 0;
  return { method, value: at(q), low: at(q - reach), high: at(q + reach), isChance: false, never };
}

/** A spike above the values on both sides, or a jump from a stretch that was level. */
function wallAt(held: readonly Estimate[], gaps: readonly number[], i: number): number | undefined {
  if (i === 0 || i >= held.length) return undefined;
  const paces = (from: number, to: number): number[] =>
    held
      .slice(from, to)
      .map(({ value }, k) => (value * gaps[i]) / gaps[from + k])
      .sort((a, b) => a - b);
  const [before, after] = [paces(Math.max(0, i - NEIGHBOURS), i), paces(i + 1, i + 1 + NEIGHBOURS)];
  const middle = (sorted: number[]): number => sorted[sorted.length >> 1] ?? 0;
  const highest = before[before.length - 1];
  const wasLevel = before.length === NEIGHBOURS && highest < 1.25 * before[0];
  const usual = wasLevel ? highest : Math.max(middle(before), middle(after));
  const { value, low } = held[i];
  return low >= WALL * usual && low > usual + 1 ? value / Math.max(1, usual) : undefined;
}
