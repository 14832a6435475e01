import {
  type Comparison,
  estimateText,
  type Observed,
  readObserved,
  valueText,
} from "@tickwork/loop-state";
import { Option } from "commander";
import { readSheetFile } from "../shell/sheets.ts";
import { bold, type Cell, dim, type Line, table } from "../shell/text.ts";
import { estimateCells, noteLines } from "./estimates.ts";
import type { LoadedModel } from "./model.ts";
import type { ModelOptions } from "./options.ts";

export const OBSERVED = new Option(
  "--observed <sheet.csv>",
  "the game's real figures by step, such as retention or the mean level",
);

export function observedIn(
  { graph }: LoadedModel,
  { observed, decimalMark }: ModelOptions & { readonly observed?: string },
): Observed | undefined {
  return observed === undefined
    ? undefined
    : readObserved(graph, readSheetFile(observed), { decimalMark });
}

const ROWS_MAX = 20;

export function comparisonLines(comparison: Comparison): Line[] {
  const { columns, timeTitle } = comparison;
  const lines = columns.flatMap(({ points, partsAt, finding }) => {
    const stride = Math.ceil(points.length / ROWS_MAX);
    const shown = points.filter(
      ({ at }, i) => i % stride === 0 || i === points.length - 1 || at === partsAt,
    );
    return [
      "",
      bold(finding),
      ...table(
        [timeTitle, "real", "model", ""],
        shown.map(({ at, observed, model, isApart }) => [
          at,
          valueText(observed, model),
          estimateText({ ...model, sameInRuns: undefined }),
          isApart ? "apart" : "",
        ]),
        [3],
      ),
      ...(stride > 1 ? [dim("Some rows are left out. --json and --html give them all.")] : []),
    ];
  });
  return [...lines, ...noteLines(comparison)];
}

export function comparisonRows({ columns }: Comparison): Cell[][] {
  return [
    ["figure", "time", "step", "real", "apart", "model", "low", "high", "method"],
    ...columns.flatMap(({ title, points }) =>
      points.map(({ at, step, observed, isApart, model }) => [
        title,
        at,
        step,
        observed,
        Number(isApart),
        ...estimateCells(model),
      ]),
    ),
  ];
}
