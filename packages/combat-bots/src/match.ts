import {
  type Catalog,
  type Engine,
  inputProblems,
  type Log,
  type Pair,
  type Result,
  type Seed,
  type Snapshot,
} from "@tickwork/combat-engines";
import { drive, readSeed } from "@tickwork/combat-engines/internal";
import { ProblemError } from "@tickwork/documents";
import { duelPolicy } from "./duel/bot.ts";
import { lanePolicy } from "./lane-bot.ts";
import { botPlayer, boundFor, levelOf, manifestOf } from "./manifest.ts";

/**
 * `replay`, except that each bot among the input's `players` works out its own moves, whatever its
 * list says. Throws a ProblemError for a bot that the catalog or this version does not have.
 */
export function replayWithBots(catalog: Catalog, input: unknown): Result {
  return drive(catalog, input, {
    duel(checked, slot) {
      const level = levelOf(checked.players, slot);
      if (level === null) return null;
      const choose = duelPolicy(catalog, level);
      const bound = boundFor(BigInt(checked.seed), slot);
      return (view) => choose(view, bound);
    },
    lane(checked, slot) {
      const level = levelOf(checked.players, slot);
      return level === null ? null : lanePolicy(catalog, level);
    },
  });
}

export interface BotMatch {
  readonly engine: Engine;
  readonly seed: Seed;
  readonly snapshots: Pair<Snapshot>;
  /** Default: the strongest, on both sides. */
  readonly levels?: Pair<number | undefined>;
}

/** Plays two bots against each other. Throws a ProblemError for a bad seed, snapshot or level. */
export function botMatch(catalog: Catalog, { engine, seed, snapshots, levels }: BotMatch): Log {
  const players = [0, 1].map((slot) =>
    botPlayer(manifestOf(catalog, engine, levels?.[slot]).level),
  );
  const inputs = { snapshots, lists: [[], []] };
  const input = { v: 1, engine, seed: readSeed(seed), catalog_hash: catalog.hash, players, inputs };
  const result = replayWithBots(catalog, input);
  if ("ok" in result) return result.ok.log;
  throw new ProblemError(inputProblems(catalog, input));
}
