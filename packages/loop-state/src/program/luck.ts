import {
  counterDraw,
  type DrawKey,
  FNV32_BASIS,
  FNV32_PRIME,
  plainDecimal,
  runKey,
  scramble,
  siteKey,
} from "@tickwork/determinism";
import { ProblemError, quote } from "@tickwork/documents/problems";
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

/** A site with its name already hashed or encoded, so that a game needs no text encoder. */
export interface KeyedSite extends Site {
  readonly key: DrawKey;
  /** For Loop Studio's generator: the UTF-8 bytes between the step and the index, as characters. */
  readonly bytes?: string;
}

export function keySites(sites: readonly Site[]): KeyedSite[] {
  return sites.map((site) => {
    const key = siteKey(siteName(site));
    if (site.generator === "tickwork") return { ...site, key };
    const bytes = new TextEncoder().encode(`|${site.elementId}|${site.purpose}|`);
    return { ...site, key, bytes: Array.from(bytes, (byte) => String.fromCharCode(byte)).join("") };
  });
}

/** FNV-1a 32, with each character as one byte. */
export function hashOfCharacters(text: string): number {
  let hash = FNV32_BASIS;
  for (let at = 0; at < text.length; at++)
    hash = Math.imul(hash ^ text.charCodeAt(at), FNV32_PRIME);
  return hash;
}

export function keyedRandom(sites: readonly KeyedSite[], seed: number): Random {
  const run = runKey(seed);
  return (site, count, round, index) => {
    const { key, bytes } = sites[site];
    if (bytes === undefined) return counterDraw(run, key, count, round * INDEXES_IN_ROUND + index);
    const { step } = drawOf(sites[site], count, round, index);
    return scramble(hashOfCharacters(`${seed >>> 0}|${step}${bytes}${index}`)) / 2 ** 32;
  };
}

/** Gives the luck of each seed. */
export function seededRandom(sites: readonly Site[]): (seed: number) => Random {
  const keyed = keySites(sites);
  return (seed) => keyedRandom(keyed, seed);
}
