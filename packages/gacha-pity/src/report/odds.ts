// Odds, samples and lists of pulls, in the words that the CLI and the pages show.
import { count, number, percent } from "@tickwork/documents";
import type { Banner } from "../banner/banner.ts";
import { sum } from "../banner/items.ts";
import type { Haul, Odds, Wait } from "../exact/odds.ts";
import type { Rates } from "../exact/rates.ts";
import type { Budget, GoalOptions } from "../goal.ts";
import type { Drop, PullList } from "../pull.ts";
import type { Simulation } from "../simulate.ts";
import { chanceOfAtLeast, copiesHistogram, waitHistogram } from "./histograms.ts";
import type { Histogram, Listing } from "./listing.ts";
import { copiesText, countsText, hasPrices, leadOf, spentText } from "./player.ts";

export type Question = GoalOptions & { readonly copies?: number; readonly budget?: Budget };

export interface Report {
  readonly lead: readonly string[];
  readonly summary: Listing;
  readonly histogram: Histogram;
}

const QUANTILES = ["p10", "p50", "p90", "p99"] as const;

export function oddsReport(banner: Banner, question: Question, odds: Odds): Report {
  const { copies, pulls, cost, needsGift } = odds;
  const row = (name: string, wait: Wait): string[] => [
    name,
    number(wait.mean, 7),
    ...QUANTILES.map((key) => number(wait[key])),
    wait.worst === null ? "unbounded" : number(wait.worst),
  ];
  const rows = [row("pulls", pulls)];
  if (hasPrices(banner)) rows.push(row(banner.currency ?? "cost", cost));
  const kinds = [...new Set(banner.gifts.map(({ kind }) => kind))].join(" or ");
  const notes = needsGift
    ? [`${percent(needsGift, 4)} of players are still short when the first ${kinds} comes.`]
    : [];
  return {
    lead: leadOf(banner, copiesText(copies), question, "Exact."),
    summary: { header: ["", "mean", ...QUANTILES, "worst case"], rows, left: [0], notes },
    histogram: waitHistogram(pulls),
  };
}

export interface HaulReport extends Omit<Report, "summary"> {
  readonly average: string;
  /** The chance of the question's `copies` within the budget, with its title. */
  readonly atLeast: readonly [title: string, chance: string];
}

export function haulReport(banner: Banner, question: Question, haul: Haul): HaulReport {
  const { pulls, cost, copies } = haul;
  const { copies: wanted = 1 } = question;
  return {
    lead: leadOf(banner, "copies", question, "Exact."),
    average: `${spentText(banner, pulls, cost)}: ${number(copies.mean)} copies on average.`,
    atLeast: [`at least ${copiesText(wanted)}`, percent(chanceOfAtLeast(copies, wanted), 4)],
    histogram: copiesHistogram(copies),
  };
}

export function ratesReport({ tiers, floors }: Rates): Listing {
  const hasFeatured = tiers.some(({ items }) => items.some(({ featured }) => featured));
  const rows = tiers.map(({ id, rate, items }) => {
    const featured = items.flatMap((item) => (item.featured ? item.rate : []));
    return [
      id,
      percent(rate, 6),
      ...(hasFeatured ? [featured.length > 0 ? percent(sum(featured), 6) : ""] : []),
      rate > 0 ? number(1 / rate, 4) : "",
    ];
  });
  return {
    header: ["tier", "long-run rate", ...(hasFeatured ? ["featured"] : []), "pulls per hit"],
    rows,
    left: [0],
    notes: floors.map(
      ({ step, tier, fires }) =>
        `The floor of ${tier} upgrades a pull in ${percent(fires, 4)} of batches${floors.length > 1 ? ` at step ${step}` : ""}.`,
    ),
  };
}

export function simulationReport(banner: Banner, question: Question, sample: Simulation): Report {
  const { runs, seed, pulls, cost, copies } = sample;
  const { budget } = question;
  const shown = budget ? { copies } : hasPrices(banner) ? { pulls, cost } : { pulls };
  const goal = budget ? `copies in ${count(pulls.max, "pull")}` : copiesText(question.copies ?? 1);
  const histogram = budget ? copiesHistogram(copies) : waitHistogram(pulls, "of runs");
  const unseen = `What was not seen in ${count(runs, "run")} may still have a chance of up to ${percent(Math.min(1, 3 / runs), 4)}.`;
  return {
    lead: leadOf(banner, goal, question, `Sampled: ${count(runs, "player")}, seed ${seed}.`),
    summary: {
      header: ["", "mean", "95% interval", ...QUANTILES, "most seen"],
      rows: Object.entries(shown).map(([name, each]) => [
        name === "cost" ? (banner.currency ?? name) : name,
        number(each.mean),
        `±${number(each.margin, 2)}`,
        ...QUANTILES.map((key) => number(each[key])),
        number(each.max),
      ]),
      left: [0],
      notes: [],
    },
    histogram: { ...histogram, notes: [...histogram.notes, unseen] },
  };
}

export function pullsReport(
  banner: Banner,
  question: GoalOptions,
  { seed, drops, cost, copies, state }: PullList,
): { lead: string[]; drops: Listing; end: string[] } {
  const hasBatches = drops.some(({ purchase }, i) => purchase !== i + 1);
  const remark = ({ copy, featured, gifts, giftItem }: Drop): string =>
    [copy ? "copy" : featured && "featured", gifts > 0 && `gift of ${gifts} ${giftItem}`]
      .filter(Boolean)
      .join(", ");
  const numbers = hasBatches ? (["pull", "purchase"] as const) : (["pull"] as const);
  return {
    lead: leadOf(banner, count(drops.length, "pull"), question, `Seed ${seed}.`),
    drops: {
      header: [...numbers, "tier", "item", ""],
      rows: drops.map((drop) => [
        ...numbers.map((key) => number(drop[key])),
        drop.tier,
        drop.item,
        remark(drop),
      ]),
      left: [0, 1, 2].map((column) => numbers.length + column),
      notes: [],
    },
    end: [
      `${spentText(banner, drops.length, cost)}: ${copiesText(copies)}.`,
      `The player ends with ${countsText(banner, state) || "no pity"}.`,
    ],
  };
}
