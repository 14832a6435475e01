import { percent } from "@tickwork/documents";
import { type EngineReport, HOLDS, matchesOf, type Score, THRESHOLDS } from "./report.ts";

/** One test within a gate. */
export interface Verdict {
  readonly gate: "anti_nash" | "monotonic" | "decisive";
  /** What the test counts, and a word or two for the head of a column. */
  readonly what: string;
  readonly short: string;
  readonly unit: "rate" | "count";
  readonly value: number;
  /** True where the search stopped at the limit, so that the real figure may be higher. */
  readonly orMore: boolean;
  readonly before: number | null;
  readonly relation: "at most" | "at least" | "under";
  readonly limit: number;
  readonly pass: boolean;
}

/** What a test found, as a table shows it. */
export function foundText({ unit, value, orMore }: Verdict): string {
  return unit === "rate" ? percent(value, 2) : `${value}${orMore ? " or more" : ""}`;
}

/** What a test needs, such as "at most 65%". */
export function neededText({ unit, relation, limit }: Verdict): string {
  return `${relation} ${unit === "rate" ? percent(limit, 0) : limit}`;
}

/** A draw is half a win. */
export const winRate = (score: Score): number => (score.wins + score.draws / 2) / matchesOf(score);

/** `noun` is the engine's word for a loadout. */
export function verdictsOf(report: EngineReport, noun: string): Verdict[] {
  const rated = (
    gate: Verdict["gate"],
    [short, what]: readonly [string, string],
    value: number,
    relation: Verdict["relation"],
    percent: number,
    pass: boolean,
  ): Verdict => ({
    gate,
    what,
    short,
    unit: "rate",
    value,
    orMore: false,
    before: null,
    relation,
    limit: percent / 100,
    pass,
  });
  const { loadouts, levels, small_equilibrium: small } = report;
  const best = loadouts.reduce((most, each) => Math.max(most, winRate(each)), 0);

  const verdicts: Verdict[] = [
    rated(
      "anti_nash",
      [`best ${noun}`, `best ${noun}'s win rate`],
      best,
      "at most",
      THRESHOLDS.winRateMax,
      loadouts.every(HOLDS.winRate),
    ),
    {
      gate: "anti_nash",
      what: `${noun}s in the smallest unbeatable mix`,
      short: "mix",
      unit: "count",
      value: small?.length ?? 3,
      orMore: small === null,
      before: null,
      relation: "at least",
      limit: 3,
      pass: small === null,
    },
    ...levels.map((each) => {
      const what = `matches that level ${each.level} wins against level ${each.level - 1}`;
      return rated(
        "monotonic",
        [`level ${each.level}`, what],
        each.wins / matchesOf(each),
        "at least",
        THRESHOLDS.levelWinsMin,
        HOLDS.level(each),
      );
    }),
  ];
  if (!("core_kills" in report)) return verdicts;
  const { core_kills: kills, matches, no_bypass: plain } = report;
  return [
    ...verdicts,
    rated(
      "decisive",
      ["core kills", "matches in which a core falls"],
      kills / matches,
      "at least",
      THRESHOLDS.coreKillsMin,
      HOLDS.coreKills(kills, matches),
    ),
    rated(
      "decisive",
      ["no bypass", "the same, with no bypass card"],
      plain.core_kills / plain.matches,
      "under",
      THRESHOLDS.noBypassBelow,
      HOLDS.noBypass(plain.core_kills, plain.matches),
    ),
  ];
}
