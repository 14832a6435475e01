import type { AnyCode } from "./codes.ts";

export type { ProblemCode } from "./codes.ts";

/** Keys and indexes from a document's root to one of its values. */
export type Path = readonly (string | number)[];

/** One thing wrong with a user's input. Programs rely on `code`; `message` is for people. */
export interface Problem {
  readonly code: AnyCode;
  readonly message: string;
  readonly path?: Path;
  /** Where in the text at `path` the fault lies, from 0. With `isInKey`, the text is the last key. */
  readonly offset?: number;
  readonly isInKey?: boolean;
  readonly file?: string;
  /** Lines and columns count from 1. */
  readonly line?: number;
  readonly column?: number;
}

/** The error that every package throws for bad input. It holds all the problems found. */
export class ProblemError extends Error {
  override readonly name = "ProblemError";
  /** The code of the first problem. */
  readonly code: AnyCode;
  readonly problems: readonly Problem[];

  constructor(problems: Problem | readonly Problem[]) {
    const all = [problems].flat();
    super(all.map(formatProblem).join("\n"));
    this.code = all[0].code;
    this.problems = all;
  }
}

/** `file:line:column  path  what is wrong`, less the parts that the problem lacks. */
export function formatProblem({ file, line, column, path, message }: Problem): string {
  const place = [file, line, line && column].filter((part) => part !== undefined).join(":");
  return [place, formatPath(path ?? []), message].filter((part) => part !== "").join("  ");
}

/** `nodes[2].data.flow` */
export function formatPath(path: Path): string {
  const segments = path.map((key) =>
    typeof key === "string" && /^[\p{L}_$][\p{L}\p{N}_$-]*$/u.test(key)
      ? `.${key}`
      : `[${JSON.stringify(key)}]`,
  );
  return segments.join("").replace(/^\./, "");
}

const QUOTE_LENGTH_MAX = 60;

/** A user's value as a message shows it: quoted, escaped and short. */
export function quote(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (typeof value === "object" && value !== null) return "an object";
  if (typeof value !== "string") return String(value);
  const cut = value.length > QUOTE_LENGTH_MAX;
  return JSON.stringify(cut ? `${value.slice(0, QUOTE_LENGTH_MAX)}…` : value);
}
