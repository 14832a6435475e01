// A counter-based generator: a draw is a function of a run, a site and two counters, with no
// stream to keep. It uses only 32-bit operations, so that four runs fit in one SIMD vector.
import { fnv64Words } from "./fnv.ts";

/** 64 bits, as two signed 32-bit words. */
export type DrawKey = readonly [number, number];

/** For ports to other languages. The multipliers and shifts are those of Wellons's `triple32`. */
export const COUNTER_DRAW = {
  multipliers: [0xed5ad4bb | 0, 0xac4c1b51 | 0, 0x31848bab],
  shifts: [17, 11, 15, 14],
  /** Odd numbers that spread the counters over the key's first and second word. */
  countLow: 0x9e3779b9 | 0,
  countHigh: 0x85ebca6b | 0,
  index: [0xc2b2ae35 | 0, 0x27d4eb2f],
} as const;

const [M1, M2, M3] = COUNTER_DRAW.multipliers;
const [S1, S2, S3, S4] = COUNTER_DRAW.shifts;
const { countLow: COUNT_LOW, countHigh: COUNT_HIGH } = COUNTER_DRAW;
const [INDEX_FIRST, INDEX_SECOND] = COUNTER_DRAW.index;

/** For any one `key`, a permutation of the 32-bit words. */
function mix(word: number, key: number): number {
  let x = Math.imul(word ^ (word >>> S1), M1) ^ key;
  x = Math.imul(x ^ (x >>> S2), M2);
  x = Math.imul(x ^ (x >>> S3), M3);
  return x ^ (x >>> S4);
}

/** A permutation of the 64-bit values, so different inputs never share a key. */
function spread(low: number, high: number): DrawKey {
  const first = mix((low + COUNT_LOW) | 0, high);
  const second = mix(high, first);
  return [mix(first, second), second];
}

/** The key of a run, from a whole number of up to 53 bits and its sign, or from its digits. */
export function runKey(given: number | string): DrawKey {
  const seed = Number(given);
  return spread(seed | 0, Math.floor(seed / 2 ** 32) | 0);
}

/** The key of a place that draws, from its name. */
export function siteKey(name: string): DrawKey {
  const [high, low] = fnv64Words(name);
  return spread(low, high);
}

/**
 * A multiple of 2^-52 in [0, 1). `count` is a whole number under 2^52, and `index` one under 2^32.
 * Over all run keys every value comes equally often, so a chance is off by at most 2^-52.
 */
export function counterDraw(run: DrawKey, site: DrawKey, count: number, index = 0): number {
  const first =
    (run[0] + site[0] + Math.imul(count | 0, COUNT_LOW) + Math.imul(index, INDEX_FIRST)) | 0;
  const second =
    (run[1] +
      site[1] +
      Math.imul((count / 2 ** 32) | 0, COUNT_HIGH) +
      Math.imul(index, INDEX_SECOND)) |
    0;
  const high = mix(first, second);
  const low = Math.imul(second ^ high, M1);
  return ((high >>> 0) * 2 ** 20 + (low >>> 12)) / 2 ** 52;
}
