import { foldName } from "@tickwork/documents";
import type { Period } from "../banner/banner.ts";
import type { Moment } from "../moment.ts";

const EITHER = "?";

/** Finds the periods that a pull lies in. */
export class Calendar {
  private readonly periods: readonly Period[];
  private last?: { moment: Moment; key: string };

  constructor(periods: readonly Period[]) {
    this.periods = periods;
  }

  /** The same for all moments that the same periods' dates cover. */
  keyAt(moment: Moment): string {
    if (this.periods.length === 0) return "";
    if (this.last?.moment === moment) return this.last.key;
    const [dayFirst, monthFirst] = [this.covering(moment[0]), this.covering(moment[1])];
    const areBothDates = !Number.isNaN(moment[0] + moment[1]);
    const key =
      areBothDates && dayFirst !== monthFirst
        ? EITHER
        : Number.isNaN(moment[0])
          ? monthFirst
          : dayFirst;
    this.last = { moment, key };
    return key;
  }

  /** The periods of a key that are the log's `banner`, or any banner. Undefined if the date is ambiguous. */
  periodsOf(key: string, banner: string): Period[] | undefined {
    if (key === EITHER) return undefined;
    const covering = key.split(" ").flatMap((place) => (place === "" ? [] : this.periods[+place]));
    return covering.filter((period) => period.banners.length === 0 || isCalled(period, banner));
  }

  private covering(at: number): string {
    let key = "";
    for (let i = 0; i < this.periods.length; i++) {
      const { from, to } = this.periods[i];
      if ((from === -Infinity || at >= from) && (to === Infinity || at < to)) key += ` ${i}`;
    }
    return key;
  }
}

export function isCalled({ banners }: Period, name: string): boolean {
  return banners.some((each) => foldName(each) === foldName(name));
}
