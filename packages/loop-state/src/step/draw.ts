import { keyedDraw } from "@tickwork/determinism";
import { ProblemError, quote } from "@tickwork/documents";

export interface Draw {
  /** `t`; in a round, `t.r`; under `drawBy`, `#n`. */
  readonly step: string;
  readonly elementId: string;
  readonly purpose: "flow-range" | "flow-die" | "gate-route";
  readonly index: number;
  /** What the draw decides: one of so many equal outcomes, or the first share that exceeds it. */
  readonly outcomes: number | readonly number[];
}

/** Gives a draw's number, in [0, 1). The stepper has no other source of luck. */
export type Luck = (draw: Draw) => number;

export function reduceSeed(seed: number): number {
  if (Number.isInteger(seed)) return seed >>> 0;
  throw new ProblemError({
    code: "bad-value",
    message: `A seed is a whole number, not ${quote(seed)}.`,
  });
}

/** `loop-rng/1` */
export function luckOf(seed: number): Luck {
  const reduced = reduceSeed(seed);
  return ({ step, elementId, purpose, index }) =>
    keyedDraw(`${reduced}|${step}|${elementId}|${purpose}|${index}`) / 2 ** 32;
}

/** Picks a branch by weight, or gives -1 if there is no weight. `draw` gets the running shares. */
export function pickBranch(weights: readonly number[], draw: (shares: number[]) => number): number {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (total === 0) return -1;
  let running = 0;
  const shares = weights.map((weight) => {
    running += weight / total;
    return running;
  });
  const u = draw(shares);
  const pick = shares.findIndex((share) => share > u);
  return pick >= 0 ? pick : weights.findLastIndex((weight) => weight > 0);
}
