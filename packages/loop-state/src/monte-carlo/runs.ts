import { FNV32_BASIS, fnv32, hashDigits, runKey, scramble } from "@tickwork/determinism";
import type { ProblemError } from "@tickwork/documents";
import { readSeed, type Seed } from "../program/luck.ts";
import type { Generator } from "../program/program.ts";

/**
 * Gives the seed of each run, from 0, under a graph's `luck`. Under Loop Studio's, that is
 * its `loop-mc-seed/1`. Under ours, the seeds count up from a 53-bit hash, so no two are the same.
 */
export function runSeeds(baseSeed: Seed, luck: Generator = "loop-studio"): (run: number) => number {
  const base = readSeed(baseSeed);
  if (luck === "loop-studio") {
    const prefix = fnv32("|run|", hashDigits(FNV32_BASIS, base >>> 0)) | 0;
    return (run) => scramble(hashDigits(prefix, run));
  }
  const [low, high] = runKey(base);
  const first = (high >>> 11) * 2 ** 32 + (low >>> 0);
  const beforeWrap = 2 ** 53 - first;
  return (run) => (run < beforeWrap ? first + run : run - beforeWrap);
}

/** A ProblemError from one run of many. A single run with this seed fails in the same way. */
export type RunFailure = ProblemError & {
  readonly seed: number;
  /** The changes to the model under which it ran. */
  readonly values?: Readonly<Record<string, number>>;
};

export type Packed = Uint8Array | Uint16Array | Int32Array | Float64Array;

/** The same numbers in the smallest array that holds them, since parts may cross a network. */
export function packed(values: Float64Array): Packed {
  let bits = 0;
  for (let i = 0; i < values.length; i++) {
    const whole = values[i] | 0;
    if (whole !== values[i]) return values;
    bits |= whole;
  }
  return new (bits >>> 8 === 0 ? Uint8Array : bits >>> 16 === 0 ? Uint16Array : Int32Array)(values);
}
