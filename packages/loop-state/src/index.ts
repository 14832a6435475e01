export { contentDigest, engineDigest } from "./graph/digests.ts";
export type { GraphDocument } from "./graph/file.ts";
export { findNamed, type Graph, loadGraph, type Named, withValues } from "./graph/load.ts";
export type { Diagnostic } from "./graph/plan.ts";
export type { Settings } from "./graph/settings.ts";
export { diagnosticProblems, warningsOf } from "./graph/warnings.ts";
export { LIMITS } from "./limits.ts";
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
export { type Histogram, STATISTICS, type Summary } from "./monte-carlo/summary.ts";
export { simulationTask } from "./monte-carlo/task.ts";
export { type Run, type RunOptions, run } from "./run.ts";
export type { Draw, Luck } from "./step/draw.ts";
export type { Effect, FlowEvent, StateEvent, StepReport } from "./step/report.ts";
export {
  initialState,
  type RegisterReading,
  readRegisters,
  type State,
  type StepOptions,
  step,
} from "./step/state.ts";
