import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { ProblemError, parseDocument, quote } from "@tickwork/documents";

export const isGameFolder = (dir: string): boolean => existsSync(join(dir, "game.yaml"));

/**
 * The folder of the game that a scenario names, by the folder's name or by `meta.id`. It is looked for
 * in `games`, or else above the scenario's `file`, nearest first. Throws a ProblemError.
 */
export function findGame(game: string, file: string, games?: string): string {
  const refuse = (message: string): ProblemError =>
    new ProblemError({ code: "no-game", message, path: ["metadata", "game"] });
  const places = games === undefined ? [...foldersAbove(file), "."] : [games];
  for (const place of places) {
    if (isGameFolder(place) && (basename(resolve(place)) === game || idOf(place) === game))
      return place;
    const parents = games === undefined ? [place, join(place, "games")] : [place];
    const named = parents.map((parent) => join(parent, game)).find(isGameFolder);
    if (named !== undefined) return named;
    const found = parents.flatMap(gamesIn).filter((dir) => idOf(dir) === game);
    if (found.length === 1) return found[0];
    if (found.length > 1)
      throw refuse(
        `${found.join(" and ")} have the same id, ${quote(game)}. Give one of them with --games.`,
      );
  }
  throw refuse(
    games === undefined
      ? `The game ${quote(game)} was not found. Give the folder that holds it with --games.`
      : `No game in ${games} has ${quote(game)} as its id or its folder's name.`,
  );
}

function gamesIn(parent: string): string[] {
  try {
    return readdirSync(parent)
      .map((name) => join(parent, name))
      .filter(isGameFolder)
      .sort();
  } catch {
    // A folder above the scenario need not exist, or be open to this user.
    return [];
  }
}

/** Read from game.yaml alone, so that a game with errors is still found, and its errors shown. */
function idOf(dir: string): string | undefined {
  try {
    const { value } = parseDocument(readFileSync(join(dir, "game.yaml"), "utf8"));
    return (value as { meta?: { id?: unknown } } | null)?.meta?.id?.toString();
  } catch {
    // A neighbour that cannot be read is not the game that is looked for.
    return undefined;
  }
}

function* foldersAbove(file: string): Iterable<string> {
  for (let path = resolve(file); dirname(path) !== path; path = dirname(path))
    yield relative(".", dirname(path)) || ".";
}
