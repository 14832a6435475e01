import { type Outcome, revive } from "./outcome.ts";
import type { Batch, RunOptions } from "./task.ts";

export interface Range {
  readonly from: number;
  readonly to: number;
}

/** Cuts a batch into ranges sized by its measured pace, and hands their parts on in order. */
export class Ranges {
  private readonly batch: Batch;
  private readonly options: RunOptions;
  private readonly waiting = new Map<number, Range & { outcome: Outcome }>();
  private issued = 0;
  private accepted = 0;
  private largest = 0;
  private itemMilliseconds = 0;

  constructor(batch: Batch, options: RunOptions) {
    this.batch = batch;
    this.options = options;
  }

  get left(): number {
    return this.batch.count - this.issued;
  }

  get millisecondsLeft(): number {
    return this.left * this.itemMilliseconds;
  }

  /** The next range, to take about this long. `workers` share the tail so that they end together. */
  take(milliseconds: number, workers = 1): Range {
    const paced = this.largest === 0 ? 1 : milliseconds / this.itemMilliseconds;
    const share = workers === 1 ? this.left : Math.max(this.left / (2 * workers), paced / 8);
    // Growing by steps keeps a few cheap items from making a very long range.
    const wanted = Math.min(paced, share, 4 * this.largest);
    const { rangeMin = 1, rangeMax = Infinity } = this.batch;
    const from = this.issued;
    this.issued += Math.min(Math.max(rangeMin, Math.floor(wanted)), rangeMax, this.left);
    return { from, to: this.issued };
  }

  finish(range: Range, outcome: Outcome): void {
    if ("part" in outcome) {
      this.largest = Math.max(this.largest, range.to - range.from);
      this.itemMilliseconds = outcome.milliseconds / (range.to - range.from);
    }
    this.waiting.set(range.from, { ...range, outcome });
    for (let next = this.waiting.get(this.accepted); next; next = this.waiting.get(this.accepted)) {
      if ("failure" in next.outcome) throw revive(next.outcome.failure);
      this.waiting.delete(next.from);
      this.batch.accept(next.outcome.part, next.from, next.to);
      this.accepted = next.to;
      this.options.onProgress?.(this.accepted, this.batch.count);
    }
  }
}
