import type { Graph } from "../graph/load.ts";
import type { Counter } from "../monte-carlo/tally.ts";
import type { Observation } from "../sampling/whole-run.ts";

/** Output `column` of run `run` is `outputs[column * stride + run]`. */
export interface Batch {
  readonly outputs: Float64Array;
  readonly stride: number;
  readonly count: number;
}

/** What to take from each run, and how to add it up. */
export interface Reader {
  /** How many sums it keeps, and how many tallies. */
  readonly width: number;
  readonly cells?: number;
  /**
   * The first sums form `count` rows of `length` amounts. The outputs from `wholeAt` give each amount
   * over the whole run, from which the program shows whether luck can reach it and how large it can be.
   */
  readonly rows?: { readonly length: number; readonly count: number; readonly wholeAt: number };
  observation(graph: Graph): Observation;
  take(batch: Batch, sums: Float64Array, counter: Counter): void;
}

/** Adds up the outputs from column `from` up to `to`, over all of the batch's runs. */
export function addColumns(
  { outputs, stride, count }: Batch,
  sums: Float64Array,
  from: number,
  to: number,
): void {
  for (let column = from; column < to; column++) {
    let sum = 0;
    for (let at = column * stride, end = at + count; at < end; at++) sum += outputs[at];
    sums[column] += sum;
  }
}
