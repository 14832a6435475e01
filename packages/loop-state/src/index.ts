export type { RangeJob } from "@tickwork/determinism";
export { type ExplainOptions, type Explanation, explain } from "./advice/explain.ts";
export { type Outline, outlineOf } from "./advice/outline.ts";
export { type Review, review } from "./advice/review.ts";
export { trapsOf } from "./advice/traps.ts";
export { type Arbitrage, type ArbitrageOptions, arbitrage } from "./arbitrage/arbitrage.ts";
export type { Highs } from "./arbitrage/program.ts";
export { type CSharpOptions, exportCSharp } from "./csharp/export.ts";
export {
  canEnd,
  type Exact,
  type ExactOptions,
  type ExactValues,
  exact,
} from "./exact/exact.ts";
export { writeName, writeReference } from "./expression/syntax.ts";
export { contentDigest, engineDigest } from "./graph/digests.ts";
export type { GraphDocument } from "./graph/file.ts";
export { findAll, findNamed, type Graph, loadGraph, type Named } from "./graph/load.ts";
export type { Diagnostic } from "./graph/plan.ts";
export { DEFAULTS, type Settings } from "./graph/settings.ts";
export { findSettable, settingOf, type Values, withValues } from "./graph/values.ts";
export { diagnosticProblems, warningsOf } from "./graph/warnings.ts";
export { LIMITS } from "./limits.ts";
export { act, catchUp, exportProgram, listActions, restore } from "./live/play.ts";
export type { Effect, FlowEvent, StateEvent, StepReport } from "./live/report.ts";
export type { RuleEvent } from "./live/rule-events.ts";
export { type Run, type RunOptions, run } from "./live/run.ts";
export {
  initialState,
  type RegisterReading,
  readRegisters,
  type StepOptions,
  step,
} from "./live/state.ts";
export { isShareLink, readShareLink } from "./loop-studio/share-link.ts";
export type { Change } from "./metrics/changes.ts";
export { type Diff, type Difference, diff } from "./metrics/diff.ts";
export type { Distribution, Estimate } from "./metrics/estimate.ts";
export { type Expectation, expectationsOf } from "./metrics/expectation.ts";
export {
  exactMetric,
  type MeasureOptions,
  measure,
  type Share,
} from "./metrics/measure.ts";
export { type ReportEntry, reportOf } from "./metrics/report.ts";
export { type Sweep, type SweepOptions, sweep } from "./metrics/sweep.ts";
export { measuringTask } from "./metrics/task.ts";
export { type TestOptions, testModel, type Verdict } from "./metrics/test-model.ts";
export {
  estimateText,
  isSymmetric,
  marginOf,
  marginText,
  type VerdictWords,
  valueText,
  verdictsText,
  verdictWords,
} from "./metrics/wording.ts";
export { toGraphFile, toShortForm, whyNotPortable } from "./model/convert.ts";
export { isShortForm, type LoadOptions, loadModel } from "./model/load.ts";
export { EVERYONE, mixOf } from "./model/population.ts";
export { type Profile, profilesFromSheet, profilesOf } from "./model/profiles.ts";
export { modelSchema } from "./model/schema.ts";
export { type RunFailure, runSeeds } from "./monte-carlo/runs.ts";
export {
  type FinalValues,
  type FullResult,
  fullResult,
  type Series,
  type Simulation,
  type SimulationOptions,
  simulate,
  simulationJob,
} from "./monte-carlo/simulate.ts";
export { type Histogram, histogramOf, STATISTICS, type Summary } from "./monte-carlo/summary.ts";
export { simulationTask } from "./monte-carlo/task.ts";
export type { Draw, Luck, Seed } from "./program/luck.ts";
export { type Answer, pluralOf, spanText, type Unit } from "./questions/answer.ts";
export { type Comparison, type ComparisonOptions, compareObserved } from "./questions/compare.ts";
export {
  type Curves,
  type Forecast,
  type ForecastOptions,
  forecast,
  installsOf,
} from "./questions/forecast.ts";
export { type Account, type Ledger, type LedgerOptions, ledger } from "./questions/ledger.ts";
export { type Milestones, type MilestonesOptions, milestones } from "./questions/milestones.ts";
export { type Observed, readObserved } from "./questions/observed.ts";
export {
  type Population,
  type Report,
  type ReportLine,
  type ReportOptions,
  report,
} from "./questions/report.ts";
export {
  type Influence,
  type Sensitivity,
  type SensitivityOptions,
  sensitivity,
} from "./questions/sensitivity.ts";
export type { Acted, Action, Refusal } from "./runtime/actions.ts";
export type { ProgramFile } from "./runtime/packing.ts";
export type { Restored, SaveChange } from "./runtime/restore.ts";
export type { Kept, State } from "./runtime/state.ts";
export type { Trial } from "./solve/crossing.ts";
export { rewriteValues } from "./solve/rewrite.ts";
export { rewriteSheets } from "./solve/rewrite-sheet.ts";
export type { Goal, Solution, SolveOptions } from "./solve/solution.ts";
export { solve } from "./solve/solve.ts";
export { TASKS } from "./tasks.ts";
export { totalsTask } from "./totals/task.ts";
