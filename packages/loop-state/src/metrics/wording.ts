// Estimates and verdicts in words, so that the CLI and the pages say the same.
import { count, number, percent } from "@tickwork/documents";
import type { Estimate } from "./estimate.ts";
import type { Verdict } from "./test-model.ts";

/** A chance as a percentage, and an exact value with more digits than a sampled one. */
export function valueText(
  value: number,
  { isChance, method }: Pick<Estimate, "isChance" | "method">,
): string {
  if (value === Infinity) return "never";
  if (Number.isNaN(value)) return "none";
  return isChance
    ? percent(value, method === "exact" ? 4 : 2)
    : number(value, method === "exact" ? 8 : 6);
}

/** The value, with its 95% interval if it was sampled. */
export function estimateText(estimate: Estimate): string {
  const { method, value, low, high, never, isChance, sameInRuns } = estimate;
  const show = (each: number): string => valueText(each, estimate);
  if (value === Infinity) return never < 1 ? `never, in ${percent(never)}` : "never";
  if (method === "exact") return show(value);
  if (Number.isNaN(value)) return "none: no run counts";
  if (sameInRuns !== undefined) {
    const bound =
      Number.isFinite(high - low) && high > low ? ` (${show(low)} to ${show(high)})` : "";
    return `${show(value)}${bound}, ${value === 0 ? "not seen" : "no other seen"} in ${count(sameInRuns, "run")}`;
  }
  if (low === -Infinity || high === Infinity) return `${show(value)} (seen)`;
  return !isChance && high > low && isSymmetric(estimate)
    ? `${show(value)} ±${number(marginOf(estimate), 2)}`
    : `${show(value)} (${show(low)} to ${show(high)})`;
}

/** A value to the digits that its margin leaves worth reading. */
export function marginText(value: number, margin: number): string {
  if (margin === 0) return number(value);
  if (!Number.isFinite(margin)) return `${number(value)} (seen)`;
  const digits = 2 + Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(margin));
  return `${number(value, Math.min(6, Math.max(3, digits)))} ±${number(margin, 2)}`;
}

/** Whether the value lies near enough to the middle of its interval to be written with ±. */
export const isSymmetric = ({ value, low, high }: Estimate): boolean =>
  Math.abs(high + low - 2 * value) <= 0.1 * (high - low);

/** The longer side of the interval. */
export const marginOf = ({ value, low, high }: Estimate): number =>
  Math.max(value - low, high - value);

function findingOf({ estimate, ofEveryRun, isClose, arbitrage }: Verdict): string {
  if (arbitrage) {
    const { loops, unjudged } = arbitrage;
    const left = unjudged.length > 0 ? `, and ${count(unjudged.length, "recipe")} not judged` : "";
    return `${loops.length > 0 ? "a loop" : "no loop"}${left}`;
  }
  if (ofEveryRun && estimate.sameInRuns && estimate.value === 0)
    return `no failure seen in ${count(estimate.sameInRuns, "run")}`;
  return ofEveryRun
    ? `fails in ${estimateText(estimate)} of runs`
    : estimateText(estimate) + (isClose ? ", too close to tell" : "");
}

export interface VerdictWords {
  readonly outcome: "Holds" | "Broken" | "Too close to tell";
  /** The expectation, with its profile. */
  readonly claim: string;
  /** What was measured. */
  readonly found: string;
  /** "exact", or the number of runs. */
  readonly basis: string;
  /** For one that did not hold, a sentence on what shows that. */
  readonly evidence?: string;
}

function evidenceOf({ arbitrage, replaySeed }: Verdict): string {
  if (arbitrage) return arbitrage.finding;
  return replaySeed === undefined
    ? "None of the runs that were drawn shows it."
    : `Seed ${replaySeed} shows it.`;
}

export function verdictWords(verdict: Verdict): VerdictWords {
  const { holds, isClose, that, profile, runs } = verdict;
  return {
    outcome: holds ? "Holds" : isClose ? "Too close to tell" : "Broken",
    claim: profile === undefined ? that : `${that}, for ${profile}`,
    found: findingOf(verdict),
    basis: runs === 0 ? "exact" : count(runs, "run"),
    evidence: holds ? undefined : evidenceOf(verdict),
  };
}

/** How many expectations held, as a sentence. */
export function verdictsText(verdicts: readonly Verdict[]): string {
  const held = verdicts.filter(({ holds }) => holds).length;
  return `${count(held, "expectation")} held, and ${verdicts.length - held} did not.`;
}
