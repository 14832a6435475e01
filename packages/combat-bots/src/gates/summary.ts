// A report as a designer reads it. Rates are fractions of 1, and a draw is half a win.
import type { Catalog, Engine } from "@tickwork/combat-engines";
import { adviceOn } from "./advice.ts";
import type { EngineTally, Tallies } from "./job.ts";
import {
  type DuelReport,
  type GateReport,
  HOLDS,
  type LaneReport,
  matchesOf,
  type Score,
  THRESHOLDS,
} from "./report.ts";

/** A rate, beside the same rate in the earlier report where that has one. */
export interface Rate {
  readonly rate: number;
  readonly before: number | null;
}

/** One test within a gate. */
export interface Verdict {
  readonly gate: "anti_nash" | "monotonic" | "decisive";
  readonly what: string;
  readonly unit: "rate" | "count";
  readonly value: number;
  readonly before: number | null;
  readonly relation: "at most" | "at least" | "under";
  readonly limit: number;
  readonly pass: boolean;
}

export interface LoadoutRate extends Rate {
  /** Its place in the report's `loadouts`, and in `matchups`. */
  readonly index: number;
  readonly ids: readonly string[];
  readonly inSupport: boolean;
}

/** A species or card, by the loadouts that hold it. */
export interface MemberRate extends Rate {
  readonly id: string;
  readonly loadouts: number;
  /** How many of those are in the Nash support. */
  readonly inSupport: number;
}

export interface EngineSummary {
  readonly engine: Engine;
  readonly matches: number;
  readonly verdicts: readonly Verdict[];
  /** Strongest first. */
  readonly loadouts: readonly LoadoutRate[];
  /** Strongest first. */
  readonly members: readonly MemberRate[];
  /** The species or cards that no loadout holds, and so that the gates did not try. */
  readonly untried: readonly string[];
  /** Slot 0's share of the matches that had a winner. */
  readonly firstSlot: Rate;
  readonly draws: Rate;
  /** `matchups[i][j]` is loadout i's win rate against j. */
  readonly matchups: readonly (readonly number[])[];
  /** What to change first, in sentences. */
  readonly advice: readonly string[];
}

type Reported = DuelReport | LaneReport;

const winRate = (score: Score): number => (score.wins + score.draws / 2) / matchesOf(score);
const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The data behind the gates' table, one entry for each engine. `before` is an earlier report. */
export function summariseGates(
  catalog: Catalog,
  tallies: Tallies,
  report: GateReport,
  before: GateReport | null = null,
): EngineSummary[] {
  return (["duel", "lane"] as const).flatMap((engine) => {
    const [now, old] = [report[engine], before?.[engine] ?? null];
    if (now === null) return [];
    const ids = [...((engine === "duel" ? catalog.species : catalog.lane?.cards)?.keys() ?? [])];
    const compare = (of: (each: Reported) => number): Rate => ({
      rate: of(now),
      before: old && of(old),
    });
    const earlier = old && verdictsOf(old, engine);
    const members = memberRates(ids, now, old);
    const { wins } = tallies[engine] as EngineTally;
    const summary: Omit<EngineSummary, "advice"> = {
      engine,
      matches: now.matches,
      verdicts: verdictsOf(now, engine).map((verdict) => ({
        ...verdict,
        before: earlier?.find(({ what }) => what === verdict.what)?.value ?? null,
      })),
      loadouts: loadoutRates(now, old),
      members,
      untried: ids.filter((id) => !members.some((member) => member.id === id)),
      firstSlot: compare((each) => (decided(each) === 0 ? 0.5 : each.slot0_wins / decided(each))),
      draws: compare((each) => 1 - decided(each) / each.matches),
      matchups: wins.map((row, i) =>
        row.map(
          (won, j) => (tallies.matchesPerPair + won - wins[j][i]) / (2 * tallies.matchesPerPair),
        ),
      ),
    };
    return { ...summary, advice: adviceOn(summary) };
  });
}

function decided({ loadouts }: Reported): number {
  return loadouts.reduce((sum, { wins }) => sum + wins, 0);
}

function loadoutRates(now: Reported, old: Reported | null): LoadoutRate[] {
  const earlier = new Map(old?.loadouts.map((each) => [each.ids.join(), winRate(each)]));
  return now.loadouts
    .map((each, index) => ({
      index,
      ids: each.ids,
      rate: winRate(each),
      before: earlier.get(each.ids.join()) ?? null,
      inSupport: now.nash_support.includes(index),
    }))
    .sort((a, b) => b.rate - a.rate || a.index - b.index);
}

function memberRates(ids: readonly string[], now: Reported, old: Reported | null): MemberRate[] {
  const ratesWith = (id: string, report: Reported | null): number[] =>
    report?.loadouts.filter((each) => each.ids.includes(id)).map(winRate) ?? [];
  return ids
    .flatMap((id) => {
      const [rates, earlier] = [ratesWith(id, now), ratesWith(id, old)];
      if (rates.length === 0) return [];
      return {
        id,
        rate: mean(rates),
        before: earlier.length > 0 ? mean(earlier) : null,
        loadouts: rates.length,
        inSupport: now.nash_support.filter((i) => now.loadouts[i].ids.includes(id)).length,
      };
    })
    .sort((a, b) => b.rate - a.rate || ids.indexOf(a.id) - ids.indexOf(b.id));
}

function verdictsOf(report: Reported, engine: Engine): Verdict[] {
  const noun = engine === "duel" ? "team" : "deck";
  const rated = (
    gate: Verdict["gate"],
    what: string,
    value: number,
    relation: Verdict["relation"],
    percent: number,
    pass: boolean,
  ): Verdict => ({
    gate,
    what,
    unit: "rate",
    value,
    before: null,
    relation,
    limit: percent / 100,
    pass,
  });
  const { loadouts, levels, small_equilibrium: small, nash_support: support } = report;
  const best = loadouts.reduce((most, each) => Math.max(most, winRate(each)), 0);

  const verdicts: Verdict[] = [
    rated(
      "anti_nash",
      `best ${noun}'s win rate`,
      best,
      "at most",
      THRESHOLDS.winRateMax,
      loadouts.every(HOLDS.winRate),
    ),
    {
      gate: "anti_nash",
      what: `${noun}s in an unbeatable mix`,
      unit: "count",
      value: (small ?? support).length,
      before: null,
      relation: "at least",
      limit: 3,
      pass: small === null,
    },
    ...levels.map((each) => {
      const what = `level ${each.level} beats level ${each.level - 1}`;
      const value = each.wins / matchesOf(each);
      return rated(
        "monotonic",
        what,
        value,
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
      "core kills",
      kills / matches,
      "at least",
      THRESHOLDS.coreKillsMin,
      HOLDS.coreKills(kills, matches),
    ),
    rated(
      "decisive",
      "core kills without bypass",
      plain.core_kills / plain.matches,
      "under",
      THRESHOLDS.noBypassBelow,
      HOLDS.noBypass(plain.core_kills, plain.matches),
    ),
  ];
}
