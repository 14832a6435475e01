// The model beside the game's real figures.
import { ProblemError, quote } from "@tickwork/documents";
import { unique } from "../collections.ts";
import { canEnd } from "../exact/exact.ts";
import type { Graph } from "../graph/load.ts";
import { type Values, withValues } from "../graph/values.ts";
import type { Estimate } from "../metrics/estimate.ts";
import { type MeasureOptions, sharesOf } from "../metrics/measure.ts";
import { RETAINED } from "../totals/readings.ts";
import { sampleTotals } from "../totals/totals.ts";
import { type Answer, answerOf, pluralOf } from "./answer.ts";
import { type Curves, forecastWith, installsOf } from "./forecast.ts";
import type { Observed, ObservedColumn } from "./observed.ts";

export interface ComparisonOptions extends MeasureOptions {
  readonly observed: Observed;
}

export interface ComparedPoint {
  /** The time as the sheet gives it, and as a step. */
  readonly at: number;
  readonly step: number;
  readonly observed: number;
  readonly model: Estimate;
  /** The model is off by more than its noise and by more than 5% of the real figure. */
  readonly isApart: boolean;
}

export interface ComparedColumn {
  readonly title: string;
  readonly points: readonly ComparedPoint[];
  /** The time of the first point that is apart. */
  readonly partsAt?: number;
  readonly finding: string;
}

export interface Comparison extends Answer {
  readonly file: string;
  readonly timeTitle: string;
  readonly columns: readonly ComparedColumn[];
}

const TOLERANCE = 0.05;
/** Many points are judged, so each must lie about three standard errors out, not two. */
const CAUTION = 1.5;

/** For each column, the model's estimate at each point. The runs last until the sheet's last row. */
export async function modelledFigures(
  graph: Graph,
  { columns, file, unit }: Observed,
  values: Values,
  given: MeasureOptions,
): Promise<Estimate[][]> {
  const at = unique(columns.flatMap(({ points }) => points.map(({ step }) => step)));
  at.sort((a, b) => a - b);
  const mix = sharesOf(given).map((share) => ({
    ...share,
    values: { ...share.values, ...values },
  }));
  const options = { ...given, mix, steps: Math.max(1, at[at.length - 1]) };
  const means = columns.flatMap(({ figure }) => ("of" in figure ? figure : []));
  const totals =
    means.length > 0
      ? await sampleTotals(graph, { kind: "readings", at, columns: means }, options)
      : undefined;
  const pools = unique(columns.flatMap(({ figure }) => ("pool" in figure ? figure.pool : [])));
  const onCalendar = columns.find(({ figure }) => !("of" in figure));
  const installs = onCalendar && installsOf(withValues(graph, values), options.steps);
  const refuse = (message: string): Error => new ProblemError({ code: "bad-sheet", message, file });
  if (onCalendar && !installs)
    throw refuse(`${quote(onCalendar.title)} needs "installs" under the model's "population".`);
  const calendar = installs && (await forecastWith(graph, installs, { ...options, pools }));
  const rows = new Map(at.map((step, row) => [step, row]));

  return columns.map(({ figure, points }) =>
    points.map(({ step, observed }): Estimate => {
      if (!("of" in figure)) {
        const { method, low, high } = calendar as NonNullable<typeof calendar>;
        const read = (curves: Curves): number =>
          ("pool" in figure ? curves[figure.kind][figure.pool] : curves.active)[step];
        const value = read(calendar as Curves);
        return { method, value, low: read(low), high: read(high), isChance: false, never: 0 };
      }
      const sampled = totals as NonNullable<typeof totals>;
      const sum = 2 * ((rows.get(step) as number) * means.length + means.indexOf(figure));
      const isChance = figure.kind === "chance";
      const estimate =
        isChance && !figure.where
          ? sampled.chance(sampled.means[sum])
          : { ...sampled.ratio(sum, sum + 1), isChance };
      // Analytics call the day after the install "day 1", and the model calls it day 2.
      const isShifted = step === unit.steps && observed < 0.9 && estimate.value === 1;
      if (figure.of === RETAINED && isShifted && Object.keys(values).length === 0)
        throw refuse(
          `In the model, ${unit.name} 1 is that of the install, and nobody has left. If the sheet counts from 0, call its first column "${pluralOf(unit.name)} since install".`,
        );
      return estimate;
    }),
  );
}

function comparedColumns(
  { columns, timeTitle }: Observed,
  estimates: readonly (readonly Estimate[])[],
): ComparedColumn[] {
  return columns.map(({ title, points: given }: ObservedColumn, i) => {
    const points = given.map((point, k): ComparedPoint => {
      const model = estimates[i][k];
      const gap = point.observed - model.value;
      const noise = CAUTION * Math.abs(model[gap > 0 ? "high" : "low"] - model.value);
      const allowed = Math.max(noise, TOLERANCE * Math.abs(point.observed), 1e-9);
      return { ...point, model, isApart: !(Math.abs(gap) <= allowed) };
    });
    const apart = points.filter(({ isApart }) => isApart);
    const [first] = apart;
    const side = first?.observed > first?.model.value ? "too low" : "too high";
    const finding = first
      ? `${title} parts ways at ${timeTitle} ${first.at}, where the model ${Number.isNaN(first.model.value) ? "has no player" : `is ${side}`}. It is apart at ${apart.length} of ${points.length} points.`
      : `${title} agrees at every point.`;
    return { title, points, partsAt: first?.at, finding };
  });
}

/** Where the model and the game part ways. */
export async function compareObserved(
  graph: Graph,
  options: ComparisonOptions,
): Promise<Comparison> {
  const estimates = await modelledFigures(graph, options.observed, {}, options);
  return comparisonOf(graph, estimates, options);
}

export function comparisonOf(
  graph: Graph,
  estimates: readonly (readonly Estimate[])[],
  options: ComparisonOptions,
): Comparison {
  const { file, timeTitle, columns } = options.observed;
  const steps = Math.max(1, ...columns.map(({ points }) => points[points.length - 1].step));
  const overAll = columns.find(({ figure }) => figure.kind === "mean" && !figure.where);
  const notes =
    overAll && "of" in overAll.figure && canEnd(graph)
      ? [
          `${overAll.title} counts every install, and those who left keep their last value. For only those who still play, use the heading mean(${overAll.figure.of} if active).`,
        ]
      : [];
  return {
    ...answerOf(graph, { ...options, steps }, estimates.flat(), notes),
    file,
    timeTitle,
    columns: comparedColumns(options.observed, estimates),
  };
}
