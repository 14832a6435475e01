import type { Game } from "@tickwork/turn-pipeline";
import { readGame } from "@tickwork/turn-pipeline/node";
import { Argument } from "commander";
import { note } from "../shell/output.ts";
import { count, shellWord } from "../shell/text.ts";

export const GAME = new Argument("<dir>", "the game's folder, which holds game.yaml");

/** Loads a game for use. Listing its warnings is the job of `check`. */
export function openGame(dir: string): Game {
  const game = readGame(dir);
  const { length } = game.warnings;
  if (length > 0)
    note(
      `warning: the game has ${count(length, "warning")}. See: tickwork story check ${shellWord(dir)}`,
    );
  return game;
}
