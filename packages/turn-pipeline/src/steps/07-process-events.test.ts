import { expect, test } from "vitest";
import { LIGHT, mark, session } from "../testing/toy.ts";

const events = (...all) => `events: [${all.map((it, i) => `{ id: e${i}, title: E, ${it} }`)}]`;
const firings = (it, turns) =>
  Array.from({ length: turns }, () => it.wait().result.events_fired.join("+"));

test("eligibility is settled first, and the pool fires last", () => {
  const it = session(
    events(
      "probability: 1",
      `on_enter: [${LIGHT}]`,
      "when: flags.lit",
      "probability: null",
      "when: always, probability: 0",
    ),
  );
  expect(firings(it, 2)).toEqual(["e1+e3+e0", "e1+e2+e3+e0"]);
  expect(it.state.events_history.flat()).toHaveLength(7);
});

test("exactly one of a pool fires, by weight", () => {
  const all = firings(session(events("probability: 30", "probability: 10")), 2000);
  expect(new Set(all)).toEqual(new Set(["e0", "e1"]));
  // The mean is 1,500, and four standard deviations are 78.
  expect(Math.abs(all.filter((id) => id === "e0").length - 1500)).toBeLessThan(78);
});

test("an event that fires on turn T is eligible again on T + cooldown, or never", () => {
  expect(firings(session(events("cooldown: 3")), 7)).toEqual(["e0", "", "", "e0", "", "", "e0"]);
  expect(firings(session(events("once_per_game: true")), 2)).toEqual(["e0", ""]);
});

test("firing runs on_enter, the first true trigger and on_exit, on any action", () => {
  const triggers = `[{ when: never, on_select: [${mark(9)}] }, { on_select: [${mark(2)}] }, { on_select: [${mark(9)}] }]`;
  const it = session(
    events(`effects: [${mark(1)}], triggers: ${triggers}, on_exit: [${mark(3)}], beats: [A., B.]`),
  );
  expect([it.go("yard").log, it.result.narrative]).toEqual([123, "A.\n\nB."]);
});

test("an event's choices can be picked on the next turn only", () => {
  const offer = events(
    `once_per_game: true, choices: [{ id: c, prompt: C, on_select: [${mark(1)}] }]`,
  );
  expect(session(offer).wait().choose("c").log).toBe(1);
  expect(session(offer).wait().wait().choose("c").log).toBe(0);
});
