import type { Banner } from "../banner/banner.ts";
import { LIMITS, overBudget } from "../limits.ts";
import { advance, type Counters, copyOf, forEachOutcome, isLive } from "../rules.ts";
import type { Narrowed } from "./narrow.ts";

/** A banner's reachable states, written out. The edges of state s are `first[s]` up to `first[s + 1]`. */
export interface Machine {
  readonly states: readonly Counters[];
  /** The state of each start that was asked for. */
  readonly starts: readonly number[];
  readonly first: readonly number[];
  readonly to: readonly number[];
  readonly chance: readonly number[];
  readonly item: readonly number[];
  readonly isWanted: readonly boolean[];
}

/** States are numbered in the order found, so a run of misses leads to ever higher numbers. */
export function machineOf(
  { banner, wanted, project }: Narrowed,
  from: readonly Counters[],
): Machine {
  const states: Counters[] = [];
  const numbers = new Map<number, number>();
  const numberOf = (at: Counters): number => {
    const key = keyOf(banner, at);
    const known = numbers.get(key);
    if (known !== undefined) return known;
    if (states.length === LIMITS.states)
      throw overBudget(`it has over ${LIMITS.states} pity states`);
    numbers.set(key, states.length);
    return states.push(at) - 1;
  };
  const starts = from.map((at) => numberOf(project(at)));
  const [first, to, chance, item]: number[][] = [[0], [], [], []];
  const isWanted: boolean[] = [];
  for (const at of states) {
    forEachOutcome(banner, at, (outcome, odds) => {
      const next = copyOf(at);
      advance(banner, next, outcome);
      to.push(numberOf(next));
      chance.push(odds);
      item.push(outcome.index);
      isWanted.push(wanted.has(outcome));
    });
    first.push(to.length);
  }
  return { states, starts, first, to, chance, item, isWanted };
}

/** Equal for two sets of counters that no later pull can tell apart. */
function keyOf(banner: Banner, at: Counters): number {
  const { tiers, ceiling, softCeiling, steps } = banner;
  let key = 0;
  const digit = (value: number, most: number): void => {
    key = key * (most + 1) + Math.min(value, most);
  };
  if (ceiling || softCeiling) {
    const reach = Math.max(
      isLive(ceiling, at) ? ceiling.pulls : 0,
      isLive(softCeiling, at) ? softCeiling.pulls : 0,
    );
    digit(Math.min(at.sinceCopy, reach), LIMITS.span);
    digit(Number(at.hasCopy && (ceiling?.repeat === false || softCeiling?.repeat === false)), 1);
  }
  if (steps.length > 1 || steps[0].pulls > 1) {
    digit(at.offset, steps.length > 1 ? 2 * LIMITS.span : steps[0].pulls);
    digit(at.step, steps.length - 1);
    digit(Number(at.floorMet && steps[at.step].floor?.upgrade === "ifMissed"), 1);
  }
  for (let i = 0; i < tiers.length; i++) {
    const { missesMax, batchRamp, featured } = tiers[i];
    digit(at.misses[i], missesMax);
    if (batchRamp)
      digit(Math.floor((at.held[i] ?? 0) / batchRamp.pulls), missesMax / batchRamp.pulls);
    if (!featured) continue;
    digit(at.losses[i], featured.guarantee ?? 0);
    digit(at.streaks[i], featured.lossStreak?.winAt ?? 0);
    digit(at.fatePoints, featured.fatePoints ?? 0);
  }
  for (let i = 0; i < at.drawn.length; i++) digit(at.drawn[i], banner.items[i].count);
  if (key > Number.MAX_SAFE_INTEGER) throw overBudget("it has too many counters");
  return key;
}
