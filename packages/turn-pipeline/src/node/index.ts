import { readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { DOCUMENT_LIMITS, type ProblemCode, ProblemError, quote } from "@tickwork/documents";
import { loadGameFolder } from "../content/files.ts";
import type { Game } from "../content/game.ts";
import type { LoadOptions } from "../content/load.ts";

export { findGame, isGameFolder } from "./find-game.ts";

const MISTAKES: Record<string, string> = {
  ENOENT: "does not exist",
  ENOTDIR: "does not exist",
  ENAMETOOLONG: "does not exist",
  ELOOP: "is a link that leads in a circle",
  EACCES: "may not be read",
  ERR_ENCODING_INVALID_ENCODED_DATA: "is not UTF-8 text. Save it again as UTF-8",
};

export interface ReadOptions extends LoadOptions {
  /** Is told of each file before it is read. */
  readonly onFile?: (file: string) => void;
}

/** Loads the game in a folder, given the folder or its `game.yaml`. No file outside it is opened. */
export function readGame(path: string, { onFile, ...options }: ReadOptions = {}): Game {
  const folder = basename(path) === "game.yaml" ? dirname(path) : path;
  let bytesLeft: number = DOCUMENT_LIMITS.size;

  function read(name: string): { text: string; file: string } {
    const file = join(folder, name);
    onFile?.(file);
    const refuse = (code: ProblemCode, fault: string): ProblemError =>
      new ProblemError({ code, message: `The file ${quote(name)} ${fault}.`, file });
    try {
      const real = realpathSync(file);
      const inside = relative(realpathSync(folder), real);
      if (isAbsolute(inside) || inside.split(sep)[0] === "..")
        throw refuse("bad-include", "is a link that leads outside the game's folder");
      const stats = statSync(real);
      if (!stats.isFile()) throw refuse("unreadable", "is not an ordinary file");
      bytesLeft -= stats.size;
      if (bytesLeft < 0)
        throw refuse(
          "too-large",
          `takes the game over the limit of ${DOCUMENT_LIMITS.size >> 20} MiB`,
        );
      return { text: new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(real)), file };
    } catch (error) {
      const mistake = MISTAKES[(error as NodeJS.ErrnoException).code ?? ""];
      throw mistake ? refuse("unreadable", mistake) : error;
    }
  }

  return loadGameFolder({ read }, options);
}
