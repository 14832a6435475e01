import { auditReport, type LogAudit, type Luck } from "@tickwork/gacha-pity";
import { type Cell, count, type Line } from "../shell/text.ts";
import { drawTable } from "./views.ts";

const ROWS_SHOWN = 20;
const STYLES = { passed: "green", failed: "red", untested: "yellow" } as const;

export function auditLines(name: string, audit: LogAudit, showsAll: boolean): Line[] {
  const { lead, rules, luck, impossible, conclusion } = auditReport(name, audit);
  const players = showsAll ? luck.rows : luck.rows.slice(0, ROWS_SHOWN);
  const faults = impossible && [
    "",
    `${impossible.title}:`,
    ...impossible.rows.slice(0, ROWS_SHOWN).map((row) => row.toReversed().join("  ")),
    ...(impossible.rows.length > ROWS_SHOWN ? ["--csv lists more."] : []),
    ...impossible.notes,
  ];
  return [
    ...lead,
    "",
    ...drawTable(rules),
    "",
    ...drawTable({ ...luck, rows: players }),
    ...(players.length < luck.rows.length
      ? [`--per-player lists all ${count(luck.rows.length, "player")}.`]
      : []),
    ...(faults ?? []),
    "",
    { style: STYLES[audit.verdict], text: conclusion },
  ];
}

export function standingRows({ standings }: LogAudit): Cell[][] {
  const cells = (luck: Luck | null): Cell[] =>
    luck ? [luck.count, luck.expected, luck.atMost, luck.atLeast] : [null, null, null, null];
  const headings = (of: string): string[] => [
    of,
    `${of} expected`,
    `${of} or fewer`,
    `${of} or more`,
  ];
  const keys = Object.keys(standings[0].start);
  return [
    ["player", "pulls", ...headings("hits"), ...headings("copies"), ...keys, "unknown"],
    ...standings.map(({ player, pulls, hits, copies, start, unknown }) => [
      player,
      pulls,
      ...cells(hits),
      ...cells(copies),
      ...Object.values(start).map((value) => (typeof value === "number" ? value : String(value))),
      unknown.join(" "),
    ]),
  ];
}
