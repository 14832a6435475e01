import { LIMITS } from "../limits.ts";
import { type BatchRamp, EPSILON, type Ramp } from "./banner.ts";
import type { WrittenTier } from "./schema.ts";

export function rampOf({ ramp = [], pseudoRandom }: WrittenTier, base: number): Ramp {
  return pseudoRandom === undefined ? ramp : [{ from: 2, add: base }];
}

/**
 * A tier's rate on pull 1, 2, … since its last hit, up to the pull where it stops changing.
 * Undefined if it is still changing at the limit.
 */
export function curveOf(tier: WrittenTier, base: number): number[] | undefined {
  const { hardPity } = tier;
  const ramp = rampOf(tier, base);
  const last = ramp.at(-1);
  const end = hardPity ?? (last === undefined ? 1 : last.add > 0 ? LIMITS.span + 1 : last.from);
  const curve: number[] = [];
  let [segment, before] = [{ from: 1, add: 0 }, base];
  for (let pull = 1, next = 0; pull <= end; pull++) {
    if (ramp[next]?.from === pull) [segment, before] = [ramp[next++], curve.at(-1) ?? base];
    const rate = before + segment.add * (pull - segment.from + 1);
    if (pull === hardPity || rate > 1 - EPSILON) return [...curve, 1];
    curve.push(rate);
  }
  return end > LIMITS.span ? undefined : curve;
}

/** `curveOf` for a rate that rises by batches. */
export function batchCurveOf(
  { pulls, add, certainAfter }: BatchRamp,
  base: number,
): number[] | undefined {
  const curve: number[] = [];
  for (let batches = 0; batches * pulls <= LIMITS.span; batches++) {
    const rate = base + add * batches;
    if (batches === certainAfter || rate > 1 - EPSILON) return [...curve, 1];
    for (let pull = 0; pull < pulls; pull++) curve.push(rate);
  }
  return undefined;
}

/** The C for which a chance of min(1, C·n) on attempt n has this long-run rate. By bisection. */
export function pseudoRandomConstant(rate: number): number {
  const meanWait = (constant: number): number => {
    let mean = 0;
    for (let attempt = 1, waiting = 1; waiting > 1e-20 && mean <= 1 / rate; attempt++) {
      mean += waiting;
      waiting *= 1 - Math.min(1, constant * attempt);
    }
    return mean;
  };
  let [low, high] = [0, rate];
  for (let round = 0; round < 100; round++) {
    const middle = (low + high) / 2;
    if (meanWait(middle) > 1 / rate) low = middle;
    else high = middle;
  }
  return high;
}
