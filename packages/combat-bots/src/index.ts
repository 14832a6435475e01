export { type DuelBot, duelBot } from "./duel/bot.ts";
export { builtInEngine, type Game } from "./engine/built-in.ts";
export {
  type Conformance,
  type ConformanceOptions,
  checkEngine,
  type EngineFault,
} from "./engine/conformance.ts";
export type {
  BotLevel,
  EngineDefinition,
  MatchRules,
  Random,
  TurnRules,
} from "./engine/definition.ts";
export type { BattleEngine, Match, MatchSetup, Part, Replayed, Step } from "./engine/interface.ts";
export { loadEngine } from "./engine/load.ts";
export {
  type AnyGatesConfig,
  type EngineGatesConfig,
  engineGatesConfigSchema,
  type GatesConfig,
  gatesConfigSchema,
  loadAnyGatesConfig,
  loadGatesConfig,
} from "./gates/config.ts";
export { type GatesJob, gatesJob, playGates } from "./gates/job.ts";
export { type Workload, workloadOf } from "./gates/plan.ts";
export type { Rate } from "./gates/rates.ts";
export { type GateReport, loadReport, reportText, whyReportDiffers } from "./gates/report.ts";
export { type EngineSummary, summariseGates } from "./gates/summary.ts";
export { type GatesSweep, planSweep, runSweep, type SweepRow } from "./gates/sweep.ts";
export type { Tallies } from "./gates/tallies.ts";
export { gatesTask } from "./gates/task.ts";
export { foundText, neededText, type Verdict } from "./gates/verdicts.ts";
export { type LaneBot, laneBot } from "./lane-bot.ts";
export { type Bound, botDraws, botPlayer, type Manifest, manifestOf } from "./manifest.ts";
export { type BotMatch, botMatch, replayWithBots } from "./match.ts";
