// What the page asks of the engine. All of it runs in a worker.
import {
  type Budget,
  type HaulReport,
  haul,
  haulReport,
  incomesOf,
  type Listing,
  loadBanner,
  loadPlan,
  longRunRates,
  type Odds,
  odds,
  oddsReport,
  type PlanOdds,
  type PlanReport,
  planOdds,
  planReport,
  type Report,
  ratesReport,
} from "@tickwork/gacha-pity";
import type { OddsData, PlanData } from "../data.ts";
import { reportProgress } from "../ui/serve.ts";

const WALLET_POINTS = 24;

export const WORK = {
  odds({ banner: json, question }: OddsData): Report & { odds: Odds } {
    const banner = loadBanner(json);
    const result = odds(banner, question);
    return { ...oddsReport(banner, question, result), odds: result };
  },

  haul({ banner: json, question, budget }: OddsData & { budget: Budget }): HaulReport {
    const banner = loadBanner(json);
    return haulReport(banner, question, haul(banner, { ...question, budget }));
  },

  rates: ({ banner, question }: OddsData): Listing =>
    ratesReport(longRunRates(loadBanner(banner), question)),

  plan(asked: PlanData): PlanReport {
    const [plan, banners] = [loadPlan(asked.plan), asked.banners.map(loadBanner)];
    return planReport(plan, banners, planOdds(plan, banners));
  },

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
