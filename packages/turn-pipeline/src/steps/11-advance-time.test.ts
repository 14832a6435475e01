import { expect, test } from "vitest";
import { goto, LIGHT, node, session } from "../testing/toy.ts";

const choice = (cost, effects = LIGHT, more = "") =>
  node("hub", `choices: [{ id: c, prompt: C, ${cost} on_select: [${effects}] }], ${more}`);
const paced = (...paces) =>
  `modifiers: { library: [${paces.map((it, i) => `{ id: m${i}, when: always, time_multiplier: ${it} }`)}] }`;
const minutes = (it) => it.result.minutes_passed;

test("the category comes from the choice, the node that the turn began in, or the defaults", () => {
  const take = { item_id: "apple", extra: { op: "take" } };
  expect(
    [session().wait(), session(choice("")).choose("c"), session().act("inventory", take)].map(
      minutes,
    ),
  ).toEqual([2, 5, 1]);
  const slow = "time_behavior: { choice: long }";
  expect(minutes(session(choice("", goto("next"), slow)).choose("c"))).toBe(60);
  expect(minutes(session(choice("time_category: step,", LIGHT, slow)).choose("c"))).toBe(10);
});

test("a time_cost and movement add up, and movement replaces a category", () => {
  const moving = "{ type: move_to, location: yard }";
  expect(minutes(session(choice("time_cost: 7,", moving)).choose("c"))).toBe(17);
  expect(minutes(session(choice("time_category: long,", moving)).choose("c"))).toBe(10);
  expect(session(choice("time_cost: 0,")).choose("c").result.time_advanced).toBe(false);
});

test.each([
  [[1.15], 12],
  [[2, 2], 20],
  [[0.5, 0.5], 5],
  [[1.5, 0.5], 8],
])("multipliers of %j, held when the turn began, make 10 minutes %i", (paces, cost) => {
  const it = session(paced(...paces));
  expect([minutes(it.go("yard")), minutes(it.go("hall"))]).toEqual([10, cost]);
});

test("a passive method and advance_time are not scaled", () => {
  const ride = { location: "wood", extra: { method: "bus" } };
  expect(minutes(session(paced(2)).wait().act("travel", ride))).toBe(5);
  expect(
    minutes(
      session(paced(2), choice("", "{ type: advance_time, minutes: 30 }")).wait().choose("c"),
    ),
  ).toBe(40);
});

test("talk stops costing at the visit's cap, and a new node starts afresh", () => {
  const it = session(
    "time: { defaults: { cap_per_visit: 5 } }",
    choice("", goto("next")),
    node("next", "time_behavior: { cap_per_visit: 3 }"),
  );
  expect([1, 2, 3, 4].map(() => minutes(it.wait()))).toEqual([2, 2, 1, 0]);
  it.choose("c");
  expect([1, 2, 3].map(() => minutes(it.wait()))).toEqual([2, 1, 0]);
});

test("movement after the cost is settled runs the clock at once", () => {
  const arc =
    "arcs: [{ id: a, title: A, stages: [{ id: s, title: S, when: always, on_enter: [{ type: move_to, location: yard }] }] }]";
  expect(session(arc).wait().clock).toBe("08:12");
});
