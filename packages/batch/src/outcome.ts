import type { RangeRunner } from "./task.ts";

/** What came of one range, in a form that survives the trip between threads. */
export type Outcome =
  | { readonly part: unknown; readonly milliseconds: number }
  | { readonly failure: Record<string, unknown> };

export function attempt(runner: RangeRunner, from: number, to: number): Outcome {
  const start = performance.now();
  try {
    return { part: runner(from, to), milliseconds: performance.now() - start };
  } catch (error) {
    return failed(error);
  }
}

/** A cloned Error loses its name and fields, so they travel as data. */
export function failed(error: unknown): Outcome {
  if (!(error instanceof Error)) return { failure: { message: String(error) } };
  return { failure: { ...error, name: error.name, message: error.message, stack: error.stack } };
}

export function revive(failure: Record<string, unknown>): Error {
  return Object.assign(new Error(), failure);
}
