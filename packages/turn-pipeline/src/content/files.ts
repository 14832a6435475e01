import {
  type Document,
  type Problem,
  ProblemError,
  parseDocument,
  quote,
} from "@tickwork/documents";
import { isTable } from "../collections.ts";
import { LIMITS } from "../limits.ts";
import type { Game } from "./game.ts";
import { type LoadOptions, loadMerged, rootProblems } from "./load.ts";
import { merge } from "./merge.ts";

/** A game's folder, wherever it is kept. */
export interface GameFolder {
  /** The text at a path inside the folder, and what to call the file. Throws a ProblemError. */
  read(path: string): { readonly text: string; readonly file: string };
}

/** Loads `game.yaml` and its includes. Throws a ProblemError with every error, by file and line. */
export function loadGameFolder(folder: GameFolder, options: LoadOptions = {}): Game {
  const manifest = readFile(folder, "game.yaml");
  const problems: Problem[] = [];
  const includes: Document[] = [];
  let values = countValues(manifest.value);
  let isWhole = true;
  for (const [i, entry] of includesOf(manifest).entries()) {
    const atEntry = (problem: Problem): Problem =>
      problem.line
        ? problem
        : manifest.locate({ ...problem, file: undefined, path: ["includes", i] });
    try {
      if (values > LIMITS.values) break;
      const document = readFile(folder, requireInside(entry));
      values += countValues(document.value);
      problems.push(...includeProblems(document));
      if (isTable(document.value)) {
        const { includes: _, ...value } = document.value;
        includes.push({ ...document, value });
      }
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      problems.push(...error.problems.map(atEntry));
      isWhole = false;
    }
  }
  if (values > LIMITS.values) {
    const message = `The game, with its aliases written out, is over the limit of ${LIMITS.values / 1e6} million values.`;
    throw new ProblemError({ code: "too-large", message, file: manifest.file });
  }
  // Without one of its files, all that the file defines would be reported as missing.
  if (!isWhole)
    throw new ProblemError([...rootProblems(manifest.value).map(manifest.locate), ...problems]);
  return loadMerged(merge(manifest, includes), { ...options, problems });
}

function readFile(folder: GameFolder, path: string): Document {
  const { text, file } = folder.read(path);
  try {
    return parseDocument(text, { file });
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    if (error.code === "empty") return parseDocument("{}", { file });
    throw new ProblemError(error.problems.map((problem) => ({ line: 1, ...problem })));
  }
}

function includesOf(manifest: Document): readonly unknown[] {
  const includes = isTable(manifest.value) && manifest.value.includes;
  if (!Array.isArray(includes)) return [];
  if (includes.length <= LIMITS.includes) return includes;
  const message = `This is over the limit of ${LIMITS.includes} included files.`;
  throw new ProblemError(manifest.locate({ code: "too-large", message, path: ["includes"] }));
}

function requireInside(entry: unknown): string {
  const refuse = (message: string) => new ProblemError({ code: "bad-include", message });
  if (typeof entry !== "string" || entry.trim() === "" || entry.includes("\0"))
    throw refuse(`Expected the name of a file, not ${quote(entry)}.`);
  const path = entry.replaceAll("\\", "/");
  if (/^(\/|[a-z][a-z\d+.-]*:)/i.test(path) || path.split("/").includes(".."))
    throw refuse(
      `${quote(entry)} is outside the game's folder. Give a path within it, with no "..".`,
    );
  return path;
}

function includeProblems({ value, locate }: Document): Problem[] {
  if (!isTable(value)) return rootProblems(value).map(locate);
  if (!Object.hasOwn(value, "includes")) return [];
  const message = "An included file cannot have includes. List them all in game.yaml.";
  return [locate({ code: "bad-include", message, path: ["includes"] })];
}

function countValues(value: unknown): number {
  if (typeof value !== "object" || value === null) return 1;
  return Object.values(value).reduce((sum: number, each) => sum + countValues(each), 1);
}
