// Teams and decks as they are given on the command line.
import { existsSync } from "node:fs";
import { type BattleEngine, builtInEngine } from "@tickwork/combat-bots";
import { drawLoadout, engineForLoadout, parseLoadout } from "@tickwork/combat-bots/internal";
import type { Catalog, Engine } from "@tickwork/combat-engines";
import type { SplitMix64 } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";
import { type Command, Option } from "commander";
import { isProblemError, usageError } from "../shell/errors.ts";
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

function guessEngine(catalog: Catalog, text = ""): Engine {
  if (text === "" || !isFile(text)) return engineForLoadout(catalog, text);
  return "deck" in Object(readDocumentFile(text).value) ? "lane" : "duel";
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

/** The snapshots of `--a` and `--b`. `dice` draws those that are not given. */
export function readLoadouts(
  engine: BattleEngine,
  { a, b }: LoadoutOptions,
  dice: SplitMix64,
): [unknown, unknown] {
  const { name, loadouts } = engine;
  const fromIds = (ids: readonly string[], flag: string): unknown => {
    try {
      return engine.loadSnapshot(engine.snapshotOf(ids));
    } catch (error) {
      if (!isProblemError(error)) throw error;
      throw new ProblemError(error.problems.map((each) => ({ ...each, path: [], file: flag })));
    }
  };
  const read = (flag: string, text: string | undefined): unknown => {
    // Drawn even if it is not used, so that giving one side leaves the other's draw as it was.
    const drawn = drawLoadout(engine, dice);
    if (text !== undefined && isFile(text))
      return readDocumentFile(text).load((json) => engine.loadSnapshot(json));
    const ids = text === undefined ? drawn : parseLoadout(engine, text);
    if (typeof loadouts !== "number" || ids.length === loadouts) return fromIds(ids, flag);
    throw usageError(`${flag} needs ${loadouts} ids for a ${name}, not ${ids.length}.`);
  };
  return [read("--a", a), read("--b", b)];
}
