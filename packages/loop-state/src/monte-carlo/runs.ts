import { FNV32_BASIS, fnv32, hashDigits, scramble } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";
import { reduceSeed } from "../step/draw.ts";

/** Work cut into items, of which any range can be done anywhere by the task of this name. */
export interface RangeJob<Part, Result> {
  readonly task: string;
  /** Plain data: all that the task needs. */
  readonly job: unknown;
  readonly count: number;
  /** The fewest and the most items to ask for in one range. */
  readonly rangeMin: number;
  readonly rangeMax: number;
  /** Takes each range's part. The result does not depend on how the items were cut. */
  accept(part: Part, from: number, to: number): void;
  result(): Result;
}

/** `loop-mc-seed/1`: gives the seed of each run, from 0. */
export function runSeeds(baseSeed: number): (run: number) => number {
  const prefix = fnv32("|run|", hashDigits(FNV32_BASIS, reduceSeed(baseSeed))) | 0;
  return (run) => scramble(hashDigits(prefix, run));
}

/** A ProblemError from one run of many. A single run with this seed fails in the same way. */
export type RunFailure = ProblemError & {
  readonly seed: number;
  /** The changes to the model under which it ran. */
  readonly values?: Readonly<Record<string, number>>;
};

export function blameSeed(error: unknown, seed: number): unknown {
  return error instanceof ProblemError ? Object.assign(error, { seed }) : error;
}
