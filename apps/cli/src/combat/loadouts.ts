// Teams and decks as they are given on the command line.
import { existsSync } from "node:fs";
import {
  type Care,
  type Catalog,
  type Engine,
  type Snapshot,
  snapshotProblems,
} from "@tickwork/combat-engines";
import type { SplitMix64 } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { readDocumentFile } from "../shell/files.ts";
import { wholeNumber } from "../shell/options.ts";
import { engineOption } from "./options.ts";

export interface LoadoutOptions {
  readonly engine?: Engine;
  readonly trust: number;
  readonly soul: number;
}

const SIZES = { duel: 3, lane: 8 };

export const loadoutOption = (flag: string, whose: string): Option =>
  new Option(
    `${flag} <loadout>`,
    `${whose} 3 species or 8 cards, with commas, or a snapshot file (default: drawn by lot)`,
  );

function addCareOptions(command: Command): Command {
  return command
    .option("--trust <ppm>", "the trust of pets not given in a file", wholeNumber(0, 1e6), 1e6)
    .option("--soul <n>", "their soul", wholeNumber(Number.MIN_SAFE_INTEGER), 100);
}

export function addLoadoutOptions(command: Command): Command {
  return addCareOptions(command).addOption(
    engineOption("the kind of match (default: what the loadouts are for)"),
  );
}

/** No id has a dot or a slash in it. */
const isFile = (text: string): boolean => /[./\\]/.test(text) || existsSync(text);
const idsIn = (text: string): string[] =>
  text
    .toLowerCase()
    .split(/[\s,;]+/)
    .filter(Boolean);

function engineOf(catalog: Catalog, texts: readonly (string | undefined)[]): Engine {
  const text = texts.find((each) => each !== undefined);
  if (text === undefined) return catalog.species ? "duel" : "lane";
  if (isFile(text)) return "deck" in Object(readDocumentFile(text).value) ? "lane" : "duel";
  const known = (ids: ReadonlyMap<string, unknown> | null | undefined): number =>
    idsIn(text).filter((id) => ids?.has(id)).length;
  return known(catalog.lane?.cards) > known(catalog.species) || !catalog.species ? "lane" : "duel";
}

/** The snapshot of each side, by the flag that gives it. `lots` draws those that are not given. */
export function readLoadouts(
  catalog: Catalog,
  options: LoadoutOptions,
  sides: Readonly<Record<string, string | undefined>>,
  lots: SplitMix64,
): { engine: Engine; snapshots: [Snapshot, Snapshot] } {
  const engine = options.engine ?? engineOf(catalog, Object.values(sides));
  const pool = engine === "duel" ? catalog.species : catalog.lane?.cards;
  if (!pool) throw usageError(`The catalog has no ${engine}.`);
  const care = { pet_trust_ppm: options.trust, soul: options.soul };
  const checked = (value: unknown, flag?: string): Snapshot => {
    const problems = snapshotProblems(catalog, engine, value);
    if (problems.length === 0) return value as Snapshot;
    throw new ProblemError(
      problems.map((each) => (flag ? { ...each, path: [], file: flag } : each)),
    );
  };

  const [first, second] = Object.entries(sides).map(([flag, text]) => {
    const drawn = lots.shuffle([...pool.keys()]).slice(0, SIZES[engine]);
    if (text !== undefined && isFile(text)) return readDocumentFile(text).load(checked);
    const ids = text === undefined ? drawn : idsIn(text);
    if (ids.length === SIZES[engine]) return checked(snapshotOf(engine, ids, care), flag);
    const what = engine === "duel" ? "species" : "cards";
    throw usageError(`${flag} needs ${SIZES[engine]} ${what} for a ${engine}, not ${ids.length}.`);
  });
  return { engine, snapshots: [first, second] };
}

function snapshotOf(engine: Engine, ids: string[], care: Care): Snapshot {
  if (engine === "lane") return { v: 1, deck: ids, care };
  return { v: 1, team: ids.map((species) => ({ species, care })) };
}

export function idsOf(snapshot: Snapshot): string[] {
  return "deck" in snapshot ? snapshot.deck : snapshot.team.map(({ species }) => species);
}
