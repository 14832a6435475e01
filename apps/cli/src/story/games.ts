import { resolve, sep } from "node:path";
import type { Game } from "@tickwork/turn-pipeline";
import { readGame } from "@tickwork/turn-pipeline/node";
import { Argument } from "commander";
import { note } from "../shell/output.ts";
import { noteInput } from "../shell/overwrite-guard.ts";
import { count, shellWord } from "../shell/text.ts";

export const GAME = new Argument("<dir>", "the game's folder, which holds game.yaml");

/** Loads a game for use. Listing its warnings is the job of `check`. */
export function openGame(dir: string): Game {
  const game = readGame(dir, { onFile: noteInput });
  const { length } = game.warnings;
  if (length > 0)
    note(
      `warning: the game has ${count(length, "warning")}. See: tickwork story check ${shellWord(dir)}`,
    );
  return game;
}

/** A game may be named by its folder or by its game.yaml. */
export function folderOf(dir: string): string {
  return resolve(dir.replace(/(^|[\\/])game\.yaml$/, "$1."));
}

/** Any YAML file in the folder counts, whether or not the game includes it today. */
export function isGameFile(dir: string, file: string): boolean {
  return /\.ya?ml$/i.test(file) && resolve(file).startsWith(folderOf(dir) + sep);
}
