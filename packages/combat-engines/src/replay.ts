import type { Catalog } from "./catalog/load.ts";
import { type DuelChooser, NO_CHOICE } from "./duel/battle.ts";
import { DuelRecorder } from "./duel/recorder.ts";
import type { DuelAction } from "./duel/species.ts";
import { type DuelInput, type Input, type LaneInput, readInput } from "./input.ts";
import type { LaneChooser } from "./lane/battle.ts";
import { TICKS } from "./lane/field.ts";
import { LaneRecorder, type Placement } from "./lane/recorder.ts";
import { logOf, type Result } from "./log.ts";
import { type IllegalAction, illegal, type Slot } from "./outcome.ts";
import { setUpDuel, setUpLane } from "./setup.ts";

/** Who plays a slot in place of its list, if anyone. */
export interface Drivers {
  duel(input: Input, slot: Slot): DuelChooser | null;
  lane(input: Input, slot: Slot): LaneChooser | null;
}

/** Plays an input from start to end. Bad input gives an error, and never throws. */
export function replay(catalog: Catalog, input: unknown): Result {
  return drive(catalog, input, null);
}

export function drive(catalog: Catalog, value: unknown, drivers: Drivers | null): Result {
  const input = readInput(catalog, value);
  if (Array.isArray(input)) {
    return { error: { category: "invalid_input", detail: input[0].code, at: null, slot: null } };
  }
  return input.engine === "duel"
    ? driveDuel(catalog, input, drivers)
    : driveLane(catalog, input, drivers);
}

function driveDuel(catalog: Catalog, input: DuelInput, drivers: Drivers | null): Result {
  const chooser = (slot: Slot): DuelChooser =>
    drivers?.duel(input, slot) ?? fromActions(input.inputs.lists[slot]);
  const recorder = new DuelRecorder();
  const battle = setUpDuel(catalog, input, recorder);
  const error = battle.run(chooser(0), chooser(1));
  return error ? { error } : { ok: { log: logOf(input, recorder, battle.state()) } };
}

function driveLane(catalog: Catalog, input: LaneInput, drivers: Drivers | null): Result {
  const { lists } = input.inputs;
  const [driver0, driver1] = [drivers?.lane(input, 0), drivers?.lane(input, 1)];
  const recorder = new LaneRecorder();
  const battle = setUpLane(catalog, input, recorder);
  const error =
    tickFault(driver0 ? [] : lists[0], 0) ??
    tickFault(driver1 ? [] : lists[1], 1) ??
    battle.run(driver0 ?? fromPlacements(lists[0]), driver1 ?? fromPlacements(lists[1]));
  return error ? { error } : { ok: { log: logOf(input, recorder, battle.state()) } };
}

export function fromActions(list: readonly DuelAction[]): DuelChooser {
  return ({ round, own }) =>
    round < list.length ? own.active.species.choiceOf(list[round]) : NO_CHOICE;
}

export function fromPlacements(list: readonly Placement[]): LaneChooser {
  let next = 0;
  return ({ tick }) => {
    const first = next;
    while (next < list.length && list[next].tick === tick) next++;
    return next === first ? null : list.slice(first, next);
  };
}

export function tickFault(list: readonly Placement[], slot: Slot): IllegalAction | null {
  let previous = 0;
  for (const { tick } of list) {
    // Adding 0 turns -0 into 0.
    if (tick < previous || tick >= TICKS) return illegal("tick", tick + 0, slot);
    previous = tick;
  }
  return null;
}
