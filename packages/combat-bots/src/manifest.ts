import type { Catalog, CatalogData, Engine, Player, Seed, Slot } from "@tickwork/combat-engines";
import { readSeed } from "@tickwork/combat-engines/internal";
import { SplitMix64 } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";

/** The version of the bots' rules, which a log records with each bot. */
export const POLICY_VERSION = 1;

export type Manifest<Name extends Engine = Engine> = NonNullable<CatalogData[Name]>["bots"][number];

/** A bot's only randomness: a whole number in [0, n), for n up to a million. */
export type Bound = (n: number) => number;

/** The catalog's row for a bot, by default the strongest. Throws a ProblemError if there is none. */
export function manifestOf<Name extends Engine>(
  catalog: Catalog,
  engine: Name,
  level?: number,
): Manifest<Name> {
  const bots = catalog.data[engine]?.bots;
  if (!bots) {
    throw new ProblemError({ code: "engine_missing", message: `The catalog has no ${engine}.` });
  }
  return bots[levelAmong(bots, engine, level) - 1];
}

/** The level itself, by default the strongest. Throws a ProblemError if the engine has no such bot. */
export function levelAmong(bots: readonly unknown[], engine: string, level = bots.length): number {
  if (bots[level - 1]) return level;
  const message = `There is no ${engine} bot of level ${level}. The levels are 1 to ${bots.length}.`;
  throw new ProblemError({ code: "unknown_level", message });
}

/** A bot's level, or null for a person. Throws a ProblemError for a bot of another policy version. */
export function levelOf(players: readonly Player[], slot: Slot): number | null {
  const player = players[slot];
  if (!player.bot) return null;
  if (player.policy_version === POLICY_VERSION) return player.manifest_level;
  throw new ProblemError({
    code: "unknown_policy",
    message: `These bots follow policy version ${POLICY_VERSION}, not ${player.policy_version}.`,
    path: ["players", slot, "policy_version"],
  });
}

/** How a log names a bot. */
export function botPlayer(level: number): Player {
  return { bot: true, manifest_level: level, policy_version: POLICY_VERSION };
}

const policyStreamOf = SplitMix64.labelled("bot_policy");

export function boundFor(seed: bigint, slot: Slot): Bound {
  let dice: SplitMix64 | undefined;
  return (n) => {
    dice ??= SplitMix64.fromSeed(policyStreamOf(seed).skip(slot).nextBigInt());
    return dice.bound(n);
  };
}

/** The draws of the bot in one slot of one match. They tell it nothing of the engine's draws. */
export function botDraws(seed: Seed, slot: Slot): Bound {
  return boundFor(BigInt(readSeed(seed)), slot);
}
