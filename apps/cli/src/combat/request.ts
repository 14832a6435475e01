// What `issue` and `play` ask a ticket for.
import { randomBytes } from "node:crypto";
import { manifestOf } from "@tickwork/combat-bots";
import type { Catalog } from "@tickwork/combat-engines";
import { drawTicket, type MatchRequest } from "@tickwork/combat-ratings";
import { SplitMix64 } from "@tickwork/determinism";
import { type Command, Option } from "commander";
import { wholeNumber } from "../shell/options.ts";
import { addLoadoutOptions, type LoadoutOptions, loadoutOption, readLoadouts } from "./loadouts.ts";
import { CATALOG, levelOption } from "./options.ts";
import { DATABASE } from "./store.ts";

export interface RequestOptions extends LoadoutOptions {
  readonly catalog: string;
  readonly database: string;
  readonly player: string;
  readonly defender?: string;
  readonly level?: number;
  readonly a?: string;
  readonly b?: string;
  readonly payout: number;
  readonly minutes: number;
}

const YEAR_MINUTES = 366 * 24 * 60;

export function addRequestOptions(command: Command, player: Option, minutes: number): Command {
  command
    .addOption(CATALOG)
    .addOption(player)
    .addOption(
      new Option("--defender <id>", "the player whose loadout the strongest bot defends").conflicts(
        "level",
      ),
    )
    .addOption(levelOption("--level", "with no defender, the bot's"))
    .addOption(loadoutOption("--a", "the attacker's"))
    .addOption(loadoutOption("--b", "the defender's"));
  return addLoadoutOptions(command)
    .option("--payout <n>", "what a win at an equal tier pays", wholeNumber(0, 2 ** 31 - 1), 0)
    .option("--minutes <n>", "how long the ticket lasts", wholeNumber(1, YEAR_MINUTES), minutes)
    .addOption(DATABASE);
}

export function requestOf(catalog: Catalog, options: RequestOptions): MatchRequest {
  const lots = SplitMix64.fromSeed(randomBytes(4).readUInt32LE());
  const sides = { "--a": options.a, "--b": options.b };
  const { engine, snapshots } = readLoadouts(catalog, options, sides, lots);
  const defender =
    options.defender === undefined
      ? { level: manifestOf(catalog, engine, options.level).level }
      : { fid: options.defender };
  const request = {
    engine,
    attacker: { fid: options.player, snapshot: snapshots[0] },
    defender: { ...defender, snapshot: snapshots[1] },
    base_payout: options.payout,
    lifetime_ms: options.minutes * 60_000,
  };
  // A trial, so that a bad request is refused before a store is made for it.
  drawTicket(catalog, request, { now: Date.now, randomBytes });
  return request;
}
