import {
  didYouMean,
  nearest,
  type Path,
  type Problem,
  type ProblemCode,
} from "@tickwork/documents";
import { LIMITS } from "../limits.ts";

/** A name that was not found, and those that it may have meant. */
export interface Guess {
  readonly name?: string;
  readonly known?: Iterable<string>;
}

/** Whether the name is close enough to a known one to be a slip for it. */
export function isMisspelt({ name, known = [] }: Guess): boolean {
  // In a short name, two edits make another word: `note` is no slip for `name`.
  const edits = name !== undefined && name.length < 6 ? 1 : undefined;
  return name !== undefined && nearest(name, known, edits) !== undefined;
}

/** What a load has found so far. */
export class Findings {
  readonly errors: Problem[] = [];
  readonly warnings: Problem[] = [];
  private readonly broken = new Set<string>();

  error(code: ProblemCode, message: string, path: Path, guess?: Guess): void {
    // A value that could not be read has a stand-in, whose own faults would only be noise.
    const isBroken = (_: unknown, i: number): boolean =>
      this.broken.has(JSON.stringify(path.slice(0, i + 1)));
    if (this.errors.length > LIMITS.findings || path.some(isBroken)) return;
    add(this.errors, { code, message, path }, guess);
    this.broken.add(JSON.stringify(path));
  }

  warn(code: ProblemCode, message: string, path: Path, guess?: Guess): void {
    if (this.warnings.length <= LIMITS.findings) add(this.warnings, { code, message, path }, guess);
  }
}

function add(list: Problem[], problem: Problem, { name, known = [] }: Guess = {}): void {
  if (list.length === LIMITS.findings)
    list.push({ code: "too-many", message: `Only the first ${LIMITS.findings} are listed.` });
  else if (name === undefined) list.push(problem);
  else list.push({ ...problem, message: problem.message + didYouMean(name, known) });
}
