import { ProblemError } from "@tickwork/documents";

export type Order = "oldest" | "newest";

const MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec";
const CLOCK =
  /(\d{1,2}):(\d\d)(?::(\d\d(?:\.\d+)?))?\s*(?:([ap])\.?m\.?)?\s*(?:z|utc|gmt)?\s*(?:([+-])(\d\d):?(\d\d))?/i;

/** A moment in seconds, with the day read before the month and then after it. NaN if it cannot be. */
function readMoment(cell: string): [number, number] {
  const plain = Number(cell.replace(",", "."));
  if (cell !== "" && Number.isFinite(plain)) return [plain, plain];
  const [
    clock = "",
    hour = "0",
    minute = "0",
    second = "0",
    half,
    sign,
    zoneHour = "0",
    zoneMinute = "0",
  ] = CLOCK.exec(cell) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const zone = (sign === "-" ? -1 : 1) * (60 * Number(zoneHour) + Number(zoneMinute));
  const seconds = 60 * (60 * hours + Number(minute) - zone) + Number(second);

  const date = cell.replace(clock, " ");
  const numbers = date.match(/\d+/g)?.map(Number) ?? [];
  const month = date
    .toLowerCase()
    .match(/[a-z]{3,}/g)
    ?.map((word) => MONTHS.indexOf(word.slice(0, 3)) / 3 + 1)
    .find((at) => Number.isInteger(at) && at > 0);
  const at = (year: number, month: number, day: number): number =>
    86_400 * daysTo(year, month, day) + seconds;
  const [a, b, c] = numbers;
  const only = (moment: number): [number, number] => [moment, moment];
  if (month && numbers.length === 2) return only(a > 31 ? at(a, month, b) : at(b, month, a));
  if (numbers.length !== 3) return only(Number.NaN);
  return a > 31 ? only(at(a, b, c)) : [at(c, b, a), at(c, a, b)];
}

/** Days in the Gregorian calendar, with years counted from March so that a leap day comes last. */
function daysTo(year: number, month: number, day: number): number {
  if (month < 1 || month > 12 || day < 1 || day > 31) return Number.NaN;
  const years = month > 2 ? year : year - 1;
  const leapDays = Math.floor(years / 4) - Math.floor(years / 100) + Math.floor(years / 400);
  return 365 * years + leapDays + Math.floor((153 * ((month + 9) % 12) + 2) / 5) + day;
}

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
