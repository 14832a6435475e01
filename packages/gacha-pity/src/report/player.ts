// The question that a result answers, in words.
import { count, number } from "@tickwork/documents";
import type { Banner } from "../banner/banner.ts";
import { sum } from "../banner/items.ts";
import type { GoalOptions } from "../goal.ts";
import { progressOf } from "../state/fit.ts";
import { EMPTY_STATE, type StartingState } from "../state/schema.ts";
import { type Carried, countsOf } from "../state/start.ts";

/** What a form calls each starting count. */
export const COUNT_LABELS: Record<keyof Carried, string> = {
  pity: "Starting pity",
  guarantee: "The next hit is sure to be featured",
  losses: "Featured rolls lost",
  streak: "Loss streak",
  fatePoints: "Fate points",
  sinceCopy: "Pulls toward the ceiling",
  pulls: "Pulls made",
};

export const copiesText = (copies: number): string => count(copies, "copy", "copies");

/** The counts in which a state differs from a new player's, as in `60 misses, the guarantee`. */
export function countsText(banner: Banner, state: StartingState = EMPTY_STATE): string {
  const { pity, guarantee, losses, streak, fatePoints, sinceCopy, pulls } = countsOf(banner, state);
  const { at } = progressOf(banner, state);
  const [, ...commoner] = banner.tiers;
  const isOnce = [banner.ceiling, banner.softCeiling].some((each) => each && !each.repeat);
  const phrases = [
    pity && count(pity, "miss", "misses"),
    guarantee && "the guarantee",
    losses && `${count(losses, "featured roll")} lost`,
    streak !== countsOf(banner).streak && `a loss streak of ${streak}`,
    fatePoints && count(fatePoints, "fate point"),
    at.hasCopy && isOnce && "a ceiling used up",
    sinceCopy && `${count(sinceCopy, "pull")} toward the ceiling`,
    pulls && `${count(pulls, "pull")} toward gifts and sparks`,
    at.step > 0 && `step ${at.step + 1} next`,
    sum(at.drawn) > 0 && `${number(sum(at.drawn))} drawn from the box`,
    ...commoner.flatMap(({ id, missesMax, featured }, i) => [
      missesMax > 0 && at.misses[i + 1] && `${count(at.misses[i + 1], "miss", "misses")} of ${id}`,
      featured?.guarantee && at.losses[i + 1] && `${count(at.losses[i + 1], "roll")} of ${id} lost`,
    ]),
  ];
  return phrases.filter(Boolean).join(", ");
}

/** `Character event: 2 copies, in batches of 10.`, and where the player starts. */
export function leadOf(
  banner: Banner,
  goal: string,
  { items, singles, state }: GoalOptions,
  method: string,
): string[] {
  const [{ pulls }] = banner.steps;
  const batches = singles ? ", a pull at a time" : `, in batches of ${pulls}`;
  const bought = !banner.single ? ", step by step" : pulls > 1 ? batches : "";
  const of = items?.length ? ` of ${items.join(" or ")}` : "";
  const counts = countsText(banner, state);
  return [
    `${banner.name}: ${goal}${of}${bought}. ${method}`,
    ...(counts ? [`The player starts with ${counts}.`] : []),
  ];
}

/** Whether cost says anything that pulls do not. */
export function hasPrices({ currency, steps, single }: Banner): boolean {
  return (
    currency !== undefined ||
    [...steps, single ?? steps[0]].some(({ price, pulls }) => price !== pulls)
  );
}

/** `180 pulls for 28,800 primogems` */
export function spentText(banner: Banner, pulls: number, cost: number): string {
  const price = hasPrices(banner) ? ` for ${number(cost)} ${banner.currency ?? "in all"}` : "";
  return `${count(pulls, "pull")}${price}`;
}
