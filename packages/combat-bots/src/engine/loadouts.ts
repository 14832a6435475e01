// Loadouts as people type and read them.
import type { Catalog, Engine, Snapshot } from "@tickwork/combat-engines";
import type { SplitMix64 } from "@tickwork/determinism";
import type { BattleEngine } from "./interface.ts";

const wordsIn = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);

/** Any of the engine's loadouts, each as likely as the next. */
export function drawLoadout(
  { parts, loadouts }: BattleEngine,
  dice: SplitMix64,
): readonly string[] {
  return typeof loadouts === "number"
    ? dice.shuffle(parts.map(({ id }) => id)).slice(0, loadouts)
    : loadouts[dice.bound(loadouts.length)];
}

/** Whether a typed loadout is a duel's or a lane's. A tie goes to the duel, if the catalog has one. */
export function engineForLoadout(catalog: Catalog, text: string): Engine {
  const known = (ids: ReadonlyMap<string, unknown> | null | undefined): number =>
    wordsIn(text.toLowerCase()).filter((id) => ids?.has(id)).length;
  return known(catalog.lane?.cards) > known(catalog.species) || !catalog.species ? "lane" : "duel";
}

/** The ids in a typed loadout. A part may be typed by its id or its display name, in any case. */
export function parseLoadout({ parts }: BattleEngine, text: string): string[] {
  const find = (word: string): string | undefined =>
    (
      parts.find(({ id }) => id === word) ??
      parts.find(({ id }) => id.toLowerCase() === word.toLowerCase()) ??
      parts.find(({ name }) => name?.toLowerCase() === word.toLowerCase())
    )?.id;
  return text
    .split(/[,;]/)
    .flatMap((item) => find(item.trim()) ?? wordsIn(item).map((word) => find(word) ?? word));
}

/** A side's loadout, in words. */
export function loadoutText(engine: BattleEngine, snapshot: unknown): string {
  const builtIn = engine.version === null ? (snapshot as Snapshot) : null;
  const ids = builtIn
    ? "deck" in builtIn
      ? builtIn.deck
      : builtIn.team.map(({ species }) => species)
    : snapshot;
  if (!Array.isArray(ids) || ids.some((id) => typeof id !== "string"))
    return JSON.stringify(snapshot);
  return ids.map((id) => engine.parts.find((part) => part.id === id)?.name ?? id).join(", ");
}
