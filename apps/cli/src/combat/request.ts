// What `issue` and `play` ask a ticket for.
import { randomBytes } from "node:crypto";
import type { BattleEngine, Game } from "@tickwork/combat-bots";
import { isEngine } from "@tickwork/combat-bots/internal";
import type { Engine } from "@tickwork/combat-engines";
import { drawTicket, type MatchRequest } from "@tickwork/combat-ratings";
import { SplitMix64 } from "@tickwork/determinism";
import { type Command, Option } from "commander";
import { wholeNumber } from "../shell/options.ts";
import { GAME_CATALOG, type GameOptions, gameEngineOption } from "./game.ts";
import {
  addCareOptions,
  chooseEngine,
  type LoadoutOptions,
  loadoutOption,
  readLoadouts,
} from "./loadouts.ts";
import { levelOption } from "./options.ts";
import { DATABASE } from "./store.ts";

export interface RequestOptions extends LoadoutOptions, GameOptions {
  readonly database: string;
  readonly player: string;
  readonly defender?: string;
  readonly level?: number;
  readonly payout: number;
  readonly minutes: number;
}

const YEAR_MINUTES = 366 * 24 * 60;

export function addRequestOptions(command: Command, player: Option, minutes: number): Command {
  command
    .addOption(GAME_CATALOG)
    .addOption(player)
    .addOption(
      new Option("--defender <id>", "the player whose loadout the strongest bot defends").conflicts(
        "level",
      ),
    )
    .addOption(levelOption("--level", "with no defender, the bot's"))
    .addOption(loadoutOption("--a", "the attacker's"))
    .addOption(loadoutOption("--b", "the defender's"));
  return addCareOptions(command)
    .addOption(
      gameEngineOption(
        "duel, lane, or the file of your own engine (default: what the loadouts are for)",
      ),
    )
    .option("--payout <n>", "what a win at an equal tier pays", wholeNumber(0, 2 ** 31 - 1), 0)
    .option("--minutes <n>", "how long the ticket lasts", wholeNumber(1, YEAR_MINUTES), minutes)
    .addOption(DATABASE);
}

export function requestOf(
  game: Game,
  options: RequestOptions,
): { engine: BattleEngine; request: MatchRequest<string, unknown> } {
  const engine = isEngine(game)
    ? game
    : chooseEngine(game, options.engine as Engine | undefined, options);
  const snapshots = readLoadouts(
    engine,
    options,
    SplitMix64.fromSeed(randomBytes(4).readUInt32LE()),
  );
  const defender =
    options.defender === undefined
      ? { level: options.level ?? engine.bots.length }
      : { fid: options.defender };
  const request = {
    engine: engine.name,
    attacker: { fid: options.player, snapshot: snapshots[0] },
    defender: { ...defender, snapshot: snapshots[1] },
    base_payout: options.payout,
    lifetime_ms: options.minutes * 60_000,
  };
  // A trial, so that a bad request is refused before a store is made for it.
  drawTicket(game, request, { now: Date.now, randomBytes });
  return { engine, request };
}
