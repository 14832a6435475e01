import { number, percent } from "@tickwork/documents";
import type { Banner } from "../banner/banner.ts";
import type { Plan, PlanOdds } from "../exact/plan.ts";
import { startingState } from "../state/start.ts";
import type { Listing } from "./listing.ts";
import { countsText } from "./player.ts";

export const SPEND_LABELS: Record<Plan["spend"], string> = {
  untilGoal: "until the goal",
  all: "everything",
};

export interface PlanReport {
  readonly lead: readonly string[];
  /** The chance of meeting every goal. */
  readonly all: string;
  readonly goals: Listing;
}

export function planReport(plan: Plan, banners: readonly Banner[], odds: PlanOdds): PlanReport {
  const all = percent(odds.all, 4);
  const notes = plan.banners.flatMap((entry, i) => {
    const counts = countsText(banners[i], startingState(banners[i], entry));
    const facts = [
      counts && `starts with ${counts}`,
      entry.singles && "buys a pull at a time",
      entry.spend &&
        entry.spend !== plan.spend &&
        `has a "spend" of its own: ${SPEND_LABELS[entry.spend]}`,
    ].filter(Boolean);
    return facts.length > 0 ? `Goal ${i + 1} ${facts.join(", and ")}.` : [];
  });
  const header = ["banner", "chance", "all so far", "copies", "income", "mean spent", "mean left"];
  const rows = odds.goals.map((goal, i) => [
    `${i + 1}. ${goal.name}`,
    percent(goal.chance, 4),
    percent(goal.allSoFar, 4),
    ...[goal.copies, goal.income, goal.meanSpent, goal.meanLeft].map((value) => number(value)),
    SPEND_LABELS[plan.banners[i].spend ?? plan.spend],
    goal.pityFrom ? `from ${goal.pityFrom}` : "its own",
  ]);
  return {
    lead: [
      `${plan.name}: every goal is met ${all} of the time. Exact.`,
      `The player starts with ${number(plan.wallet)} ${banners[0].currency ?? "in the wallet"}.`,
    ],
    all,
    goals: { header: [...header, "spends", "pity"], rows, left: [0, 7, 8], notes },
  };
}
