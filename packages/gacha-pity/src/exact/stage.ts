import type { Goal } from "../goal.ts";
import { LIMITS, overBudget } from "../limits.ts";
import type { Counters } from "../rules.ts";
import { type Machine, machineOf } from "./machine.ts";
import { narrow } from "./narrow.ts";
import { NEGLIGIBLE } from "./series.ts";
import { Spread } from "./spread.ts";

/** One banner of a plan. */
export interface Stage {
  readonly goal: Goal;
  readonly copies: number;
  readonly spendsAll: boolean;
}

/** One way to leave a banner. */
export interface Exit {
  readonly cost: number;
  readonly met: boolean;
  readonly pity: number;
  chance: number;
}

/**
 * Follows players through a banner, and reports each way that they can leave it. Those who start
 * with the same pity have the same luck until their wallets run out, so they are followed together.
 */
export function exitsOf<Player extends { readonly wallet: number }>(
  { goal, copies, spendsAll }: Stage,
  entries: readonly { start: Counters; players: readonly Player[] }[],
  pityOf: (at: Counters) => number,
  report: (player: Player, exit: Exit) => void,
): void {
  const machine = machineOf(
    narrow(goal.banner, goal.wanted),
    entries.map(({ start }) => start),
  );
  const size = machine.states.length;
  if (size * (copies + 1) > 20 * LIMITS.states) throw overBudget("it needs too many copies");
  const pities = machine.states.map(pityOf);
  // A position is a state and the copies drawn so far, counted up to the goal.
  let [live, next] = [new Spread(size * (copies + 1)), new Spread(size * (copies + 1))];
  let work = 0;

  for (const [i, { players }] of entries.entries()) {
    const waiting = players.toSorted((a, b) => b.wallet - a.wallet);
    goal.afford({ currency: waiting[0].wallet });
    const purchases = goal.purchases();
    live.add(machine.starts[i], 1);
    for (let spent = purchases.next().value; waiting.length > 0 && live.size > 0; ) {
      const coming = purchases.next().value;
      const [stopping, going] = [new Map<number, Exit>(), new Map<number, Exit>()];
      const someAreBroke = waiting[waiting.length - 1].wallet < coming.cost;
      for (; live.size > 0; live.pop()) {
        const position = live.held[live.size - 1];
        const chance = live.chances[position];
        const met = Math.floor(position / size) + spent.gifts >= copies;
        const stops = met && !spendsAll;
        if (!stops) next.add(position, chance);
        if (!stops && !someAreBroke) continue;
        const [exits, pity] = [stops ? stopping : going, pities[position % size]];
        const exit = exits.get(2 * pity + Number(met)) ?? {
          cost: spent.cost,
          met,
          pity,
          chance: 0,
        };
        exit.chance += chance;
        exits.set(2 * pity + Number(met), exit);
      }
      for (const exit of stopping.values()) for (const player of waiting) report(player, exit);
      for (; waiting.length > 0 && waiting[waiting.length - 1].wallet < coming.cost; waiting.pop())
        for (const exit of going.values()) report(waiting[waiting.length - 1], exit);

      [live, next] = [next, live];
      for (let pull = spent.pulls; pull < coming.pulls; pull++) {
        work += 30 * live.size;
        if (work > LIMITS.work) throw overBudget("the wallet buys too many pulls");
        pullOnce(machine, copies, live, next);
        [live, next] = [next, live];
      }
      spent = coming;
    }
    while (live.size > 0) live.pop();
  }
}

function pullOnce(machine: Machine, copies: number, live: Spread, next: Spread): void {
  const { states, first, to, chance, isWanted } = machine;
  for (; live.size > 0; live.pop()) {
    const position = live.held[live.size - 1];
    const held = live.chances[position];
    if (held < NEGLIGIBLE) continue;
    const state = position % states.length;
    const same = position - state;
    const more = Math.min(same + states.length, copies * states.length);
    for (let edge = first[state]; edge < first[state + 1]; edge++)
      next.add((isWanted[edge] ? more : same) + to[edge], held * chance[edge]);
  }
}
