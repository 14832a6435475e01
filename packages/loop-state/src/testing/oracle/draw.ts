import { counterDraw, keyedDraw, runKey, siteKey } from "@tickwork/determinism";

/** Gives a draw's number, in [0, 1), from its step as Loop Studio's keys spell it. */
export function luckOf(seed, generator) {
  return ({ step, elementId, purpose, index }) => {
    if (generator === "loop-studio")
      return keyedDraw(`${seed >>> 0}|${step}|${elementId}|${purpose}|${index}`) / 2 ** 32;
    const [, sign, count, round = 0] = /^(#?)(\d+)(?:\.(\d+))?$/.exec(step);
    const site = siteKey(`${sign}|${elementId}|${purpose}`);
    return counterDraw(runKey(seed), site, Math.min(count, 2 ** 52 - 1), 16_384 * round + index);
  };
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
