// Errors of meters and of the clock, which take several fields to see.
import { quote } from "@tickwork/documents";
import { MINUTES_PER_DAY } from "../rules/calendar.ts";
import type { Meter } from "./characters.ts";
import { settleMeter } from "./characters.ts";
import type { Findings } from "./findings.ts";
import type { Game } from "./game.ts";
import type { Definition } from "./schema.ts";

export function checkSettings(game: Game, findings: Findings): void {
  const { meters, time } = game.definition;
  // The template is checked even if no character uses it yet.
  for (const meter of Object.values(meters.template)) checkMeter(settleMeter(meter), findings);
  for (const character of game.characters.all)
    for (const meter of character.meters.values()) checkMeter(meter, findings);
  checkTime(time, findings);
}

function checkMeter(meter: Meter, findings: Findings): void {
  const { min, max, at } = meter;
  const range = `the meter's range, ${min} to ${max}`;
  const isMoney = at[0] === "economy";
  if (min >= max) {
    const path = [...at, isMoney ? "max_money" : "max"];
    findings.error("bad-meter", `Expected more than the min of ${min}, not ${max}.`, path);
    return;
  }
  if (meter.default < min || meter.default > max) {
    const path = [...at, isMoney ? "starting_money" : "default"];
    findings.error("bad-meter", `${meter.default} is outside ${range}.`, path);
  }
  for (const band of Object.values(meter.thresholds ?? {})) {
    if (band.min < min || band.max > max || band.min > band.max)
      findings.error("bad-meter", `${band.min} to ${band.max} is not within ${range}.`, band.at);
  }
}

function checkTime(time: Definition["time"], findings: Findings): void {
  const refuse = (message: string, ...path: (string | number)[]): void =>
    findings.error("bad-time", message, ["time", ...path]);
  const { week_days, start_day, slots, slot_windows } = time;
  if (Object.keys(time.categories).length === 0)
    refuse("Expected at least one time category.", "categories");
  if (week_days.length !== 7) refuse(`Expected 7 week days, not ${week_days.length}.`, "week_days");
  if (!week_days.includes(start_day))
    refuse(`${quote(start_day)} is not among the week_days.`, "start_day");
  if (time.slots_enabled && slots.length === 0)
    refuse("List the slots, or set slots_enabled to false.", "slots");
  for (const [i, slot] of slots.entries()) {
    if (time.slots_enabled && !Object.hasOwn(slot_windows, slot))
      refuse(`The slot ${quote(slot)} has no entry in slot_windows.`, "slots", i);
  }

  // A window claims each step from one of its minutes to the next, so two may share an end.
  const claims: (string | undefined)[] = [];
  for (const [slot, window] of Object.entries(slot_windows)) {
    if (typeof window.start !== "number" || typeof window.end !== "number") continue;
    if (window.start === window.end) refuse("This window is empty.", "slot_windows", slot);
    for (
      let minute = window.start;
      minute !== window.end;
      minute = (minute + 1) % MINUTES_PER_DAY
    ) {
      const other = claims[minute];
      claims[minute] = slot;
      if (other === undefined) continue;
      refuse(`This window overlaps that of ${quote(other)}.`, "slot_windows", slot);
      break;
    }
  }
}
