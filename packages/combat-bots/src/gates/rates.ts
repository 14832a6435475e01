// Win rates by loadout, part, pair of parts and move. A draw is half a win.
import type { BattleEngine } from "../engine/interface.ts";
import { type EngineReport, HOLDS, THRESHOLDS } from "./report.ts";
import type { MoveTally } from "./tallies.ts";
import { winRate } from "./verdicts.ts";

/** A rate, beside the same rate in the earlier report where that has one. */
export interface Rate {
  readonly rate: number;
  readonly before: number | null;
}

export interface LoadoutRate extends Rate {
  /** Its place in the report's `loadouts`, and in `matchups`. */
  readonly index: number;
  readonly ids: readonly string[];
  /** Its parts' display names. */
  readonly name: string;
  /** Whether some unbeatable mix, of any size, uses it. */
  readonly inSupport: boolean;
  /** How it breaks `anti_nash`, in a few words each. */
  readonly faults: readonly string[];
}

/** A part, by the loadouts that hold it. */
export interface MemberRate extends Rate {
  readonly id: string;
  readonly name: string;
  readonly loadouts: number;
  /** How many of those are in the Nash support. */
  readonly inSupport: number;
}

/** Two parts that do better together than either does alone. */
export interface PairRate {
  readonly ids: readonly [string, string];
  readonly name: string;
  /** How many loadouts hold both, and their mean win rate. */
  readonly loadouts: number;
  readonly rate: number;
  /** The mean win rate of loadouts with only one of the two: the higher of the two such rates. */
  readonly alone: number;
}

export interface MoveRate {
  readonly id: string;
  readonly name: string;
  /** Its share of the total weight of all moves used. */
  readonly share: number;
  /** The mean win rate of the loadouts that used it, each weighed by how much it relied on the move. */
  readonly rate: number;
}

const PAIRS_KEPT = 20;

function namer({ parts }: BattleEngine): (id: string) => string {
  const names = new Map(parts.map(({ id, name = id }) => [id, name]));
  return (id) => names.get(id) ?? id;
}

/** Strongest first. */
export function loadoutRates(
  engine: BattleEngine,
  now: EngineReport,
  old: EngineReport | null,
): LoadoutRate[] {
  const nameOf = namer(engine);
  const earlier = new Map(old?.loadouts.map((each) => [each.ids.join("\n"), winRate(each)]));
  const small = now.small_equilibrium ?? [];
  return now.loadouts
    .map((each, index) => ({
      index,
      ids: each.ids,
      name: each.ids.map(nameOf).join(", "),
      rate: winRate(each),
      before: earlier.get(each.ids.join("\n")) ?? null,
      inSupport: now.nash_support.includes(index),
      faults: [
        !HOLDS.winRate(each) && `over ${THRESHOLDS.winRateMax}%`,
        small.includes(index) &&
          (small.length === 1 ? "unbeatable alone" : "in an unbeatable pair"),
      ].filter((fault) => fault !== false),
    }))
    .sort((a, b) => b.rate - a.rate || a.index - b.index);
}

/** The win rates of some loadouts. */
interface Group {
  count: number;
  sum: number;
}

const meanOf = ({ sum, count }: Group): number => sum / count;

/** Groups a report's loadouts under each key that `keysOf` gives for them. */
function groupsOf(
  report: EngineReport | null,
  keysOf: (ids: string[]) => string[],
): Map<string, Group> {
  const groups = new Map<string, Group>();
  for (const loadout of report?.loadouts ?? []) {
    for (const key of keysOf([...new Set(loadout.ids)])) {
      const { count, sum } = groups.get(key) ?? { count: 0, sum: 0 };
      groups.set(key, { count: count + 1, sum: sum + winRate(loadout) });
    }
  }
  return groups;
}

/** Strongest first. */
export function memberRates(
  engine: BattleEngine,
  now: EngineReport,
  old: EngineReport | null,
): MemberRate[] {
  const [groups, earlier] = [now, old].map((report) => groupsOf(report, (ids) => ids));
  return engine.parts
    .flatMap(({ id, name = id }) => {
      const [group, before] = [groups.get(id), earlier.get(id)];
      if (!group) return [];
      return {
        id,
        name,
        rate: meanOf(group),
        before: before ? meanOf(before) : null,
        loadouts: group.count,
        inSupport: now.nash_support.filter((i) => now.loadouts[i].ids.includes(id)).length,
      };
    })
    .sort((a, b) => b.rate - a.rate);
}

/**
 * The clearest first: a gain counts for more when more loadouts show it. Comparing with the better
 * of the two alone keeps a strong part from making every partner look guilty.
 */
export function pairRates(engine: BattleEngine, report: EngineReport): PairRate[] {
  const nameOf = namer(engine);
  const singles = groupsOf(report, (ids) => ids);
  // A line break can join the two ids, because no id holds one.
  const pairs = groupsOf(report, (ids) =>
    ids.sort().flatMap((a, i) => ids.slice(i + 1).map((b) => `${a}\n${b}`)),
  );
  return [...pairs]
    .flatMap(([key, both]) => {
      const ids = key.split("\n") as [string, string];
      const [a, b] = ids.map((id) => {
        const { count, sum } = singles.get(id) as Group;
        return { count: count - both.count, sum: sum - both.sum };
      });
      if (both.count < 2 || a.count === 0 || b.count === 0) return [];
      const better = meanOf(a) >= meanOf(b) ? a : b;
      const gain = meanOf(both) - meanOf(better);
      if (gain < 0.001 || meanOf(both) <= 0.5) return [];
      const name = ids.map(nameOf).join(" and ");
      const pair = { ids, name, loadouts: both.count, rate: meanOf(both), alone: meanOf(better) };
      return {
        pair,
        evidence: (gain * gain * both.count * better.count) / (both.count + better.count),
      };
    })
    .sort((a, b) => b.evidence - a.evidence)
    .slice(0, PAIRS_KEPT)
    .map(({ pair }) => pair);
}

const sum = (values: readonly number[]): number =>
  values.reduce((total, value) => total + value, 0);

/**
 * First comes the move that best explains which loadouts win: one that winners rely on much, and
 * losers little. Counting wins alone would blame whichever common move lands the last blow.
 */
export function moveRates(
  engine: BattleEngine,
  report: EngineReport,
  moves: readonly MoveTally[],
): MoveRate[] {
  const edges = report.loadouts.map((loadout) => winRate(loadout) - 0.5);
  const totals = edges.map((_, i) => sum(moves.map(({ points }) => points[i])));
  return moves
    .map(({ id, points }) => {
      const shares = points.map((each, i) => each / Math.max(1, totals[i]));
      const share = sum(shares) / shares.length;
      const covariance = sum(shares.map((each, i) => each * edges[i]));
      const spread = Math.sqrt(sum(shares.map((each) => (each - share) * (each - share))));
      const move = { id, name: engine.moveName(id), share, rate: 0.5 + covariance / sum(shares) };
      // In proportion to the covariance times the correlation, with the covariance's sign.
      return { move, evidence: spread === 0 ? 0 : (covariance * Math.abs(covariance)) / spread };
    })
    .sort((a, b) => b.evidence - a.evidence)
    .map(({ move }) => move);
}
