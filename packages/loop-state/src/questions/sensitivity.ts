// Which Parameters and table columns move a metric most. Each is moved down and up on its own,
// under the same luck as the model as it stands.
import { ProblemError, quote } from "@tickwork/documents";
import { cellId } from "../graph/cells.ts";
import type { Graph } from "../graph/load.ts";
import { isKeyColumn, settingOf } from "../graph/values.ts";
import { pairedChange } from "../metrics/diff.ts";
import type { Estimate } from "../metrics/estimate.ts";
import {
  type Measurement,
  type MeasureOptions,
  sampleVariants,
  sharesOf,
} from "../metrics/measure.ts";
import { metricError, readMetric } from "../metrics/metric.ts";
import { readRanges } from "../metrics/range.ts";
import { reportOf } from "../metrics/report.ts";
import { type Answer, answerOf } from "./answer.ts";

export interface SensitivityOptions extends MeasureOptions {
  /** Default: the first entry of the model's `report`. */
  readonly metric?: string;
  /** The share by which each is moved. Default 0.1. */
  readonly change?: number;
  /** Ranges such as `protect=0..1`, whose ends are tried in place of that. */
  readonly vary?: readonly string[];
}

export interface Move {
  /** What was tried: `-10%`, or a value. */
  readonly tried: string;
  readonly estimate: Estimate;
  /** From the model as it stands, with a paired interval. */
  readonly change: Estimate;
}

export interface Influence {
  /** A Parameter's id, `table.column`, or a plain table's id. */
  readonly id: string;
  readonly kind: "parameter" | "column";
  /** Absent if it could not be tried, and `note` then says why. */
  readonly down?: Move;
  readonly up?: Move;
  /** The distance from the lowest result to the highest, the model's own among them. */
  readonly effect: number;
  /** Some change is beyond the noise. */
  readonly isClear: boolean;
  readonly note?: string;
}

export interface Sensitivity extends Answer {
  readonly title: string;
  readonly metric: string;
  readonly change: number;
  readonly base: Estimate;
  /** The greatest effect first. */
  readonly parameters: readonly Influence[];
}

interface Input extends Pick<Influence, "id" | "kind"> {
  /** The settable ids that move together, each with the model's own value. */
  readonly values: readonly (readonly [id: string, own: number])[];
  readonly ends?: readonly number[];
}

export async function sensitivity(graph: Graph, options: SensitivityOptions): Promise<Sensitivity> {
  const { change = 0.1, steps } = options;
  if (!(change > 0 && change <= 1))
    throw new ProblemError({
      code: "bad-value",
      message: `The change is a share above 0 and at most 100%, such as 10%, not ${quote(change)}.`,
    });
  const entry = options.metric
    ? { title: options.metric, metric: options.metric }
    : reportOf(graph, steps)[0];
  if (!entry)
    throw new ProblemError({
      code: "bad-metric",
      message: 'Name a metric, such as "mean(gold)", or give the model a report.',
    });
  const metric = readMetric(graph, entry.metric, steps);
  const inputs = inputsOf(graph, options.vary ?? []);
  const shares = sharesOf(options);
  const measure = async (mix: typeof shares): Promise<Measurement> => {
    const all = { ...options, mix, keepsRuns: true };
    return (await sampleVariants(graph, [metric.text], [{}], all, ([only]) => only))[0];
  };
  const base = await measure(shares);
  if (!options.metric && metric.isPerRun && base.estimate.value === Infinity) {
    const median = await sensitivity(graph, { ...options, metric: `p50(${metric.text})` });
    const note = "In some runs the step never comes, so this is about the median and not the mean.";
    return { ...median, title: `${entry.title}, p50`, notes: [note, ...median.notes] };
  }
  if (!Number.isFinite(base.estimate.value))
    throw metricError(
      metric.text,
      0,
      base.estimate.never > 0
        ? "in too many runs the step never comes. Take more steps, a lower quantile, or the chance that it comes."
        : "no run counts, so nothing can move this.",
    );

  /** A profile's own value moves by the same share as the model's. */
  const tryMove = async (
    { values }: Input,
    tried: string,
    move: (value: number) => number,
  ): Promise<Move | string> => {
    const mix = shares.map((share) => {
      const own = new Map(Object.entries(share.values));
      const moved = values.map(([id, value]) => [id, move(own.get(id) ?? value)]);
      return { ...share, values: { ...share.values, ...Object.fromEntries(moved) } };
    });
    try {
      const after = await measure(mix);
      return { tried, estimate: after.estimate, change: pairedChange(metric, base, after) };
    } catch (error) {
      // By name, because an error from a worker arrives as a copy.
      if ((error as Error).name !== "ProblemError") throw error;
      return `At ${tried}: ${(error as ProblemError).problems[0].message}`;
    }
  };
  const tryShare = async (input: Input, sign: number): Promise<Move | string> => {
    const tried = `${sign < 0 ? "-" : "+"}${Number((100 * change).toPrecision(12))}%`;
    const scaled = (value: number): number =>
      Number((value + sign * change * Math.abs(value)).toPrecision(14));
    const first = await tryMove(input, tried, scaled);
    if (typeof first !== "string" || !input.values.every(([, own]) => Number.isInteger(own)))
      return first;
    // The model may need a whole number here, as `every` does.
    const whole = (value: number): number =>
      value === 0 ? 0 : value + sign * Math.max(1, Math.round(change * Math.abs(value)));
    const name =
      input.values.length === 1 ? `${whole(input.values[0][1])}` : `${tried}, by 1 at least`;
    const second = await tryMove(input, name, whole);
    return typeof second === "string" ? first : second;
  };

  const parameters: Influence[] = [];
  for (const input of inputs) {
    const { id, kind, values, ends } = input;
    const isZero = values.every(
      ([each, own]) =>
        own === 0 &&
        shares.every((share) => !Object.hasOwn(share.values, each) || share.values[each] === 0),
    );
    if (isZero && !ends) {
      const hint = kind === "parameter" ? ` Give it a range to vary, such as ${id}=0..1.` : "";
      const note = `It is 0, which no share changes.${hint}`;
      parameters.push({ id, kind, effect: 0, isClear: false, note });
      continue;
    }
    const moves: (Move | string)[] = [];
    for (const [side, sign] of [-1, 1].entries())
      moves.push(
        await (ends ? tryMove(input, `${ends[side]}`, () => ends[side]) : tryShare(input, sign)),
      );
    parameters.push(influenceOf(input, moves));
  }
  parameters.sort((a, b) => b.effect - a.effect || 0);
  const estimates = parameters.flatMap(({ down, up }) =>
    [down, up].flatMap((move) => move?.estimate ?? []),
  );
  const notes = parameters.flatMap(({ id, note }) => (note ? `${id}: ${note}` : []));
  return {
    ...answerOf(graph, options, [base.estimate, ...estimates], notes),
    ...entry,
    change,
    base: base.estimate,
    parameters,
  };
}

function influenceOf({ id, kind }: Input, moves: readonly (Move | string)[]): Influence {
  const [down, up] = moves.map((move) => (typeof move === "string" ? undefined : move));
  const changes = [down, up].flatMap((move) =>
    move && !Number.isNaN(move.change.value) ? move.change : [],
  );
  const values = changes.map(({ value }) => value);
  return {
    id,
    kind,
    down,
    up,
    effect: Math.max(0, ...values) - Math.min(0, ...values),
    isClear: changes.some(({ low, high }) => low > 0 || high < 0),
    note: moves.find((move) => typeof move === "string"),
  };
}

function inputsOf(graph: Graph, vary: readonly string[]): Input[] {
  const ranged = readRanges(graph, vary).map((range): Input => {
    const ends = "values" in range ? range.values : [range.from, range.to];
    return {
      id: range.id,
      kind: "parameter",
      values: [[range.id, settingOf(graph, range.id) ?? 0]],
      ends: [Math.min(...ends), Math.max(...ends)],
    };
  });
  const parameters = graph.parameters
    .filter(({ id }) => !ranged.some((each) => each.id === id))
    .map(({ id, value }): Input => ({ id, kind: "parameter", values: [[id, value]] }));
  // A banner's tables have dots in their names, and are no numbers that a designer typed.
  const tables = [...graph.plan.script.tables.values()].filter(({ id }) => !id.includes("."));
  const columns = tables.flatMap((table) =>
    [...table.columns].flatMap(([column, cells]): Input[] => {
      const values = cells
        .flatMap((cell, row) =>
          typeof cell === "number" ? [[cellId(table, row, column), cell] as const] : [],
        )
        .filter(([id]) => !graph.checked.frozen.has(id));
      if (values.length === 0 || isKeyColumn(table, column)) return [];
      return [{ id: column ? `${table.id}.${column}` : table.id, kind: "column", values }];
    }),
  );
  const inputs = [...ranged, ...parameters, ...columns];
  if (inputs.length > 0) return inputs;
  throw new ProblemError({
    code: "bad-value",
    message: "The model has no Parameter or table to move.",
  });
}
