import { expect, test } from "vitest";
import { after, codeOf, mark } from "../testing/toy.ts";

const pass = (minutes) => `{ type: advance_time, minutes: ${minutes - 5} }`;
const timeOf = (it) => it.result.state_summary.time;

test("each midnight runs day_end_effects, changes the day and runs day_start_effects", () => {
  const on = (day, digit) =>
    `{ type: conditional, when: time.day == ${day}, then: [${mark(digit)}] }`;
  const it = after(
    pass(2 * 1440),
    `time: { start_day: saturday, day_end_effects: [${on(1, 1)}, ${on(2, 3)}], day_start_effects: [${on(2, 2)}, ${on(3, 4)}] }`,
  );
  expect([it.log, timeOf(it)]).toEqual([
    1234,
    { day: 3, slot: "day", time_hhmm: "08:00", weekday: "monday" },
  ]);
});

test("decay counts every midnight and every change of slot, past the turn's cap", () => {
  const it = after(
    pass(2 * 1440),
    "meters: { template: { trust: { decay_per_day: 10, decay_per_slot: -1 } } }",
  );
  expect(it.ann.meters.trust).toBe(10 + 2 * 10 - 4);
});

test("a window holds both its ends, the first wins, and a gap keeps the last slot", () => {
  const windows = `time: { slot_windows: { day: { start: "09:00", end: "12:00" }, night: { start: "12:00", end: "01:00" } } }`;
  const slots = [59, 60, 240, 241, 1200].map(
    (minutes) => timeOf(after(pass(minutes), windows)).slot,
  );
  expect(slots).toEqual([null, "day", "day", "night", "night"]);
});

test("a day's hook that never lets the clock stop aborts the turn", () => {
  expect(
    codeOf(() =>
      after(pass(1440), "time: { day_start_effects: [{ type: advance_time, minutes: 1440 }] }"),
    ),
  ).toBe("limit_exceeded");
});
