// Teams and decks as they are given on the command line.
import { existsSync } from "node:fs";
import { type BattleEngine, builtInEngine } from "@tickwork/combat-bots";
import type { Catalog, Engine, Snapshot } from "@tickwork/combat-engines";
import type { SplitMix64 } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { readDocumentFile } from "../shell/files.ts";
import { wholeNumber } from "../shell/options.ts";

export interface LoadoutOptions {
  readonly a?: string;
  readonly b?: string;
  readonly trust: number;
  readonly soul: number;
}

export const loadoutOption = (flag: string, whose: string): Option =>
  new Option(
    `${flag} <loadout>`,
    `${whose} 3 species or 8 cards, with commas, or a snapshot file (default: drawn by lot)`,
  );

export function addCareOptions(command: Command): Command {
  return command
    .option("--trust <ppm>", "the trust of pets not given in a file", wholeNumber(0, 1e6), 1e6)
    .option("--soul <n>", "their soul", wholeNumber(Number.MIN_SAFE_INTEGER), 100);
}

const isFile = (text: string): boolean => /[/\\]|\.(json|ya?ml)$/i.test(text) || existsSync(text);
const wordsIn = (text: string): string[] => text.split(/[\s,;]+/).filter(Boolean);

function guessEngine(catalog: Catalog, text: string | undefined): Engine {
  if (text === undefined) return catalog.species ? "duel" : "lane";
  if (isFile(text)) return "deck" in Object(readDocumentFile(text).value) ? "lane" : "duel";
  const known = (ids: ReadonlyMap<string, unknown> | null | undefined): number =>
    wordsIn(text.toLowerCase()).filter((id) => ids?.has(id)).length;
  return known(catalog.lane?.cards) > known(catalog.species) || !catalog.species ? "lane" : "duel";
}

/** The catalog's duel or lane: the one named, or else the one that the loadouts are for. */
export function chooseEngine(
  catalog: Catalog,
  name: Engine | undefined,
  options: LoadoutOptions,
): BattleEngine {
  const care = { pet_trust_ppm: options.trust, soul: options.soul };
  return builtInEngine(catalog, name ?? guessEngine(catalog, options.a ?? options.b), care);
}

/** A part may be typed by its id or its display name, in any case. */
function idsIn({ parts }: BattleEngine, text: string): string[] {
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

/** The snapshots of `--a` and `--b`. `lots` draws those that are not given. */
export function readLoadouts(
  engine: BattleEngine,
  { a, b }: LoadoutOptions,
  lots: SplitMix64,
): [unknown, unknown] {
  const { name, parts, loadouts } = engine;
  const checked = (value: unknown, flag?: string): unknown => {
    const snapshot = engine.checkSnapshot(value);
    if (snapshot.ok) return snapshot.data;
    throw new ProblemError(
      snapshot.problems.map((each) => (flag ? { ...each, path: [], file: flag } : each)),
    );
  };
  const read = (flag: string, text: string | undefined): unknown => {
    const drawn =
      typeof loadouts === "number"
        ? lots.shuffle(parts.map(({ id }) => id)).slice(0, loadouts)
        : loadouts[lots.bound(loadouts.length)];
    if (text !== undefined && isFile(text)) return readDocumentFile(text).load(checked);
    const ids = text === undefined ? drawn : idsIn(engine, text);
    if (typeof loadouts !== "number" || ids.length === loadouts)
      return checked(engine.snapshotOf(ids), flag);
    throw usageError(`${flag} needs ${loadouts} ids for a ${name}, not ${ids.length}.`);
  };
  return [read("--a", a), read("--b", b)];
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
