import type { Catalog, DuelAction, DuelView } from "@tickwork/combat-engines";
import type { Pet } from "@tickwork/combat-engines/internal";
import type { RandomGenerator } from "@tickwork/determinism";
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { type Bound, manifestOf } from "../manifest.ts";
import type { Search } from "./search.ts";
import { searchesOn } from "./searches.ts";

/** Its luck is `botDraws`, a function like it, or a pure-rand generator. */
export type DuelBot = (view: DuelView, luck: Bound | RandomGenerator) => DuelAction;

/** A duel bot that answers with a choice's number. */
export function duelPolicy(
  catalog: Catalog,
  level?: number,
): (view: DuelView, bound: Bound) => number {
  const { depth, blunder_ppm: blunderPpm } = manifestOf(catalog, "duel", level);
  const searches = searchesOn(catalog);
  let pairing: { own: Readonly<Pet>; foe: Readonly<Pet>; search: Search } | undefined;

  return (view, bound) => {
    const own = view.own.active;
    const foe = view.foe.active;
    // The draws are the bot's own, so those of a bot that never blunders can change nothing.
    if (blunderPpm > 0 && bound(1_000_000) < blunderPpm) {
      const choices = own.species.affordable(own.stamina);
      return choices[bound(choices.length)];
    }
    if (pairing?.own !== own || pairing.foe !== foe) {
      pairing = { own, foe, search: searches.of(own, foe) };
    }
    return pairing.search.choose(own, foe, depth);
  };
}

/** The duel bot of a level, by default the strongest. */
export function duelBot(catalog: Catalog, level?: number): DuelBot {
  const choose = duelPolicy(catalog, level);
  return (view, luck) => {
    const bound: Bound = typeof luck === "function" ? luck : (n) => uniformInt(luck, 0, n - 1);
    return view.own.active.species.actionOf(choose(view, bound));
  };
}
