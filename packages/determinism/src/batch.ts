// How big jobs are cut up. An item depends on its index alone, so the result is the same on any
// number of threads or machines.

/** Work in numbered items, of which any range can be done anywhere by the task of this name. */
export interface Batch<Part = unknown> {
  readonly task: string;
  /** Plain data: all that the task needs. */
  readonly job: unknown;
  readonly count: number;
  /** The fewest items worth a range, where each part has a high fixed cost. */
  readonly rangeMin?: number;
  /** The most items in one range, to bound the size of a part. */
  readonly rangeMax?: number;
  /** Takes each range's part, in index order, however the work was spread. */
  accept(part: Part, from: number, to: number): void;
}

/** A batch that merges its own parts. */
export interface RangeJob<Part, Result> extends Batch<Part> {
  result(): Result;
}

/** Does a whole batch, on this thread or elsewhere. */
export type RunBatch = (batch: Batch) => Promise<void>;

/** Does all of a batch's ranges on the calling thread. */
export function doHere<Part>(
  { count, rangeMax = count, accept }: Batch<Part>,
  doRange: (from: number, to: number) => Part,
): void {
  for (let from = 0; from < count; from += rangeMax) {
    const to = Math.min(count, from + rangeMax);
    accept(doRange(from, to), from, to);
  }
}
