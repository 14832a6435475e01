export { type AccountOptions, accountOf, type Passage } from "./account.ts";
export { chart, damage, type Table, type Temperament, tableAt } from "./arithmetic.ts";
export type { Care } from "./care.ts";
export { type Catalog, loadCatalog } from "./catalog/load.ts";
export { displayName } from "./catalog/names.ts";
export { type CatalogData, catalogSchema } from "./catalog/schema.ts";
export { catalogWarnings } from "./catalog/warnings.ts";
export type { DuelState, DuelView } from "./duel/battle.ts";
export type { DuelEvent } from "./duel/recorder.ts";
export type { DuelAction } from "./duel/species.ts";
export { replayProblems } from "./explain.ts";
export {
  type DuelSnapshot,
  type Engine,
  type Input,
  inputProblems,
  type LaneSnapshot,
  type Player,
  type Snapshot,
  snapshotProblems,
} from "./input.ts";
export type { LaneState } from "./lane/battle.ts";
export type { LaneView } from "./lane/field.ts";
export type { LaneEvent, Placement, Play } from "./lane/recorder.ts";
export {
  type LiveDuel,
  type LiveLane,
  resume,
  type SavedMatch,
  type Setup,
  startDuel,
  startLane,
} from "./live.ts";
export {
  type Difference,
  type DuelLog,
  firstDifference,
  inputOf,
  type LaneLog,
  type Log,
  logHash,
  outcomeOf,
  type Result,
} from "./log.ts";
export type { BattleError, Outcome, Pair, Slot, Winner } from "./outcome.ts";
export { replay } from "./replay.ts";
export type { Seed } from "./seed.ts";
