import { ProblemError, quote } from "@tickwork/documents/problems";

/** Checked before any work starts, except `seriesValues`, which only running can tell. */
export const LIMITS = {
  steps: 10_000_000,
  runs: 100_000_000,
  /** Runs times steps. */
  work: 1e12,
  /** Values that one run keeps: (steps + 1) times its Pools and Registers. */
  runValues: 20_000_000,
  /** Final values that a simulation keeps: runs times tracked Pools. */
  finalValues: 100_000_000,
  /** (steps + 1) times tracked Pools, for bands by step. */
  seriesCells: 5_000_000,
  /** Distinct values, summed over those cells. */
  seriesValues: 10_000_000,
  /** Points of a sweep. */
  points: 100_000,
  /** Ranges that one search varies. */
  varied: 50,
  /** Figures of a ledger, a forecast or a sheet of real ones, and the values of milestones. */
  totals: 500_000,
  milestones: 2_000,
  /** For a forecast: changes in the installs, times steps, times curves. */
  cohorts: 500_000_000,
  /** Rounds of the diagram's `repeat` nodes in one step. */
  rounds: 100_000,
  /** Attempts of rules and passes of their loops in one step. */
  attempts: 1_000_000,
  /** Elements of a set, and members of all families together. */
  elements: 1_000_000,
  tableCells: 5_000_000,
  /** How deep rules may run rules, and families of Registers read others. */
  nesting: 50,
  /** The size of the step program. */
  statements: 10_000_000,
} as const;

export function requireCount(name: "runs" | "steps", count: number, least = 1): void {
  if (Number.isInteger(count) && count >= least && count <= LIMITS[name]) return;
  const message = `Expected ${name} to be a whole number from ${least} to ${grouped(LIMITS[name])}, not ${quote(count)}.`;
  throw new ProblemError({ code: "bad-value", message });
}

export function requireWithin(
  name: keyof typeof LIMITS,
  size: number,
  what: string,
  advice: string,
): void {
  if (size <= LIMITS[name]) return;
  const message = `This needs ${grouped(size)} ${what}, over the limit of ${grouped(LIMITS[name])}. ${advice}`;
  throw new ProblemError({ code: "too-large", message });
}

export function grouped(whole: number): string {
  return String(whole).replace(/\B(?=(\d{3})+$)/g, ",");
}
