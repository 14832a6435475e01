import type { Banner, Ceiling, Item } from "../banner/banner.ts";
import { sum } from "../banner/items.ts";
import { LIMITS, overBudget } from "../limits.ts";
import { boughtSingly } from "../pull.ts";
import { dueFloor, forEachOutcome, freshCounters, meets } from "../rules.ts";
import { type Machine, machineOf } from "./machine.ts";
import { narrow } from "./narrow.ts";

/** Long-run hits per pull. Gifts, and a ceiling that does not repeat, play no part. */
export interface Rates {
  readonly tiers: readonly {
    readonly id: string;
    readonly rate: number;
    readonly items: readonly {
      readonly id: string;
      readonly featured: boolean;
      readonly rate: number;
    }[];
  }[];
  /** For each step with a floor, from 1: the share of its purchases in which the floor changes a pull. */
  readonly floors: readonly {
    readonly step: number;
    readonly tier: string;
    readonly fires: number;
  }[];
}

export function longRunRates(given: Banner, { singles }: { singles?: boolean } = {}): Rates {
  const lasting = (rule?: Ceiling): Ceiling | undefined => (rule?.repeat ? rule : undefined);
  const banner = {
    ...(singles ? boughtSingly(given) : given),
    ceiling: lasting(given.ceiling),
    softCeiling: lasting(given.softCeiling),
  };
  const floors: Rates["floors"][number][] = [];
  const tiers = banner.tiers.map(({ id, items }, tier) => {
    const narrowed = narrow(banner, new Set(items));
    const machine = machineOf(narrowed, [freshCounters(banner)]);
    const shares = stationary(machine);
    const rates = narrowed.banner.items.map(() => 0);
    for (const [state, share] of shares.entries()) {
      for (let edge = machine.first[state]; edge < machine.first[state + 1]; edge++)
        rates[machine.item[edge]] += share * machine.chance[edge];
    }
    for (const [step, { floor }] of banner.steps.entries()) {
      if (floor?.tier === tier && step >= banner.repeatFrom)
        floors.push({
          step: step + 1,
          tier: id,
          fires: firing(narrowed.banner, machine, shares, step),
        });
    }
    const size = (item: Item): number =>
      banner.box ? item.count : item.featuredShare + item.otherShare;
    const each = items.map((item) => {
      const standIn = narrowed.standIns[item.index];
      const rate = size(item) > 0 ? rates[standIn.index] * (size(item) / size(standIn)) : 0;
      return { id: item.id, featured: item.isFeatured, rate };
    });
    return { id, rate: sum(each.map(({ rate }) => rate)), items: each };
  });
  return { tiers, floors: floors.sort((a, b) => a.step - b.step) };
}

/**
 * The share of pulls made in each state. A sweep carries players up through the states in order,
 * so that a whole run of misses takes one sweep; only those who go back wait for the next.
 */
function stationary({ states, first, to, chance }: Machine): Float64Array {
  let entering = new Float64Array(states.length);
  entering[0] = 1;
  for (let work = 0; work < LIMITS.work; work += 3 * to.length) {
    const visits = entering.slice();
    // Half stay where they entered, which makes a banner with a fixed period converge too.
    const back = entering.map((share) => share / 2);
    for (let state = 0; state < states.length; state++) {
      for (let edge = first[state]; edge < first[state + 1]; edge++) {
        if (to[edge] > state) visits[to[edge]] += visits[state] * chance[edge];
        else back[to[edge]] += (visits[state] * chance[edge]) / 2;
      }
    }
    // Rounding over a long run of misses would otherwise pass for a change, for ever.
    const returned = back.reduce((a, b) => a + b);
    for (let state = 0; state < back.length; state++) back[state] /= returned;
    const change = back.reduce(
      (moved, share, state) => moved + Math.abs(share - entering[state]),
      0,
    );
    if (change < 1e-14 * Math.max(1, Math.sqrt(states.length) / 30)) {
      const pulls = visits.reduce((a, b) => a + b);
      return visits.map((visited) => visited / pulls);
    }
    entering = back;
  }
  throw overBudget("its long-run rates settle too slowly");
}

function firing(banner: Banner, { states }: Machine, shares: Float64Array, step: number): number {
  const unaided = { ...banner, steps: banner.steps.map((each) => ({ ...each, floor: undefined })) };
  let [bought, fired] = [0, 0];
  for (const [state, at] of states.entries()) {
    if (at.step !== step) continue;
    if (at.offset === 0) bought += shares[state];
    const floor = dueFloor(banner, at);
    if (!floor) continue;
    forEachOutcome(unaided, at, (item, chance) => {
      if (!meets(floor, item)) fired += shares[state] * chance;
    });
  }
  return fired / bought;
}
