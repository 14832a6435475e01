import type { LogAudit, Luck, Verdict } from "@tickwork/gacha-pity";
import { type Cell, count, dim, type Line, number, percent, table } from "../shell/text.ts";

type Standing = LogAudit["standings"][number];

const ROWS_SHOWN = 20;
const VERDICTS = {
  passed: { style: "green", text: "No fault found" },
  failed: { style: "red", text: "Failed" },
  untested: {
    style: "yellow",
    text: "Untested: this log cannot show whether the game keeps its rules",
  },
} as const;

export function auditLines(name: string, audit: LogAudit, showsAll: boolean): Line[] {
  const {
    verdict,
    pulls,
    players,
    pools,
    order,
    columns,
    falseAlarm,
    rules,
    impossible,
    impossibleCount,
  } = audit;
  const untested = rules.filter(({ outcome }) => outcome === "untested").length;
  const { style, text } = VERDICTS[verdict];
  const rest =
    untested > 0 && verdict !== "untested" ? `, with ${count(untested, "rule")} untested` : "";
  const risk =
    verdict === "untested"
      ? ""
      : ` An honest log fails at most ${number(100 * falseAlarm)}% of the time.`;
  return [
    `${name}: ${count(pulls, "pull")} by ${count(players, "player")}${pools.length > 0 ? ` in pool ${pools.join(" and ")}` : ""}, ${order} first.`,
    `Columns: ${Object.entries(columns)
      .map(([role, heading]) => `${role}=${heading}`)
      .join(", ")}`,
    "",
    ...table(
      ["tier", "rule", "trials", "hits", "expected", "p", "outcome"],
      rules.map(verdictRow),
      [0, 1, 6],
    ),
    "",
    ...luckLines(audit, showsAll ? Infinity : ROWS_SHOWN),
    ...(impossibleCount > 0 ? ["", `${count(impossibleCount, "impossible pull")}:`] : []),
    ...impossible
      .slice(0, ROWS_SHOWN)
      .map(({ file, line, player, message }) => `${file}:${line}  ${player}  ${message}`),
    ...(impossibleCount > ROWS_SHOWN ? ["--csv lists more."] : []),
    "",
    { style, text: `${text}${rest}.${risk}` },
  ];
}

function luckLines({ standings, rules }: LogAudit, most: number): Line[] {
  const shown = standings.slice(0, most);
  const hasCopies = shown.some(({ hits, copies }) => copies && copies.expected !== hits.expected);
  const cells = (luck: Luck | null): Cell[] => [
    luck?.count ?? null,
    luck?.expected == null ? null : number(luck.expected, 3),
    luck?.atMost == null ? null : percent(Math.max(luck.atMost, Number.EPSILON), 4),
  ];
  const header = [
    "player",
    "pulls",
    ...[rules[0]?.tier ?? "hits", ...(hasCopies ? ["copies"] : [])].flatMap((of) => [
      of,
      "expected",
      "or fewer",
    ]),
    "luck",
    "now, for gacha odds",
  ];
  const rows = shown.map((each) => [
    each.player,
    each.pulls,
    ...cells(each.hits),
    ...(hasCopies ? cells(each.copies) : []),
    luckWord((hasCopies && each.copies) || each.hits),
    `${flagsOf(each)}${each.unknown.length > 0 ? ` (${each.unknown.join(", ")} not shown in full)` : ""}`.trim(),
  ]);
  return [
    ...table(header, rows, [0, header.length - 2, header.length - 1]),
    dim(
      '"Or fewer" is the chance of so few in as many pulls from empty counters. Outside the middle 90% is lucky or unlucky.',
    ),
    ...(standings.length > most
      ? [`--per-player lists all ${count(standings.length, "player")}.`]
      : []),
  ];
}

function luckWord({ atMost, atLeast }: Luck): string | null {
  if (atMost === null || atLeast === null) return null;
  return atMost < 0.05 ? "unlucky" : atLeast < 0.05 ? "lucky" : "ordinary";
}

function flagsOf({ start }: Standing): string {
  const flags = Object.entries(start).flatMap(([key, value]) => {
    const flag = `--${key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
    return typeof value === "number" ? `${flag} ${value}` : value ? flag : [];
  });
  return flags.join(" ");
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

function verdictRow({
  tier,
  rule,
  trials,
  hits,
  expected,
  pValue,
  outcome,
  parts,
  worst,
}: Verdict): Cell[] {
  const part = parts.length > 1 ? parts.find(({ of }) => of === worst) : undefined;
  const where =
    part &&
    `${typeof part.of === "number" ? "on pull " : ""}${part.of}: ${count(part.hits, "hit")}, expected ${number(part.expected, 4)}`;
  const counts = trials === 0 || rule === "items" ? [null, null] : [hits, number(expected, 5)];
  const p = pValue === undefined ? null : pValue < 1e-6 ? "<0.000001" : number(pValue, 2);
  return [tier, rule, trials, ...counts, p, where ? `${outcome} (${where})` : outcome];
}
