export { type GameFolder, loadGameFolder } from "./content/files.ts";
export type { Game } from "./content/game.ts";
export { GameError, type LoadOptions, loadGame } from "./content/load.ts";
export type { Choice } from "./content/offers.ts";
export { gameSchema } from "./content/schema.ts";
export {
  type Exploration,
  type ExploreOptions,
  explore,
} from "./explore/explore.ts";
export { explorationTask } from "./explore/task.ts";
export { LIMITS } from "./limits.ts";
export type {
  CharacterCard,
  Checker,
  CheckerRequest,
  Direction,
  Replies,
  Safety,
  Writer,
  WriterRequest,
} from "./models/models.ts";
export type { Scene } from "./rules/scenes.ts";
export { type Change, type Restored, type RestoreOptions, restoreSave } from "./saves/restore.ts";
export { captureSave, type Save } from "./saves/save.ts";
export {
  loadTranscript,
  type RecordedTurn,
  type Replay,
  recordTurn,
  replayTranscript,
  type Transcript,
  transcriptOf,
} from "./saves/transcript.ts";
export { runScenario, type ScenarioReport } from "./scenario/run.ts";
export { loadScenario, type Scenario, scenarioSchema } from "./scenario/scenario.ts";
export { type StartOptions, startGame } from "./state/initial.ts";
export type { State } from "./state/state.ts";
export type { StateSummary } from "./steps/14-build-summary.ts";
export type { Played, TurnResult } from "./steps/15-persist-state.ts";
export { type Action, isAiAction } from "./turn/action.ts";
export type { TurnOptions } from "./turn/pipeline.ts";
export {
  type ModelOptions,
  type Narrated,
  narrateTurn,
  playTurn,
  streamTurn,
  type TurnEvent,
} from "./turn/play.ts";
export { TurnError, type TurnErrorCode } from "./turn/turn.ts";
export { type HiddenChoice, hiddenChoices } from "./view/explain.ts";
export { type Passage, presentLook, presentTurn } from "./view/present.ts";
export { type Status, statusOf } from "./view/status.ts";
export { choicesOf, type Surroundings, sceneOf, summaryOf, surroundingsOf } from "./view/view.ts";
