import type { Distribution, Histogram, Listing, Report } from "@tickwork/gacha-pity";
import { bar, type Cell, type Line, table } from "../shell/text.ts";

export function drawTable({ header, rows, left, notes }: Listing): Line[] {
  return [...table(header, rows, left), ...notes];
}

export function drawHistogram({ header, rows, notes, chances }: Histogram): Line[] {
  const most = chances.reduce((a, b) => Math.max(a, b), 0);
  return drawTable({
    header: [...header, ""],
    rows: rows.map((row, i) => [...row, bar(chances[i] / most)]),
    left: [header.length],
    notes,
  });
}

export function drawReport({ lead, summary, histogram }: Report): Line[] {
  return [...lead, "", ...drawTable(summary), "", ...drawHistogram(histogram)];
}

export function distributionRows(named: Record<string, Distribution>): Cell[][] {
  const rows = Object.entries(named).flatMap(([of, { distribution }]) =>
    distribution.map(([value, chance]) => [of, value, chance]),
  );
  return [["of", "value", "probability"], ...rows];
}
