// What the page asks of the engine. All of it runs in a worker.
import {
  type Budget,
  type Haul,
  haul,
  incomesOf,
  loadBanner,
  loadPlan,
  longRunRates,
  type Odds,
  odds,
  type PlanOdds,
  planOdds,
  type Rates,
} from "@tickwork/gacha-pity";
import type { OddsData, PlanData } from "../data.ts";
import { reportProgress } from "../ui/serve.ts";

const WALLET_POINTS = 24;

export const WORK = {
  odds: ({ banner, question }: OddsData): Odds => odds(loadBanner(banner), question),
  haul: ({ banner, question, budget }: OddsData & { budget: Budget }): Haul =>
    haul(loadBanner(banner), { ...question, budget }),
  rates: ({ banner, question }: OddsData): Rates => longRunRates(loadBanner(banner), question),
  plan: ({ plan, banners }: PlanData): PlanOdds =>
    planOdds(loadPlan(plan), banners.map(loadBanner)),

  /** The plan's odds for wallets from nothing to twice its own. */
  wallets({ plan, banners }: PlanData): [wallet: number, odds: PlanOdds][] {
    const loaded = banners.map(loadBanner);
    const most = 2 * (plan.wallet || incomesOf(plan).reduce((sum, income) => sum + income) || 100);
    return Array.from({ length: WALLET_POINTS + 1 }, (_, i) => {
      const wallet = Math.round((most * i) / WALLET_POINTS);
      reportProgress(i / WALLET_POINTS);
      return [wallet, planOdds(loadPlan({ ...plan, wallet }), loaded)];
    });
  },
};
