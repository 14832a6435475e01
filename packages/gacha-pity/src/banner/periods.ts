import { didYouMean, type Path, quote } from "@tickwork/documents";
import { DAY, readMoment } from "../moment.ts";
import type { Period } from "./banner.ts";
import type { Report } from "./items.ts";
import type { WrittenBanner } from "./schema.ts";

export function periodsOf({ periods = [], tiers }: WrittenBanner, report: Report): Period[] {
  const ids = tiers.map(({ id }) => id);
  return periods.map(({ banner: banners = [], from, to, featured = {} }, i) => {
    const fault = (keys: Path, message: string): void =>
      report("bad-field", ["periods", i, ...keys], message);
    const momentOf = (key: string, text: string): number => {
      const [moment] = /^\d{4}\D/.test(text) ? readMoment(text) : [Number.NaN];
      if (Number.isNaN(moment))
        fault([key], `Expected a date such as 2025-03-01 or 2025-03-01 18:00, not ${quote(text)}.`);
      return moment;
    };
    // The end includes all of the last day, minute or second that it names.
    const unit = [DAY, 60, 1][Math.min(2, (to ?? "").split(":").length - 1)];
    const start = from === undefined ? -Infinity : momentOf("from", from);
    const end = to === undefined ? Infinity : momentOf("to", to) + unit;
    if (end <= start) fault(["to"], "This is before the period begins.");
    if (banners.length === 0 && (from ?? to) === undefined)
      fault([], 'A period needs the log\'s name for it in "banner", or the dates "from" and "to".');

    const lists = new Map(
      Array.isArray(featured) ? [[ids[0], featured]] : Object.entries(featured),
    );
    for (const id of lists.keys()) {
      if (!ids.includes(id))
        fault(["featured", id], `There is no tier ${quote(id)}.${didYouMean(id, ids)}`);
      else if (!tiers[ids.indexOf(id)].featured)
        fault(["featured"], `The tier ${quote(id)} has no "featured" rule.`);
    }
    return { banners, from: start, to: end, featured: ids.map((id) => lists.get(id)) };
  });
}
