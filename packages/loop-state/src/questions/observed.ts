// Real figures from the game, read from a sheet.
import {
  type Cell,
  type DecimalMark,
  foldName,
  type Problem,
  ProblemError,
  quote,
  type Sheet,
  tableOf,
} from "@tickwork/documents";
import { callsOf, type Span } from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import {
  isTest,
  metricError,
  nameOrExpression,
  parseMetricText,
  readMetric,
} from "../metrics/metric.ts";
import { MOMENTS } from "../metrics/observe.ts";
import { NOTES } from "../model/profiles.ts";
import { activesIn, RETAINED } from "../totals/readings.ts";
import { findUnit, type Unit, unitsOf } from "./answer.ts";
import { findHolder } from "./holders.ts";

/** What a column holds: a mean over players by their own step, or a curve of the forecast. */
export type Figure =
  | { readonly kind: "mean" | "chance"; readonly of: string; readonly where?: string }
  | { readonly kind: "active" }
  | { readonly kind: "gained" | "spent"; readonly pool: string };

export interface ObservedColumn {
  readonly title: string;
  readonly figure: Figure;
  /** `at` is the time as the sheet gives it. */
  readonly points: readonly {
    readonly at: number;
    readonly step: number;
    readonly observed: number;
  }[];
}

export interface Observed {
  readonly file: string;
  /** The heading of the first column. */
  readonly timeTitle: string;
  readonly unit: Unit;
  readonly columns: readonly ObservedColumn[];
}

/** One column is a time, and each other heading names a figure. Notes and empty cells are passed over. */
export function readObserved(
  graph: Graph,
  sheet: Sheet,
  options: { readonly decimalMark?: DecimalMark } = {},
): Observed {
  const { file, header, rows, numbers } = tableOf(sheet, options);
  const problems: Problem[] = [];
  const refuse = ({ line, column }: Cell, message: string): void => {
    problems.push({ code: "bad-sheet", message, file, line, column });
  };
  const settle = (): void => {
    if (problems.length > 0) throw new ProblemError(problems);
  };
  const units = unitsOf(graph);
  const sinceOf = (title: string): string | undefined =>
    /^(.*?)[\s_]*since[\s_]*install$/i.exec(title)?.[1];
  // With several units, an age could be in any of them.
  const unitOf = (title: string): Unit | undefined =>
    findUnit(graph, sinceOf(title) ?? title) ??
    (foldName(title) === "age" && units.length === 1 ? units[0] : undefined);
  const timeAt = Math.max(
    0,
    header.findIndex(({ text }) => unitOf(text)),
  );
  const timeTitle = header[timeAt].text;
  const [since, unit] = [sinceOf(timeTitle), unitOf(timeTitle)];
  const isNotes = (title: string): boolean => NOTES.test(title) && !graph.plan.nodes.has(title);
  const figures = [...header.entries()].filter(([i, { text }]) => i !== timeAt && !isNotes(text));
  if (!unit) {
    const names = units.map(({ name }) => quote(name)).join(" or ");
    refuse(
      header[0],
      `One column needs a unit of time as its heading: ${names}, not ${quote(timeTitle)}.`,
    );
  } else if (figures.length === 0)
    refuse(header[0], 'The sheet needs a column of figures, such as "retention" or a Pool.');
  settle();

  const times = numbers(timeAt);
  const seen = new Set<number>();
  const steps = times.map((at = Number.NaN, row) => {
    const exact = (at + Number(since !== undefined)) * (unit as Unit).steps;
    const step = Math.round(exact);
    if (!(at >= 0 && Math.abs(exact - step) < 1e-6))
      refuse(
        rows[row][timeAt],
        `Expected a time from 0 that is a whole number of steps, not ${quote(rows[row][timeAt].text)}.`,
      );
    else if (seen.has(step)) refuse(rows[row][timeAt], `${timeTitle} ${at} is given twice.`);
    seen.add(step);
    return step;
  });
  const columns = figures.flatMap(([i, heading]): ObservedColumn[] => {
    let figure: Figure;
    try {
      figure = figureOf(graph, heading.text);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      refuse(
        heading,
        `${quote(heading.text)} is no figure of the model. ${error.problems[0].message}`,
      );
      return [];
    }
    const points = numbers(i).flatMap((observed, row) => {
      if (observed === undefined) return [];
      const cell = rows[row][i];
      if (figure.kind === "chance" && (observed < 0 || observed > 1))
        refuse(cell, `${quote(cell.text)} is no share. Write it as 40% or 0.4.`);
      return { at: times[row] as number, step: steps[row], observed };
    });
    if (points.length === 0) refuse(heading, `${quote(heading.text)} has no figures.`);
    return [{ title: heading.text, figure, points: points.sort((a, b) => a.step - b.step) }];
  });
  settle();
  return { file, timeTitle, unit: unit as Unit, columns };
}

function figureOf(graph: Graph, heading: string): Figure {
  const word = graph.plan.nodes.has(heading) ? "" : foldName(heading);
  if (word === "retention") return { kind: "chance", of: RETAINED };
  if (word === "active") return { kind: "active" };
  const [, total, pool] = /^all (gained|spent)\((.+)\)$/i.exec(heading) ?? [];
  if (total)
    return { kind: total.toLowerCase() as "gained", pool: findHolder(graph, pool.trim()).id };

  const text = nameOrExpression(graph, heading);
  const whole = parseMetricText(graph, text);
  // Checked with a number in the place of `active`, which metrics do not know.
  const checked = activesIn(graph, whole).reduce(
    (rest, { start, end }) => rest.slice(0, start) + "1".padEnd(end - start) + rest.slice(end),
    text,
  );
  const { statistics, combine, isPerRun } = readMetric(graph, checked, Number.MAX_SAFE_INTEGER);
  const [{ kind }] = statistics;
  if (combine || (kind !== "mean" && kind !== "chance") || callsOf(whole, MOMENTS).length > 0)
    throw metricError(
      text,
      0,
      "expected the mean or chance of something that a run has at each step.",
    );
  const inner = isPerRun || whole.type !== "apply" ? whole : whole.operands[0];
  const [of, where] = inner.type === "apply" && inner.name === "where" ? inner.operands : [inner];
  const textOf = ({ start, end }: Span): string => text.slice(start, end);
  const number = kind === "chance" && !isTest(of) ? `(${textOf(of)}) != 0` : textOf(of);
  return { kind, of: number, where: where && textOf(where) };
}
