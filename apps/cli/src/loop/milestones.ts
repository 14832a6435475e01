import {
  type Estimate,
  type Milestones,
  marginOf,
  marginText,
  pluralOf,
} from "@tickwork/loop-state";
import { bar, bold, type Cell, type Line, number, percent, table } from "../shell/text.ts";
import { estimateCells, finite, noteLines } from "./estimates.ts";

export function milestonesLines(result: Milestones): Line[] {
  const { of, unit, milestones, walls } = result;
  const time = ({ value }: Estimate): string => (value === Infinity ? "never" : number(value, 4));
  const longest = milestones.reduce((most, { stay }) => Math.max(most, stay.value || 0), 0);
  const rows = milestones.map(({ value, p10, p50, p90, never, stay, wall }): Cell[] => [
    value,
    ...[p10, p50, p90].map(time),
    never.value > 0 ? percent(never.value) : "",
    Number.isNaN(stay.value) ? null : marginText(stay.value, marginOf(stay)),
    [
      stay.value > 0 ? bar(stay.value / longest, 20) : "",
      wall ? `WALL, ${number(wall, 2)} times its neighbours` : "",
    ]
      .join(" ")
      .trim(),
  ]);
  const found =
    walls.length === 0
      ? "No wall."
      : `${walls.length === 1 ? "A wall" : "Walls"} at ${walls.map((each) => number(each)).join(", ")}.`;
  return [
    "",
    bold(`When players reach each value of ${of}, in ${pluralOf(unit.name)}. ${found}`),
    ...table([of, "p10", "p50", "p90", "never", "stay", ""], rows, [6]),
    ...noteLines(result),
  ];
}

export function milestonesRows({ unit, milestones }: Milestones): Cell[][] {
  return [
    [
      "value",
      "unit",
      "p10",
      "p50",
      "p90",
      "never",
      "wall",
      "stay",
      "stay low",
      "stay high",
      "method",
    ],
    ...milestones.map(({ value, p10, p50, p90, never, stay, wall }) => [
      value,
      unit.name,
      ...[p10, p50, p90, never].map((each) => finite(each.value)),
      Number(wall !== undefined),
      ...estimateCells(stay),
    ]),
  ];
}
