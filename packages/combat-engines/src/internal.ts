// The unchecked parts that combat-bots and combat-ratings are built on. Not for other programs.
export { careSchema, chancesOf } from "./care.ts";
export type { DuelData, LaneData } from "./catalog/schema.ts";
export { DuelBattle, type DuelChooser, TEAM_SIZE } from "./duel/battle.ts";
export { type Entrant, exchange, freshPet, gain, type Pet } from "./duel/exchange.ts";
export { DuelRecorder } from "./duel/recorder.ts";
export { type Deed, REST, type Species, type Stance } from "./duel/species.ts";
export { illegalActionText } from "./explain.ts";
export { LIST_SCHEMAS, playerSchema, SNAPSHOT_SCHEMAS } from "./input.ts";
export { type Army, LaneBattle, type LaneChooser } from "./lane/battle.ts";
export type { Card, LaneCards } from "./lane/cards.ts";
export {
  CAPACITY_MAX_DDS,
  DECK_SIZE,
  type EntityView,
  FRONT_LINE,
  fromCore,
  HAND_SIZE,
  LANE_LENGTH,
  SUDDEN_DEATH_TICK,
  spellDamage,
  TICKS,
} from "./lane/field.ts";
export { findLog } from "./log.ts";
export { drive } from "./replay.ts";
export { readSeed, seedSchema, typedSeedSchema } from "./seed.ts";
export { armyOf, teamOf } from "./setup.ts";
