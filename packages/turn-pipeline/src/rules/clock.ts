import { PLAYER } from "../content/characters.ts";
import { LIMITS } from "../limits.ts";
import { limitError, type Turn } from "../turn/turn.ts";
import { MINUTES_PER_DAY, roundHalfUp } from "./calendar.ts";
import { runEffects } from "./effects.ts";
import { changeMeter } from "./meters.ts";
import { expireModifiers } from "./modifiers.ts";

/** Minutes at the pace of the modifiers that the player had when the turn began. */
export function atPlayersPace({ game, before }: Turn, minutes: number): number {
  let pace = 1;
  for (const { id } of before.characters[PLAYER].modifiers)
    pace *= game.modifiers.at(id).time_multiplier ?? 1;
  return roundHalfUp(minutes * Math.min(2, Math.max(0.5, pace)));
}

export function runClock(turn: Turn, minutes: number): void {
  turn.minutesPassed += minutes;
  if (!(turn.minutesPassed <= LIMITS.daysPerTurn * MINUTES_PER_DAY))
    throw limitError(turn, `More than ${LIMITS.daysPerTurn} days would pass in one turn.`);
  // Time that a day's hook spends joins the run under way, or one midnight would pass twice.
  if (turn.minutesLeft !== undefined) {
    turn.minutesLeft += minutes;
    return;
  }
  const passedBefore = turn.minutesPassed - minutes;
  const firstDay = turn.state.day;
  const slotChanges = moveHands(turn, minutes);
  const midnights = turn.state.day - firstDay;
  expireModifiers(turn, turn.minutesPassed - passedBefore);
  decay(turn, "decay_per_day", midnights);
  decay(turn, "decay_per_slot", slotChanges);
}

/** Gives the number of changes of slot. */
function moveHands(turn: Turn, minutes: number): number {
  const { game, state } = turn;
  const { slots, nextChange } = game.calendar;
  let slotChanges = 0;
  const setMinute = (minute: number): void => {
    const slot = slots[minute] ?? state.slot;
    if (slot !== state.slot) slotChanges++;
    state.slot = slot;
    state.minute = minute;
  };
  turn.minutesLeft = minutes;
  while (turn.minutesLeft > 0) {
    const next = Math.min(state.minute + turn.minutesLeft, nextChange[state.minute]);
    turn.minutesLeft -= next - state.minute;
    setMinute(Math.min(next, MINUTES_PER_DAY - 1));
    if (next < MINUTES_PER_DAY) continue;
    runEffects(turn, game.definition.time.day_end_effects);
    state.day++;
    setMinute(0);
    runEffects(turn, game.definition.time.day_start_effects);
  }
  turn.minutesLeft = undefined;
  return slotChanges;
}

function decay(turn: Turn, rate: "decay_per_day" | "decay_per_slot", times: number): void {
  if (times === 0) return;
  for (const { id: target, meters } of turn.game.characters.all) {
    for (const [meter, { [rate]: value }] of meters) {
      for (let i = 0; i < times && value !== 0; i++)
        changeMeter(turn, { target, meter, op: "add", value });
    }
  }
}
