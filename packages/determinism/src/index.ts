export type { RandomGenerator } from "pure-rand/types/RandomGenerator";
// Node's own SHA-256 is ten times faster on large input; browsers have no synchronous one.
export { sha256 } from "#sha256";
export { type Batch, doHere, type RangeJob, type RunBatch } from "./batch.ts";
export { canonicalJson } from "./canonical-json.ts";
export { COUNTER_DRAW, counterDraw, type DrawKey, runKey, siteKey } from "./counter-draw.ts";
export { FNV32_BASIS, FNV32_PRIME, fnv32, fnv64 } from "./fnv.ts";
export { deriveGenerator, restoreGenerator } from "./generator.ts";
export {
  hashDigits,
  type KeyTail,
  keyedDraw,
  keyTail,
  plainDecimal,
  scramble,
} from "./keyed-draw.ts";
export { quantileRank } from "./quantile.ts";
export { type Seed, SplitMix64 } from "./split-mix.ts";
