export { type Audit, type AuditOptions, Auditor } from "./audit/auditor.ts";
export type { Verdict } from "./audit/checks.ts";
export type { LogFile } from "./audit/files.ts";
export { auditLogs, type LogAudit, type LogAuditOptions } from "./audit/judge.ts";
export type { Luck } from "./audit/luck.ts";
export { type LoggedPull, type LogSummary, PullLog } from "./audit/pull-log.ts";
export type { Shelf } from "./audit/sorter.ts";
export type { Standing } from "./audit/standing.ts";
export type { Banner } from "./banner/banner.ts";
export { loadBanner } from "./banner/load.ts";
export { bannerSchema } from "./banner/schema.ts";
export { type Disclosure, disclose, type Statement } from "./disclose.ts";
export type { Distribution } from "./distribution.ts";
export { bannerGraph, type GraphOptions } from "./economy/banner-graph.ts";
export { PITY_EXAMPLES, type PityExample, pityExample } from "./economy/examples.ts";
export { type BannerReader, withBanners } from "./economy/with-banners.ts";
export { type Haul, haul, type Odds, odds, type Wait } from "./exact/odds.ts";
export {
  incomesOf,
  loadPlan,
  type Plan,
  type PlanOdds,
  planOdds,
  planSchema,
} from "./exact/plan.ts";
export { longRunRates, type Rates } from "./exact/rates.ts";
export type { Budget, GoalOptions } from "./goal.ts";
export { LIMITS } from "./limits.ts";
export { type Randomness, secure, seeded } from "./luck.ts";
export {
  compareDisclosure,
  disclosureMarkdown,
  disclosureSheet,
  type Staleness,
} from "./publish.ts";
export { type Drop, listPulls, type PullList, pull, pullBatch } from "./pull.ts";
export { type AuditReport, auditReport, type RateChart } from "./report/audit.ts";
export type { Histogram, Listing } from "./report/listing.ts";
export {
  type HaulReport,
  haulReport,
  oddsReport,
  pullsReport,
  type Question,
  type Report,
  ratesReport,
  simulationReport,
} from "./report/odds.ts";
export { type PlanReport, planReport, SPEND_LABELS } from "./report/plan.ts";
export { COUNT_LABELS } from "./report/player.ts";
export {
  type Sample,
  type Simulation,
  type SimulationOptions,
  simulate,
  simulationJob,
  simulationTask,
} from "./simulate.ts";
export type { Change } from "./state/fit.ts";
export type { PityState, StartingState } from "./state/schema.ts";
export { type Carried, countsOf, startingState } from "./state/start.ts";
export { carryOver, initialState, restore } from "./state/state.ts";
