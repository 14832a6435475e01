import { type Problem, type ProblemCode, ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import { type Banner, copiesOf } from "../banner/banner.ts";
import { bannerSchema, name } from "../banner/schema.ts";
import { pitySizes, whyNotShared } from "../carry.ts";
import { copiesSchema, Goal } from "../goal.ts";
import { overBudget } from "../limits.ts";
import { roundMoney } from "../money.ts";
import { type Counters, copyOf } from "../rules.ts";
import { reachableStart, startingState } from "../state/start.ts";
import { exitsOf } from "./stage.ts";

const money = z.number().min(0);
const count = z.int().min(0);
const days = z.int().min(0).max(100_000);
const spend = z.enum(["untilGoal", "all"]);

export const planSchema = z.strictObject({
  schema: z.literal("gacha-pity/plan/1").optional(),
  name: name.default("Plan"),
  wallet: money.describe("In the banners' currency. A banner with no price costs 1 a pull"),
  daily: money.optional().describe("Arrives each day"),
  weekly: money.optional().describe("Arrives on every seventh day, counted from the plan's start"),
  spend: spend.default("untilGoal"),
  banners: z
    .array(
      z.strictObject({
        banner: z.string().describe("A banner file, relative to this one"),
        name: name.optional(),
        copies: copiesSchema.default(1),
        income: money.default(0).describe("Arrives before this banner"),
        wait: days.optional().describe("Days before this banner opens"),
        days: days.optional().describe("Days that it stays open"),
        spend: spend.optional(),
        singles: z.boolean().default(false),
        pityGroup: bannerSchema.shape.pityGroup.unwrap().optional(),
        pity: count.optional().describe("Misses carried into the first banner of a group"),
        guarantee: z.boolean().optional(),
        losses: count.optional(),
        streak: count.optional(),
        fatePoints: count.optional(),
        sinceCopy: count.optional(),
      }),
    )
    .min(1)
    .max(50),
});

export type Plan = z.output<typeof planSchema>;

export function loadPlan(json: unknown): Plan {
  const plan = validate(planSchema, json);
  const isEarning = Boolean(plan.daily || plan.weekly);
  const message = 'With "daily" or "weekly" income, each banner needs its length in "days".';
  const problems = plan.banners.flatMap(({ days }, i) =>
    isEarning && days === undefined
      ? { code: "bad-field" as const, message, path: ["banners", i] }
      : [],
  );
  if (problems.length > 0) throw new ProblemError(problems);
  return plan;
}

/**
 * What arrives for each banner. A player who is short can wait for the banner's last day, so all
 * that comes while it is open is as good as there from its start.
 */
export function incomesOf({ daily = 0, weekly = 0, banners }: Plan): number[] {
  let day = 0;
  return banners.map(({ income, wait = 0, days = 0 }) => {
    const weeks = Math.floor((day + wait + days) / 7) - Math.floor(day / 7);
    day += wait + days;
    return roundMoney(income + daily * (wait + days) + weekly * weeks);
  });
}

export interface PlanOdds {
  /** The chance of meeting every goal. */
  readonly all: number;
  readonly goals: readonly {
    readonly name: string;
    readonly copies: number;
    /** All that arrives before the banner closes, since the one before it did. */
    readonly income: number;
    readonly chance: number;
    /** The chance of meeting this goal and all before it. */
    readonly allSoFar: number;
    readonly meanSpent: number;
    readonly meanLeft: number;
    /** The earlier goal whose pity it starts with, from 1. */
    readonly pityFrom: number | null;
  }[];
}

/** Players who are alike from here on. */
interface Cohort {
  readonly wallet: number;
  readonly metAll: boolean;
  /** For each pity group that is still to be used, a number from `Pities`. */
  readonly pity: readonly number[];
  chance: number;
}

/** Visits of a cohort to an exit: some seconds' worth. */
const VISITS_MAX = 20_000_000;

/** The exact chance of each goal of a plan. `banners` has one banner for each entry of the plan. */
export function planOdds(plan: Plan, banners: readonly Banner[]): PlanOdds {
  const groups = plan.banners.map((entry, i) => entry.pityGroup ?? banners[i].pityGroup);
  requireCompatible(plan, banners, groups);
  let cohorts: Cohort[] = [
    { wallet: plan.wallet, metAll: true, pity: groups.map(() => -1), chance: 1 },
  ];
  let visits = 0;
  const incomes = incomesOf(plan);

  const goals = plan.banners.map((entry, i): PlanOdds["goals"][number] => {
    const goal = new Goal(banners[i], { singles: entry.singles });
    const group = groups.indexOf(groups[i]);
    const pities = new Pities(goal);
    const isUsedAgain = groups.includes(groups[i], i + 1);
    const byPity = new Map<number, Cohort[]>();
    for (const cohort of cohorts) {
      const alike = byPity.get(cohort.pity[group]) ?? [];
      alike.push({ ...cohort, wallet: roundMoney(cohort.wallet + incomes[i]) });
      byPity.set(cohort.pity[group], alike);
    }
    const entries = [...byPity].map(([pity, alike]) => ({
      start:
        pity < 0
          ? reachableStart(goal.banner, startingState(goal.banner, entry)).at
          : pities.counters(pity),
      players: alike,
    }));

    const next = new Map<string, Cohort>();
    const result = { chance: 0, allSoFar: 0, meanSpent: 0, meanLeft: 0 };
    const stage = { goal, copies: entry.copies, spendsAll: (entry.spend ?? plan.spend) === "all" };
    const pityOf = (at: Counters): number => (isUsedAgain ? pities.number(at) : -1);
    exitsOf(stage, entries, pityOf, (cohort, exit) => {
      if (++visits > VISITS_MAX) throw overBudget("the plan leaves players in too many positions");
      const chance = cohort.chance * exit.chance;
      const [wallet, metAll] = [roundMoney(cohort.wallet - exit.cost), cohort.metAll && exit.met];
      result.chance += exit.met ? chance : 0;
      result.allSoFar += metAll ? chance : 0;
      result.meanSpent += chance * exit.cost;
      result.meanLeft += chance * wallet;
      if (i === groups.length - 1) return;
      const pity = cohort.pity.with(group, exit.pity);
      const key = `${wallet} ${metAll} ${pity}`;
      const alike = next.get(key);
      if (alike) alike.chance += chance;
      else next.set(key, { wallet, metAll, pity, chance });
    });
    cohorts = [...next.values()];
    const pityFrom = groups.slice(0, i).lastIndexOf(groups[i]) + 1 || null;
    return {
      name: entry.name ?? goal.banner.name,
      copies: entry.copies,
      income: incomes[i],
      ...result,
      pityFrom,
    };
  });
  return { all: goals[goals.length - 1].allSoFar, goals };
}

/** Packs what carries over from a banner into one number, and back. */
class Pities {
  private readonly sizes: readonly number[];
  private readonly fresh: Counters;

  constructor({ banner, start }: Goal) {
    this.sizes = pitySizes(banner);
    this.fresh = start;
  }

  number({ misses, losses, streaks }: Counters): number {
    return [misses[0], losses[0], streaks[0]].reduce(
      (packed, value, i) => packed * this.sizes[i] + Math.min(value, this.sizes[i] - 1),
      0,
    );
  }

  counters(packed: number): Counters {
    const at = copyOf(this.fresh);
    const [, losses, streaks] = this.sizes;
    at.streaks[0] = packed % streaks;
    at.losses[0] = Math.floor(packed / streaks) % losses;
    at.misses[0] = Math.floor(packed / streaks / losses);
    return at;
  }
}

const CARRIED = ["pity", "guarantee", "losses", "streak", "fatePoints", "sinceCopy"] as const;

/** Whether a copy can come from a commoner tier whose counters a plan would have to carry. */
function hasLowerPity(banner: Banner): boolean {
  const depth = copiesOf(banner).at(-1)?.tier ?? 0;
  return banner.tiers
    .slice(1, depth + 1)
    .some(
      ({ missesMax, featured }) => missesMax > 0 || featured?.guarantee || featured?.lossStreak,
    );
}

function requireCompatible(
  plan: Plan,
  banners: readonly Banner[],
  groups: readonly string[],
): void {
  const problems: Problem[] = [];
  const currency = banners.find((banner) => banner.currency)?.currency;
  for (const [i, entry] of plan.banners.entries()) {
    const report = (code: ProblemCode, message: string): number =>
      problems.push({ code, message, path: ["banners", i] });
    const first = groups.indexOf(groups[i]);
    if (banners[i].currency !== currency)
      report(
        "mixed-currency",
        `One wallet pays for all, but this banner is not priced in ${quote(currency)}.`,
      );
    if (first < i && hasLowerPity(banners[i]))
      report(
        "mixed-pity",
        "A copy also drops in a commoner tier, whose pity a plan cannot carry over.",
      );
    const clash = whyNotShared(banners[i], banners[first], `banner ${first + 1}`);
    if (clash) report("mixed-pity", clash);
    else if (first < i && CARRIED.some((key) => entry[key] !== undefined))
      report("bad-field", `Its pity comes from banner ${first + 1}, and cannot be set as well.`);
  }
  if (problems.length > 0) throw new ProblemError(problems);
}
