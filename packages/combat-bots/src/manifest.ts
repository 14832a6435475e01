import type { Catalog, CatalogData, Engine, Player, Slot } from "@tickwork/combat-engines";
import { Dice, seedSchema } from "@tickwork/combat-engines/internal";
import { ProblemError, validate } from "@tickwork/documents";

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
  const manifest = bots[(level ?? bots.length) - 1];
  if (manifest) return manifest;
  const message = `There is no ${engine} bot of level ${level}. The levels are 1 to ${bots.length}.`;
  throw new ProblemError({ code: "unknown_level", message });
}

/** How a log names a bot. */
export function botPlayer(level: number): Player {
  return { bot: true, manifest_level: level, policy_version: POLICY_VERSION };
}

const policyStreamOf = Dice.labelled("bot_policy");

export function boundFor(seed: bigint, slot: Slot): Bound {
  let dice: Dice | undefined;
  return (n) => {
    dice ??= new Dice(policyStreamOf(seed).skip(slot).output());
    return dice.bound(n);
  };
}

/** The draws of the bot in one slot of one match. They tell it nothing of the engine's draws. */
export function botDraws(seed: string, slot: Slot): Bound {
  return boundFor(BigInt(validate(seedSchema, seed)), slot);
}
