export { type ExplainOptions, type Explanation, explain } from "./advice/explain.ts";
export { type Outline, outlineOf } from "./advice/outline.ts";
export { type Review, review } from "./advice/review.ts";
export { trapsOf } from "./advice/traps.ts";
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
export type { Settings } from "./graph/settings.ts";
export { findSettable, type Values, withValues } from "./graph/values.ts";
export { diagnosticProblems, warningsOf } from "./graph/warnings.ts";
export { LIMITS } from "./limits.ts";
export type { Effect, FlowEvent, StateEvent, StepReport } from "./live/report.ts";
export type { RuleEvent } from "./live/rule-events.ts";
export { type Run, type RunOptions, run } from "./live/run.ts";
export {
  initialState,
  type RegisterReading,
  readRegisters,
  type State,
  type StepOptions,
  step,
} from "./live/state.ts";
export type { Change } from "./metrics/changes.ts";
export { type Diff, type Difference, diff } from "./metrics/diff.ts";
export type { Distribution, Estimate } from "./metrics/estimate.ts";
export { type Expectation, expectationsOf } from "./metrics/expectation.ts";
export {
  exactMetric,
  type MeasureOptions,
  measure,
  type RunRanges,
  type Share,
} from "./metrics/measure.ts";
export { type ReportEntry, reportOf } from "./metrics/report.ts";
export { type Solution, type SolveOptions, solve, type Trial } from "./metrics/solve.ts";
export { type Sweep, type SweepOptions, sweep } from "./metrics/sweep.ts";
export { measuringTask } from "./metrics/task.ts";
export { type TestOptions, testModel, type Verdict } from "./metrics/test-model.ts";
export { toGraphFile, toShortForm, whyNotPortable } from "./model/convert.ts";
export { isShortForm, type LoadOptions, loadModel } from "./model/load.ts";
export { EVERYONE, mixOf } from "./model/population.ts";
export { type Profile, profilesFromSheet, profilesOf } from "./model/profiles.ts";
export { modelSchema } from "./model/schema.ts";
export { type RangeJob, type RunFailure, runSeeds } from "./monte-carlo/runs.ts";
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
