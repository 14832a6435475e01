import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";
import type { RandomGenerator } from "pure-rand/types/RandomGenerator";
import { type Seed, SplitMix64 } from "./split-mix.ts";

/**
 * A pure-rand generator for one purpose under a seed. The state comes from SplitMix64, because
 * xoroshiro128+ seeded directly with 0, 1 and 2 starts with near-identical draws.
 */
export function deriveGenerator(seed: Seed, label: string): RandomGenerator {
  const mix = SplitMix64.stream(seed, label);
  return xoroshiro128plusFromState([mix.next(), mix.next(), mix.next(), mix.next()]);
}

/** Resumes a derived generator from what its `getState` returned. */
export function restoreGenerator(state: readonly number[]): RandomGenerator {
  return xoroshiro128plusFromState(state);
}
