import { didYouMean, type Problem, ProblemError, quote } from "@tickwork/documents";
import { isTable } from "../collections.ts";
import { checkExpressions } from "./check-expressions.ts";
import { checkIds } from "./check-ids.ts";
import { checkSettings } from "./check-settings.ts";
import { warnOfDoubts } from "./doubts.ts";
import { assemble, type Game } from "./game.ts";
import type { Merged } from "./merge.ts";
import { Reader } from "./reader.ts";
import { renamesOf } from "./renames.ts";
import { definition } from "./schema.ts";

export interface LoadOptions {
  /** Makes warnings errors. */
  readonly strict?: boolean;
}

/** The errors that stopped a game from loading, and the warnings that were found beside them. */
export class GameError extends ProblemError {
  readonly warnings: readonly Problem[];

  constructor(errors: readonly Problem[], warnings: readonly Problem[]) {
    super(errors);
    this.warnings = warnings;
  }
}

/** Loads a game that is all in one value. Throws a ProblemError with every error. */
export function loadGame(json: unknown, options: LoadOptions = {}): Game {
  const includes = isTable(json) && json.includes;
  const message = "Only a game in a folder can have includes.";
  const problems: Problem[] =
    Array.isArray(includes) && includes.length > 0
      ? [{ code: "bad-include", message, path: ["includes"] }]
      : [];
  return loadMerged({ value: json, locate: (problem) => problem }, { ...options, problems });
}

export function loadMerged(
  { value, locate }: Merged,
  { strict, problems }: LoadOptions & { problems: readonly Problem[] },
): Game {
  const early = [...problems, ...rootProblems(value).map(locate)];
  if (!isTable(value)) throw new GameError(early, []);
  const known = Object.entries(value).filter(([key]) => Object.hasOwn(definition.shape, key));
  const reader = new Reader();
  const { findings } = reader;
  const fields = reader.read(definition, Object.fromEntries(known));

  const warnings: Problem[] = [];
  const document = Object.fromEntries(known.filter(([key]) => key !== "includes"));
  const game = assemble(fields, reader, { document, warnings, locate });
  checkIds(game, reader);
  checkSettings(game, findings);
  checkExpressions(game, reader);
  renamesOf(game, findings);
  warnOfDoubts(game, findings);

  warnings.push(...inFileOrder(findings.warnings.map(locate)));
  const errors = inFileOrder([...early, ...findings.errors.map(locate)]);
  if (strict && warnings.length > 0) throw new GameError([...errors, ...warnings], []);
  if (errors.length > 0) throw new GameError(errors, warnings);
  return game;
}

export function rootProblems(value: unknown): Problem[] {
  if (!isTable(value)) {
    const message = `Expected keys such as meta and nodes, not ${quote(value)}.`;
    return [{ code: "bad-field", message, path: [] }];
  }
  const keys = Object.keys(definition.shape);
  return Object.keys(value)
    .filter((key) => key !== "__merge__" && !keys.includes(key))
    .map((key) => ({
      code: "unknown-root-key",
      message: `The root key ${quote(key)} is unknown.${didYouMean(key, keys)}`,
      path: [key],
    }));
}

function inFileOrder(problems: readonly Problem[]): Problem[] {
  const files = [...new Set(problems.map(({ file }) => file))];
  const line = (problem: Problem): number => problem.line ?? Number.MAX_SAFE_INTEGER;
  return problems.toSorted(
    (a, b) => files.indexOf(a.file) - files.indexOf(b.file) || line(a) - line(b),
  );
}
