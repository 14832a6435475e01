// What the other Tickwork packages share with this package. Not for other programs.

export { duelPolicy } from "./duel/bot.ts";
export { isEngine } from "./engine/built-in.ts";
export { engineNameSchema } from "./engine/definition.ts";
export { type RatingTerms, STEPS_MAX } from "./engine/interface.ts";
export { textOf } from "./engine/json.ts";
export { messageOf } from "./engine/load.ts";
export { drawLoadout, engineForLoadout, loadoutText, parseLoadout } from "./engine/loadouts.ts";
export { sourcesOf } from "./gates/config.ts";
export { lanePolicy } from "./lane-bot.ts";
export { boundFor, levelAmong, levelOf } from "./manifest.ts";
