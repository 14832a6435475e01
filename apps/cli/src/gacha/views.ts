import type { Banner, Distribution } from "@tickwork/gacha-pity";
import { bar, type Cell, count, type Line, number, percent, table } from "../shell/text.ts";
import type { QuestionOptions } from "./options.ts";

const CHART_ROWS = 20;

/** `Character event: 2 copies, in batches of 10.` */
export function heading(
  banner: Banner,
  question: string,
  { item, singles }: QuestionOptions,
): string {
  const [{ pulls }] = banner.steps;
  const bought = !banner.single
    ? ", step by step"
    : pulls > 1 && !singles
      ? `, in batches of ${pulls}`
      : "";
  return `${banner.name}: ${question}${item ? ` of ${item.join(" or ")}` : ""}${bought}.`;
}

export const copiesText = (copies: number): string => count(copies, "copy", "copies");

export const QUANTILES = ["p10", "p50", "p90", "p99"] as const;

/** The chance that the goal is met by each of some pulls, up to where nearly everyone has met it. */
export function waitChart({ distribution }: Distribution, of = "chance"): Line[] {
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
  const added = rows.map(({ by }, i) => by - (rows[i - 1]?.by ?? 0));
  return table(
    ["by pull", of, "added"],
    rows.map(({ mark, by }, i) => [mark, percent(by), bar(added[i] / Math.max(...added))]),
    [2],
  );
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

/** The chance of each number of copies, less those too unlikely to see. */
export function copiesChart({ distribution }: Distribution): Line[] {
  const most = distribution.reduce((peak, [, chance]) => Math.max(peak, chance), 0);
  let atLeast = 1;
  const rows = distribution.flatMap(([copies, chance]): Cell[][] => {
    const row = [number(copies), percent(chance, 4), percent(atLeast, 4), bar(chance / most)];
    atLeast -= chance;
    return chance < 5e-7 ? [] : [row];
  });
  return table(["copies", "exactly", "at least", ""], rows, [3]);
}

export function distributionRows(named: Record<string, Distribution>): Cell[][] {
  const rows = Object.entries(named).flatMap(([of, { distribution }]) =>
    distribution.map(([value, chance]) => [of, value, chance]),
  );
  return [["of", "value", "probability"], ...rows];
}

/** Whether cost says anything that pulls do not. */
export function hasPrices({ currency, steps, single }: Banner): boolean {
  return (
    currency !== undefined ||
    [...steps, single ?? steps[0]].some(({ price, pulls }) => price !== pulls)
  );
}
