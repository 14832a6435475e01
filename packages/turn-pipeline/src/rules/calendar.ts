import type { Game } from "../content/game.ts";
import type { Definition } from "../content/schema.ts";
import type { Moment } from "../models/models.ts";
import type { State } from "../state/state.ts";

export const MINUTES_PER_DAY = 1440;

/** Tables by the minute of the day. */
export interface Calendar {
  /** Null in a gap between windows. */
  readonly slots: readonly (string | null)[];
  /** The next minute with another entry in `slots`, or else midnight. */
  readonly nextChange: readonly number[];
}

export function calendarOf({ slot_windows }: Definition["time"]): Calendar {
  const windows = Object.entries(slot_windows);
  const slots = Array.from({ length: MINUTES_PER_DAY }, (_, minute) => {
    const found = windows.find(([, { start, end }]) =>
      start <= end ? start <= minute && minute <= end : start <= minute || minute <= end,
    );
    return found?.[0] ?? null;
  });
  const nextChange = slots.map(() => MINUTES_PER_DAY);
  for (let minute = MINUTES_PER_DAY - 2; minute >= 0; minute--)
    nextChange[minute] = slots[minute] === slots[minute + 1] ? nextChange[minute + 1] : minute + 1;
  return { slots, nextChange };
}

export function clockText(minute: number): string {
  const [hours, rest] = [Math.floor(minute / 60), minute % 60];
  return `${hours < 10 ? 0 : ""}${hours}:${rest < 10 ? 0 : ""}${rest}`;
}

export function weekdayOf({ definition: { time } }: Game, day: number): string {
  return time.week_days[(time.week_days.indexOf(time.start_day) + day - 1) % 7];
}

export function momentOf(game: Game, { day, slot, minute }: State): Moment {
  return { day, slot, time_hhmm: clockText(minute), weekday: weekdayOf(game, day) };
}

/** The margin lifts a half that binary fractions leave just short, as in 1.15 × 10. */
export function roundHalfUp(value: number): number {
  return Math.floor(value + 0.5 + 1e-7);
}
