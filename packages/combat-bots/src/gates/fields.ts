// Which engines a config gates, and how many loadouts of each.
import type { Engine } from "@tickwork/combat-engines";
import { ProblemError } from "@tickwork/documents";
import { builtInEngine, type Game, isEngine } from "../engine/built-in.ts";
import type { BattleEngine } from "../engine/interface.ts";
import type { AnyGatesConfig } from "./config.ts";

export interface Field {
  readonly engine: BattleEngine;
  /** The config's key for the size of the sample. It also names the sample's stream. */
  readonly key: "teams" | "decks" | "loadouts";
  /** Null for every loadout. */
  readonly wanted: number | null;
  /** The assumed time of a match on one core. It is fixed, so that every machine splits the work alike. */
  readonly matchSeconds: number;
}

const BUILT_IN: readonly Engine[] = ["duel", "lane"];

export function enginesOf(game: Game): BattleEngine[] {
  if (isEngine(game)) return [game];
  return BUILT_IN.filter((name) => game.data[name]).map((name) => builtInEngine(game, name));
}

export function fieldsOf(game: Game, config: AnyGatesConfig): Field[] {
  if (isEngine(game) && "engine" in config) {
    return [{ engine: game, key: "loadouts", wanted: config.loadouts ?? null, matchSeconds: 5e-3 }];
  }
  if (isEngine(game) || "engine" in config) {
    const message =
      'An engine of your own goes with a config that has the key "engine", and a catalog with one that has not.';
    throw new ProblemError({ code: "bad-config", message });
  }
  const sizes = {
    duel: { key: "teams", wanted: config.teams, matchSeconds: 2e-5 },
    lane: { key: "decks", wanted: config.decks ?? 0, matchSeconds: 1e-3 },
  } as const;
  return BUILT_IN.filter((name) => game.data[name]).map((name) => ({
    engine: builtInEngine(game, name, config.care),
    ...sizes[name],
  }));
}
