// Runs an exported model in a game. It needs no schema library, no YAML and no compiler.
import { ProblemError, quote } from "@tickwork/documents/problems";
import { requireCount } from "../limits.ts";
import { type Acted, type Action, actionsOn, actOn } from "./actions.ts";
import { unpackProgram } from "./packing.ts";
import { Player } from "./player.ts";
import { type Restored, restoreOn } from "./restore.ts";
import type { LuckOptions } from "./runner.ts";
import type { ById, State } from "./state.ts";

export { ProblemError } from "@tickwork/documents/problems";
export type { Draw, Luck, Seed } from "../program/luck.ts";
export type { Acted, Action, Refusal } from "./actions.ts";
export type { Restored, SaveChange } from "./restore.ts";
export type { LuckOptions as StepOptions } from "./runner.ts";
export type { Kept, State } from "./state.ts";

/** An exported model that is ready to run. It holds no player's state, so all players can share it. */
export interface LoadedProgram {
  readonly parameters: ById<number>;
  /** @internal */
  readonly player: Player;
}

/** Loads what `loop export --to json` wrote, with other values for any of its Parameters. */
export function loadProgram(json: unknown, parameters: ById<number> = {}): LoadedProgram {
  const player = new Player(unpackProgram(json));
  const places = new Map(player.program.parameters);
  for (const [id, value] of Object.entries(parameters)) {
    const place = places.get(id);
    if (!place)
      throw new ProblemError({
        code: "unknown-name",
        message: `There is no Parameter ${quote(id)}.`,
      });
    if (!Number.isFinite(value)) {
      const message = `Expected ${quote(id)} to be a number, not ${quote(value)}.`;
      throw new ProblemError({ code: "bad-value", message });
    }
    player.write(place, value);
  }
  const values = [...places].map(([id, place]) => [id, player.read(place)]);
  return { parameters: Object.fromEntries(values), player };
}

/** The state remembers the seed that it is given, and a model with traits draws them here. */
export function initialState({ player }: LoadedProgram, options: LuckOptions = {}): State {
  return player.begin(options);
}

/** One step. An ended state comes back unchanged. */
export function step(
  program: LoadedProgram,
  state: State,
  options?: LuckOptions,
): { state: State } {
  return catchUp(program, state, 1, options);
}

/** The same as that many calls of `step`. */
export function catchUp(
  { player }: LoadedProgram,
  state: State,
  steps: number,
  options: LuckOptions = {},
): { state: State } {
  requireCount("steps", steps, 0);
  player.load(state, options);
  return { state: player.finishSteps(state, steps) };
}

/** Attempts an interactive rule or node now, and lets no time pass. */
export function act(
  { player }: LoadedProgram,
  state: State,
  name: string,
  options: LuckOptions = {},
): Acted {
  return actOn(player, state, name, options);
}

/** Each action with its cost, and why it would be refused. It shows nothing of the luck to come. */
export function listActions({ player }: LoadedProgram, state: State): Action[] {
  return actionsOn(player, state);
}

/** Checks a save, and fits it to the model as it is now. The options draw any new traits. */
export function restore(
  { player }: LoadedProgram,
  saved: unknown,
  options: LuckOptions = {},
): Restored {
  return restoreOn(player, saved, options);
}

/** Each Register's value in this state, or null where it has none. */
export function registerValues({ player }: LoadedProgram, state: State): ById<number | null> {
  player.load(state);
  const values = player.registers().map((value) => (Number.isNaN(value) ? null : value));
  return Object.fromEntries(player.program.registers.map((id, column) => [id, values[column]]));
}
