import { counterDraw, keyedDraw, plainDecimal, runKey, siteKey } from "@tickwork/determinism";
import { ProblemError, quote } from "@tickwork/documents";
import type { Site } from "./program.ts";

/** One number that a run asks of its luck. */
export interface Draw {
  /** `t`; in a round, `t.r`; under `drawBy` and in rules, `#n`. */
  readonly step: string;
  /** The edge, Gate, rule or trait that draws. */
  readonly elementId: string;
  /** `flow-range`, `flow-die` or `gate-route`; in a rule, which of its draws this is. */
  readonly purpose: string;
  readonly index: number;
}

/** Gives a draw's number, in [0, 1). */
export type Luck = (draw: Draw) => number;

/** The value of a program's `random` operation. */
export type Random = (site: number, count: number, round: number, index: number) => number;

/** A whole number, or its decimal digits. */
export type Seed = number | string;

/** A round and an index share one word of the key. There are fewer dice or tries than this. */
export const INDEXES_IN_ROUND = 16_384;

export function readSeed(seed: Seed): number {
  const value = typeof seed === "string" && /^-?\d+$/.test(seed) ? Number(seed) : seed;
  if (Number.isSafeInteger(value)) return value as number;
  const message = `A seed is a whole number of at most 15 digits, not ${quote(seed)}.`;
  throw new ProblemError({ code: "bad-value", message });
}

export function siteName({ elementId, purpose, clock }: Site): string {
  return `${clock === "count" ? "#" : ""}|${elementId}|${purpose}`;
}

function drawOf(site: Site, count: number, round: number, index: number): Draw {
  const { elementId, purpose, clock } = site;
  const step =
    clock === "count" ? `#${plainDecimal(count)}` : clock === "round" ? `${count}.${round}` : count;
  return { step: String(step), elementId, purpose, index };
}

export function scriptedRandom(sites: readonly Site[], luck: Luck): Random {
  return (site, count, round, index) => luck(drawOf(sites[site], count, round, index));
}

/** Gives the luck of each seed. */
export function seededRandom(sites: readonly Site[]): (seed: number) => Random {
  const keys = sites.map((site) => siteKey(siteName(site)));
  return (seed) => {
    const run = runKey(seed);
    return (site, count, round, index) => {
      if (sites[site].generator === "tickwork")
        return counterDraw(run, keys[site], count, round * INDEXES_IN_ROUND + index);
      const { step, elementId, purpose } = drawOf(sites[site], count, round, index);
      return keyedDraw(`${seed >>> 0}|${step}|${elementId}|${purpose}|${index}`) / 2 ** 32;
    };
  };
}
