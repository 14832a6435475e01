// An audit in the words that the CLI and the page show.
import { count, number, percent } from "@tickwork/documents";
import type { Verdict } from "../audit/checks.ts";
import type { LogAudit } from "../audit/judge.ts";
import type { Luck } from "../audit/luck.ts";
import type { Standing } from "../audit/standing.ts";
import { sum } from "../banner/items.ts";
import { type Listing, NO_VALUE } from "./listing.ts";

/** A tier's hits by pull since its last hit, for the pulls that one rule covers. */
export interface RateChart {
  readonly title: string;
  readonly points: readonly { pull: number; trials: number; observed: number; expected: number }[];
  /** For a flat rate, what all of these pulls gave together. */
  readonly overall?: number;
  /** The pull that is furthest off, if the rule failed. */
  readonly worst?: number;
}

export interface AuditReport {
  readonly lead: readonly string[];
  /** In a word or three. */
  readonly verdict: string;
  /** The verdict in full, with the risk of a false alarm. */
  readonly conclusion: string;
  /** One row for each of the audit's `rules`. The notes say where each failure lies. */
  readonly rules: Listing;
  readonly luck: Listing;
  readonly impossible?: Listing & { readonly title: string };
  readonly charts: readonly RateChart[];
}

const VERDICTS = { passed: "No fault found", failed: "Failed", untested: "Untested" } as const;

/** `name` is the banner's. */
export function auditReport(name: string, audit: LogAudit): AuditReport {
  const { verdict, pulls, players, pools, order, columns, falseAlarm, rules } = audit;
  const untested = rules.filter(({ outcome }) => outcome === "untested").length;
  const rest = untested > 0 ? `, with ${count(untested, "rule")} untested` : "";
  const detail =
    verdict === "untested"
      ? ": this log cannot show whether the game keeps its rules."
      : `${rest}. An honest log fails at most ${number(100 * falseAlarm)}% of the time.`;
  const pool = pools.length > 0 ? ` in pool ${pools.join(" and ")}` : "";
  const roles = Object.entries(columns).map(([role, heading]) => `${role}=${heading}`);
  return {
    lead: [
      `${name}: ${count(pulls, "pull")} by ${count(players, "player")}${pool}, ${order} first.`,
      `Columns: ${roles.join(", ")}`,
    ],
    verdict: VERDICTS[verdict],
    conclusion: `${VERDICTS[verdict]}${detail}`,
    rules: {
      header: ["tier", "rule", "outcome", "trials", "hits", "expected", "p"],
      rows: rules.map(ruleRow),
      left: [0, 1, 2],
      notes: rules.filter(({ outcome }) => outcome === "failed").map(failureText),
    },
    luck: luckListing(audit),
    impossible: impossibleListing(audit),
    charts: rules.flatMap(chartOf),
  };
}

function ruleRow({ tier, rule, outcome, trials, hits, expected, pValue }: Verdict): string[] {
  const hasCounts = trials > 0 && rule !== "items";
  const counts = hasCounts ? [number(hits), number(expected, 5)] : [NO_VALUE, NO_VALUE];
  const p = pValue === undefined ? NO_VALUE : pValue < 1e-6 ? "<0.000001" : number(pValue, 2);
  return [tier, rule, outcome, number(trials), ...counts, p];
}

function failureText(verdict: Verdict): string {
  const { tier, rule, parts, worst, impossible } = verdict;
  const seen = ({ hits, expected }: Pick<Verdict, "hits" | "expected">): string =>
    `${count(hits, "hit")}, expected ${number(expected, 4)}`;
  const part = parts.find(({ of }) => of === worst);
  const place = typeof worst === "number" ? `on pull ${worst} since the last hit` : `for ${worst}`;
  const facts = [
    impossible > 0 && count(impossible, "impossible pull"),
    part && rule !== "items" && seen(verdict),
    part && parts.length > 1 && `furthest off ${place}: ${seen(part)}`,
    parts.length === 1 && typeof worst === "number" && rule === "ramp" && `all ${place}`,
  ];
  return `${tier}, ${rule}: ${facts.filter(Boolean).join("; ")}.`;
}

function luckListing({ standings, rules }: LogAudit): Listing {
  const hasCopies = standings.some(
    ({ hits, copies }) => copies && copies.expected !== hits.expected,
  );
  const cells = (luck: Luck | null): string[] => [
    luck ? number(luck.count) : NO_VALUE,
    luck?.expected == null ? NO_VALUE : number(luck.expected, 3),
    luck?.atMost == null ? NO_VALUE : percent(Math.max(luck.atMost, Number.EPSILON), 4),
  ];
  const counted = [rules[0]?.tier ?? "hits", ...(hasCopies ? ["copies"] : [])];
  const header = [
    ...["player", "luck", "pulls"],
    ...counted.flatMap((of) => [of, "expected", "or fewer"]),
    "now, for gacha odds",
  ];
  const rows = standings.map((each) => [
    each.player,
    luckWord((hasCopies && each.copies) || each.hits),
    number(each.pulls),
    ...cells(each.hits),
    ...(hasCopies ? cells(each.copies) : []),
    flagsOf(each),
  ]);
  const notes = [
    '"Or fewer" is the chance that a new player gets this many or fewer, in as many pulls.',
    `Unlucky: under 5% get so few ${hasCopies ? "copies" : "hits"}. Lucky: under 5% get so many.`,
  ];
  return { header, rows, left: [0, 1, header.length - 1], notes };
}

function luckWord({ atMost, atLeast }: Luck): string {
  if (atMost === null || atLeast === null) return NO_VALUE;
  return atMost < 0.05 ? "unlucky" : atLeast < 0.05 ? "lucky" : "ordinary";
}

function flagsOf({ start, unknown }: Standing): string {
  const flags = Object.entries(start).flatMap(([key, value]) => {
    const flag = `--${key.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
    return typeof value === "number" ? `${flag} ${value}` : value ? flag : [];
  });
  if (unknown.length > 0) flags.push(`(${unknown.join(", ")} not shown in full)`);
  return flags.join(" ");
}

function impossibleListing({ impossible, impossibleCount }: LogAudit): AuditReport["impossible"] {
  if (impossibleCount === 0) return undefined;
  const isCut = impossible.length < impossibleCount;
  return {
    title: count(impossibleCount, "impossible pull"),
    header: ["why", "player", "where"],
    rows: impossible.map(({ file, line, player, message }) => [message, player, `${file}:${line}`]),
    left: [0, 1, 2],
    notes: isCut ? [`Only the first ${number(impossible.length)} are kept.`] : [],
  };
}

/** A flat rate gets a chart of its own, since beside a ramp to 100% a fault at 0.6% cannot be seen. */
function chartOf({ tier, rule, parts, worst }: Verdict): RateChart[] {
  const seen = parts.filter(({ of, trials }) => typeof of === "number" && trials > 0);
  if ((rule !== "rate" && rule !== "ramp") || seen.length < 2) return [];
  const overall = sum(seen.map(({ hits }) => hits)) / sum(seen.map(({ trials }) => trials));
  const points = seen.map(({ of, trials, hits, expected }) => ({
    pull: Number(of),
    trials,
    observed: hits / trials,
    expected: expected / trials,
  }));
  return [
    {
      title: `${rule === "rate" ? "Base rate" : "Ramp"} of ${tier}`,
      points,
      overall: rule === "rate" ? overall : undefined,
      worst: typeof worst === "number" ? worst : undefined,
    },
  ];
}
