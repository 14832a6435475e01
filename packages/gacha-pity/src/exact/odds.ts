import { ProblemError, validate } from "@tickwork/documents";
import type { Banner } from "../banner/banner.ts";
import { type Distribution, summarise } from "../distribution.ts";
import { type Budget, copiesSchema, Goal, type GoalOptions, type Spent } from "../goal.ts";
import { LIMITS, overBudget } from "../limits.ts";
import { arrivals } from "./arrivals.ts";
import { type Machine, machineOf } from "./machine.ts";
import { narrow } from "./narrow.ts";
import { cumulative, end, type Series, valueAt } from "./series.ts";
import { boundedStates, worstCases } from "./worst.ts";

export interface Wait extends Distribution {
  /** The worst case, or null if it is unbounded. */
  readonly worst: number | null;
}

export interface Odds {
  readonly copies: number;
  readonly pulls: Wait;
  readonly cost: Wait;
  /** The chance to be still short when the first gift or spark comes, if one does. */
  readonly needsGift?: number;
}

/** Chances below this are left out of a distribution's far tail. */
const TAIL = 1e-15;

/** The exact pulls and cost that a player needs for so many copies. */
export function odds(
  banner: Banner,
  options: GoalOptions & { readonly copies?: number } = {},
): Odds {
  const copies = validate(copiesSchema, options.copies ?? 1, {
    path: ["copies"],
    code: "bad-option",
  });
  const goal = new Goal(banner, options);
  const machine = machineFor(goal);
  const bounded = boundedStates(machine);
  const worst = worstPurchase(goal, worstCases(machine, bounded, copies));
  if (!worst && !machine.isWanted.includes(true))
    throw new ProblemError({ code: "never-drops", message: "No pull can give what is asked for." });

  const isBounded = bounded.length === machine.states.length;
  const drops = arrivals(machine, { horizon: worst?.pulls ?? Infinity, isBounded, copies });
  const reachedBy: Series[] = [{ from: 0, chances: Float64Array.of(1) }];
  while (reachedBy.length <= copies) {
    const series = cumulative(drops.next().value);
    // Without gifts only the last series is read, and the others need not be kept.
    if (banner.gifts.length === 0) reachedBy[reachedBy.length - 1] = series;
    reachedBy.push(series);
  }

  const [pulls, cost]: [number, number][][] = [[], []];
  let [reached, needsGift]: [number, number?] = [0];
  for (const spent of goal.purchases()) {
    const series = reachedBy[Math.max(0, copies - spent.gifts)];
    const chance = valueAt(series, spent.pulls) - reached;
    if (chance > 0) {
      pulls.push([spent.pulls, chance]);
      cost.push([spent.cost, chance]);
      reached += chance;
    }
    if (spent.gifts > 0) needsGift ??= Math.max(0, 1 - valueAt(reachedBy[copies], spent.pulls));
    if (reached > 1 - TAIL || (reached > 1 - 1e-9 && spent.pulls >= end(series))) break;
    if (spent.pulls > LIMITS.pulls)
      throw overBudget(`a player can need over ${LIMITS.pulls} pulls`);
  }
  return {
    copies,
    pulls: { ...summarise(pulls), worst: worst?.pulls ?? null },
    cost: { ...summarise(cost), worst: worst?.cost ?? null },
    needsGift,
  };
}

export interface Haul {
  /** What the budget buys, and what that costs. */
  readonly pulls: number;
  readonly cost: number;
  readonly copies: Distribution;
}

/** The exact copies that a player gets by spending all of a budget. */
export function haul(banner: Banner, options: GoalOptions & { readonly budget: Budget }): Haul {
  const goal = new Goal(banner, options);
  const { pulls, cost, gifts } = goal.afford(options.budget);
  const machine = machineFor(goal);
  const isBounded = boundedStates(machine).length === machine.states.length;
  const drops = arrivals(machine, { horizon: pulls, isBounded, copies: 0 });
  const atLeast = [1];
  for (let chance = 1; chance > TAIL; atLeast.push(chance))
    chance = valueAt(cumulative(drops.next().value), pulls);
  const exactly = atLeast
    .slice(1)
    .map((more, i): [number, number] => [gifts + i, atLeast[i] - more]);
  return { pulls, cost, copies: summarise(exactly.filter(([, chance]) => chance > 10 * TAIL)) };
}

function machineFor({ banner, wanted, start }: Goal): Machine {
  return machineOf(narrow(banner, wanted), [start]);
}

/** The first purchase by which even the unluckiest player has the copies, drawn or given. */
function worstPurchase(goal: Goal, worstDrawn: readonly number[]): Spent | undefined {
  const copies = worstDrawn.length - 1;
  const giftsMax = goal.giftsAt(Infinity);
  if (worstDrawn[Math.max(0, copies - giftsMax)] === Infinity) return undefined;
  for (const spent of goal.purchases())
    if (spent.pulls >= worstDrawn[Math.max(0, copies - spent.gifts)]) return spent;
}
