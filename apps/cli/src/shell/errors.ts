import { formatProblem, type Problem, ProblemError } from "@tickwork/documents";
import { EXIT, failCheck, Interrupted } from "./exit.ts";
import { note } from "./output.ts";

const PROBLEMS_SHOWN = 200;

export function usageError(message: string): ProblemError {
  return new ProblemError({ code: "usage", message });
}

/** By name, because an error from a worker arrives as a copy. */
export function isProblemError(error: unknown): error is ProblemError {
  return error instanceof Error && error.name === "ProblemError";
}

function noteProblems(level: "error" | "warning", problems: readonly Problem[]): void {
  for (const problem of problems.slice(0, PROBLEMS_SHOWN))
    note(`${level}: ${formatProblem(problem)} [${problem.code}]`);
  if (problems.length > PROBLEMS_SHOWN)
    note(`${level}: and ${problems.length - PROBLEMS_SHOWN} more`);
}

/** Prints warnings. Under `--strict` any warning fails the command. */
export function warn(problems: readonly Problem[], { strict }: { strict?: boolean }): void {
  noteProblems("warning", problems);
  if (strict && problems.length > 0) failCheck();
}

/** Prints the error, and gives the exit code for it. */
export function reportError(error: unknown, debug: boolean): number {
  if (error instanceof Interrupted) {
    note("Interrupted.");
    return EXIT.interrupted;
  }
  if (isProblemError(error)) noteProblems("error", error.problems);
  else note(`error: ${error instanceof Error ? error.message : error}`);
  if (debug) console.error(error);
  return isProblemError(error) ? EXIT.badInput : EXIT.environment;
}
