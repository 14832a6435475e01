import { number, percent } from "@tickwork/documents";
import type { Distribution } from "../distribution.ts";
import type { Histogram } from "./listing.ts";

const CHART_ROWS = 20;

/** The chance that the goal is met by each of some pulls, up to where nearly everyone has met it. */
export function waitHistogram({ distribution }: Distribution, of = "chance"): Histogram {
  let reached = 0;
  const cumulative = distribution.map(([pulls, chance]) => {
    reached += chance;
    return { pulls, by: reached > 1 - 1e-12 ? 1 : reached };
  });
  const shown = cumulative.slice(
    cumulative.findIndex(({ by }) => by >= 0.0005),
    cumulative.findIndex(({ by }) => by >= 0.9995) + 1,
  );
  const rows = marksOf(shown.map(({ pulls }) => pulls)).map((mark) => ({
    mark,
    by: cumulative.findLast(({ pulls }) => pulls <= mark)?.by ?? 0,
  }));
  const last = distribution[distribution.length - 1][0];
  const isCut = rows[rows.length - 1].mark < last;
  return {
    header: ["by pull", of],
    rows: rows.map(({ mark, by }) => [number(mark), percent(by)]),
    left: [],
    notes: isCut ? ["The rows stop where 99.95% of players are done."] : [],
    chances: rows.map(({ by }, i) => by - (rows[i - 1]?.by ?? 0)),
  };
}

/** The values themselves if they fit the chart, or else round numbers that cover them. */
function marksOf(values: readonly number[]): readonly number[] {
  if (values.length <= CHART_ROWS) return values;
  const [low, high] = [values[0], values[values.length - 1]];
  const unit = 10 ** Math.floor(Math.log10((high - low) / CHART_ROWS));
  const width = unit * ([2, 5].find((times) => times * unit * CHART_ROWS > high - low) ?? 10);
  const first = Math.ceil(low / width);
  return Array.from({ length: Math.ceil(high / width) - first + 1 }, (_, i) => (first + i) * width);
}

export function chanceOfAtLeast({ distribution }: Distribution, least: number): number {
  if (least <= distribution[0][0]) return 1;
  return distribution.reduce((all, [value, chance]) => all + (value >= least ? chance : 0), 0);
}

/** The chance of each number of copies, less those too unlikely to see. */
export function copiesHistogram(copies: Distribution): Histogram {
  const shown = copies.distribution.filter(([, chance]) => chance >= 5e-7);
  const isCut = shown.length < copies.distribution.length;
  return {
    header: ["copies", "exactly", "at least"],
    rows: shown.map(([value, chance]) => [
      number(value),
      percent(chance, 4),
      percent(chanceOfAtLeast(copies, value), 4),
    ]),
    left: [],
    notes: isCut ? ["Counts with a chance under 0.00005% are left out."] : [],
    chances: shown.map(([, chance]) => chance),
  };
}
