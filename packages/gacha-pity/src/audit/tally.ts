import { ProblemError, quote } from "@tickwork/documents";
import { type Banner, dependsOnPurchase } from "../banner/banner.ts";
import type { LogSummary } from "./pull-log.ts";

function remembers(banner: Banner): boolean {
  const hasPity = banner.tiers.some(
    ({ missesMax, featured }) =>
      missesMax > 0 || featured?.guarantee || featured?.lossStreak || featured?.fatePoints,
  );
  return (
    hasPity ||
    Boolean(banner.box ?? banner.ceiling ?? banner.softCeiling) ||
    dependsOnPurchase(banner)
  );
}

/**
 * Whether each row stands for as many pulls as its count. A count may also be how many of an item
 * one pull gave. Throws where the log does not show which, unless the user `isSure` of a tally.
 */
export function isTally(
  banner: Banner,
  { results, columns, sources, rows, players }: LogSummary,
  isSure: boolean,
): boolean {
  if (results.every(({ count }) => count === 1)) return false;
  const hasPulls = sources.some(({ hasIds, hasSequence }) => hasIds || hasSequence);
  const kinds = new Set(results.map(({ item, name, banner }) => `${item.index} ${name} ${banner}`));
  const listsEachOnce = rows <= kinds.size * players.length;
  if (hasPulls && !listsEachOnce && !isSure) return false;
  const heading = quote(columns.count);
  const refuse = (message: string): never => {
    throw new ProblemError({
      code: "log-tally",
      message,
      file: sources.length === 1 ? sources[0].file : undefined,
    });
  };
  const orElse = "If it is how many of an item one pull gave, leave it out with --column count=";
  if (remembers(banner))
    refuse(
      `${heading} makes this a tally, which has lost the order of its pulls, and this banner's chances depend on that. ${orElse}`,
    );
  if (!listsEachOnce && !isSure)
    refuse(
      `If ${heading} is how many pulls gave each result, say so with --column count=${columns.count}. ${orElse}`,
    );
  return true;
}
