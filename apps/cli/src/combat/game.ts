// What a rated match is played on: a catalog's duel or lane, or an engine of your own.
import { existsSync } from "node:fs";
import type { Game } from "@tickwork/combat-bots";
import type { Engine } from "@tickwork/combat-engines";
import { InvalidArgumentError, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { readEngine } from "./engine-file.ts";
import { readCatalog } from "./options.ts";

export interface GameOptions {
  readonly engine?: string;
  readonly catalog?: string;
}

export const isBuiltIn = (engine?: string): engine is Engine | undefined =>
  engine === undefined || engine === "duel" || engine === "lane";

export const GAME_CATALOG = new Option(
  "--catalog <file>",
  "the catalog, or the data to make your own engine from",
);

export const gameEngineOption = (description: string): Option =>
  new Option("--engine <engine>", description).argParser((text) => {
    if (isBuiltIn(text) || existsSync(text)) return text;
    throw new InvalidArgumentError("Expected duel, lane, or the file of an engine of your own.");
  });

export async function readGame({ engine, catalog }: GameOptions): Promise<Game> {
  if (!isBuiltIn(engine)) return readEngine(engine, catalog);
  if (catalog === undefined)
    throw usageError("Name a catalog with --catalog, or an engine of your own with --engine.");
  return readCatalog(catalog);
}
