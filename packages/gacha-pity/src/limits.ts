import { ProblemError } from "@tickwork/documents";

export const LIMITS = {
  tiers: 20,
  /** In one pool of a tier. */
  items: 10_000,
  steps: 100,
  /** The longest ramp, pity, ceiling, batch or box. */
  span: 100_000,
  copies: 1000,
  /** That a budget may buy, and that one player may be followed for. */
  pulls: 2_000_000,
  /** Distinct pity states of an exact answer. */
  states: 1_000_000,
  /** Multiplications of an exact answer: some seconds' worth. */
  work: 4e9,
  /** Of one player, for an audit to work out their luck. */
  luckPulls: 20_000,
  runs: 100_000_000,
} as const;

export function overBudget(cause: string): ProblemError {
  return new ProblemError({
    code: "over-budget",
    message: `This is too large to work out exactly: ${cause}. Ask for less, or sample it with "gacha sim".`,
  });
}
