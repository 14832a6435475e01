import { ProblemError } from "@tickwork/documents";
import type { Moment } from "../moment.ts";

export type Order = "oldest" | "newest";

/** What a file's times and pull numbers show. */
export interface Ordering {
  /** Undefined if the rows run neither way, or nothing tells. */
  readonly order?: Order;
  /** Which reading of a `Moment` holds. Undefined if the times cannot be read. */
  readonly reading?: number;
  readonly hasSequence: boolean;
}

/** Which way one reading of a column runs, within each player's rows. */
class Trend {
  /** The first line that goes each way. */
  oldest?: number;
  newest?: number;
  isReadable = true;

  add(last: number, value: number, line: number): number {
    if (Number.isNaN(value)) this.isReadable = false;
    if (value > last) this.oldest ??= line;
    if (value < last) this.newest ??= line;
    return value;
  }

  get isMixed(): boolean {
    return this.isReadable && this.oldest !== undefined && this.newest !== undefined;
  }

  get order(): Order | undefined {
    if (!this.isReadable || this.isMixed) return undefined;
    return this.oldest === undefined
      ? this.newest === undefined
        ? undefined
        : "newest"
      : "oldest";
  }
}

/** Tells from pull numbers and times whether a file runs oldest or newest first. */
export class OrderFinder {
  private readonly bySequence = new Trend();
  private readonly byTime = [new Trend(), new Trend()];
  private readonly lasts = new Map<number, number[]>();
  private isAmbiguous = false;

  add(player: number, line: number, sequence: number, moment: Moment): void {
    let last = this.lasts.get(player);
    if (!last) {
      last = [Number.NaN, Number.NaN, Number.NaN];
      this.lasts.set(player, last);
    }
    last[0] = this.byTime[0].add(last[0], moment[0], line);
    last[1] = this.byTime[1].add(last[1], moment[1], line);
    last[2] = this.bySequence.add(last[2], sequence, line);
    this.isAmbiguous ||= moment[0] !== moment[1];
  }

  /** Throws if the rows have to be sorted, and nothing could put pulls of one moment in order. */
  ordering(isOrdered: boolean): Ordering {
    const { bySequence, byTime } = this;
    const readable = byTime
      .slice(0, this.isAmbiguous ? 2 : 1)
      .filter(({ isReadable }) => isReadable);
    const steady = readable.filter(({ isMixed }) => !isMixed);
    const isEitherWay = steady.length > 1 && steady[0].order !== steady[1].order;
    const times = isEitherWay
      ? steady.find(({ order }) => order === bySequence.order)
      : (steady[0] ?? (readable.length === 1 ? readable[0] : undefined));
    // Numbers that run against the times only count the rows.
    const isAgainst = times?.order && bySequence.order && times.order !== bySequence.order;
    const hasSequence =
      bySequence.isReadable && !isAgainst && (times !== undefined || !bySequence.isMixed);
    const order = times?.order ?? bySequence.order;
    const reading = times && byTime.indexOf(times);
    if (isOrdered || hasSequence || order) return { order, reading, hasSequence };

    const mixed = [...readable, bySequence].find(({ isMixed }) => isMixed);
    const { oldest = 0, newest = 0 } = mixed ?? {};
    if (isEitherWay) {
      const message =
        "The dates can be read as running either way. Say which pulls come first, with --order.";
      throw new ProblemError({ code: "log-order", message });
    }
    if (!mixed || times?.isMixed === false) return { order, reading, hasSequence };
    throw new ProblemError({
      code: "log-order",
      line: Math.max(oldest, newest),
      message: `A player's pulls run forwards on line ${oldest} and backwards on line ${newest}, and no id or pull number can sort them. If exports overlap, or players or pools are mixed, part them. If the rows are in order, say so with --order.`,
    });
  }
}
