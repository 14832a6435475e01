import { ProblemError } from "@tickwork/documents";
import { readMoment } from "../moment.ts";

export type Order = "oldest" | "newest";

/** Which way one reading of a column runs, within each player's rows. */
class Trend {
  /** The first line that goes each way. */
  oldest?: number;
  newest?: number;
  isReadable = true;
  private readonly last: number[] = [];

  add(player: number, value: number, line: number): void {
    if (Number.isNaN(value)) this.isReadable = false;
    if (value > this.last[player]) this.oldest ??= line;
    if (value < this.last[player]) this.newest ??= line;
    this.last[player] = value;
  }
}

/** Tells from pull numbers and times whether a log runs oldest or newest first. */
export class OrderFinder {
  private readonly trends = [new Trend(), new Trend(), new Trend()];
  private lastMoment = { cell: "", readings: readMoment("") };

  add(player: number, line: number, sequence: string, moment: string): void {
    const [bySequence, dayFirst, monthFirst] = this.trends;
    bySequence.add(
      player,
      sequence === "" ? Number.NaN : Number(sequence.replace(/[,. '’\u00a0\u202f]/g, "")),
      line,
    );
    if (moment !== this.lastMoment.cell)
      this.lastMoment = { cell: moment, readings: readMoment(moment) };
    dayFirst.add(player, this.lastMoment.readings[0], line);
    monthFirst.add(player, this.lastMoment.readings[1], line);
  }

  /** Undefined if nothing in the log tells. */
  order(): Order | undefined {
    const telling = this.trends.filter(
      (trend) => trend.isReadable && (trend.oldest ?? trend.newest),
    );
    const steady = telling.filter(({ oldest, newest }) => !(oldest && newest));
    const orders = new Set(steady.map(({ oldest }): Order => (oldest ? "oldest" : "newest")));
    if (orders.size === 1 || telling.length === 0) return [...orders][0];
    const { oldest = 0, newest = 0 } = telling[0];
    throw new ProblemError(
      orders.size > 1
        ? {
            code: "log-order",
            message:
              "The pull numbers and dates can be read as running either way. Say which order the log is in.",
          }
        : {
            code: "log-order",
            line: Math.max(oldest, newest),
            message: `A player's pulls run forwards on line ${oldest} and backwards on line ${newest}. Sort the log, or say which order it is in.`,
          },
    );
  }
}
