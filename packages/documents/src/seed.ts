import { ProblemError, quote } from "./problem.ts";

/** A seed as a number, from a whole number or its decimal digits. Throws a ProblemError. */
export function readSeed(given: number | string): number {
  const seed = typeof given === "string" && /^-?\d+$/.test(given) ? Number(given) : given;
  if (Number.isSafeInteger(seed)) return (seed as number) + 0;
  const message = `A seed is a whole number of size below 2^53, not ${quote(given)}.`;
  throw new ProblemError({ code: "bad-seed", message });
}
