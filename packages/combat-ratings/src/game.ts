import { type BattleEngine, builtInEngine, type Game } from "@tickwork/combat-bots";
import { isEngine } from "@tickwork/combat-bots/internal";
import { ProblemError, quote } from "@tickwork/documents";

/** Making an engine costs a good part of replaying a duel, so each catalog's engines are cached. */
const BUILT_IN = {
  duel: new WeakMap<Game, BattleEngine>(),
  lane: new WeakMap<Game, BattleEngine>(),
};

/** Throws a ProblemError if the game has no engine of that name. */
export function engineIn(game: Game, name: string): BattleEngine {
  if (isEngine(game) && game.name === name) return game;
  if (!isEngine(game) && (name === "duel" || name === "lane")) {
    const engine = BUILT_IN[name].get(game) ?? builtInEngine(game, name);
    BUILT_IN[name].set(game, engine);
    return engine;
  }
  const given = isEngine(game)
    ? `the engine ${quote(game.name)}`
    : "a catalog, which has only a duel and a lane";
  const message = `This is for the engine ${quote(name)}, but was given ${given}.`;
  throw new ProblemError({ code: "engine_missing", message, path: ["engine"] });
}
