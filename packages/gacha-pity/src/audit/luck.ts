import { ProblemError } from "@tickwork/documents";
import type { Banner, Item } from "../banner/banner.ts";
import { arrivals } from "../exact/arrivals.ts";
import { machineOf } from "../exact/machine.ts";
import { narrow } from "../exact/narrow.ts";
import { cumulative, type Series, valueAt } from "../exact/series.ts";
import { boundedStates } from "../exact/worst.ts";
import { LIMITS } from "../limits.ts";
import { freshCounters } from "../rules.ts";

/** Where a count stands among all players who make as many pulls from empty counters. */
export interface Luck {
  readonly count: number;
  /** These three are null where the exact distribution is too large to work out. */
  readonly expected: number | null;
  /** The chance of this many or fewer, and of this many or more. */
  readonly atMost: number | null;
  readonly atLeast: number | null;
}

/** Luck comes with every audit, so it gets about a second. */
const WORK_MAX = LIMITS.work / 10;

/** One pass over the arrivals serves every player: the kth tells each their chance of k or more. */
export function luckOf(
  banner: Banner,
  wanted: readonly Item[],
  players: readonly { readonly pulls: number; readonly count: number }[],
): Luck[] {
  const lucks = players.map(({ count }) => ({ count, atMost: 1, atLeast: Number(count === 0) }));
  const byCount = new Map<number, number[]>();
  const means = new Map<number, number>();
  let horizon = 0;
  for (const [i, { pulls, count }] of players.entries()) {
    if (pulls > LIMITS.luckPulls) continue;
    byCount
      .set(count, byCount.get(count) ?? [])
      .get(count)
      ?.push(i);
    means.set(pulls, 0);
    horizon = Math.max(horizon, pulls);
  }
  let reached: Series = { from: 0, chances: Float64Array.of(1) };
  const by = (pulls: number): number => Math.min(1, valueAt(reached, pulls));
  try {
    const machine = machineOf(narrow(banner, new Set(wanted)), [freshCounters(banner)]);
    const isBounded = boundedStates(machine).length === machine.states.length;
    const drops = arrivals(machine, { horizon, isBounded, copies: 0, workMax: WORK_MAX });
    for (let k = 1, most = 1; most > 0; k++) {
      reached = cumulative(drops.next().value);
      for (const [pulls, mean] of means) means.set(pulls, mean + by(pulls));
      for (const i of byCount.get(k) ?? []) lucks[i].atLeast = by(players[i].pulls);
      for (const i of byCount.get(k - 1) ?? []) lucks[i].atMost = 1 - by(players[i].pulls);
      most = by(horizon);
    }
  } catch (error) {
    if (!(error instanceof ProblemError && error.code === "over-budget")) throw error;
    // Those with too few pulls for any more arrivals are already done.
    for (const pulls of means.keys()) if (by(pulls) > 0) means.delete(pulls);
  }
  return lucks.map((luck, i) => {
    const expected = means.get(players[i].pulls);
    return expected === undefined
      ? { ...luck, expected: null, atMost: null, atLeast: null }
      : { ...luck, expected };
  });
}
