import { expect, test } from "vitest";
import { after, change, codeOf, LIGHT, mark, problemsOf } from "../testing/toy.ts";

const energy = (it) => it.you.meters.energy;
const trust = (op, value, more = "") =>
  change(op, value, more).replace("player, meter: energy", "ann, meter: trust");

test.each([
  ["add", 0.5, 50.5],
  ["subtract", 70, 0],
  ["set", 500, 100],
  ["multiply", 1.5, 75],
  ["divide", 4, 12.5],
])("meter_change %s %d gives %d", (op, value, result) => {
  expect(energy(after(change(op, value)))).toBe(result);
});

test("respect_caps: false leaves the range, and division by zero only warns", () => {
  expect(energy(after(change("subtract", 70, "respect_caps: false")))).toBe(-20);
  const it = after([change("divide", 0), change("add", 1)]);
  expect([energy(it), it.result.warnings]).toMatchObject([
    51,
    [{ code: "effect_failed", file: "0.yaml", line: 1 }],
  ]);
});

test.each([
  [[trust("add", 4), trust("add", 4)], 15],
  [[trust("add", 9), trust("subtract", 20)], 5],
  [[trust("add", 9, "cap_per_turn: false"), trust("add", 9)], 24],
  [[trust("set", 40), trust("multiply", 2)], 80],
])("the cap is on a turn's net adding and subtracting: %j", (effects, value) => {
  expect(after(effects).ann.meters.trust).toBe(value);
});

test("the cap starts afresh each turn", () => {
  expect(after(trust("add", 9)).choose("it").ann.meters.trust).toBe(20);
});

test("modifiers clamp writes only: the highest min, then the lowest max", () => {
  const library =
    "modifiers: { library: [{ id: a, clamp_meters: { energy: { min: 35, max: 45 } } }, { id: b, clamp_meters: { energy: { max: 30 } } }] }";
  const [a, b] = ["a", "b"].map(
    (id) => `{ type: apply_modifier, target: player, modifier_id: ${id} }`,
  );
  const cases = [[a], [a, change("add", 1)], [a, change("set", 0)], [a, b, change("set", 0)]];
  expect(cases.map((effects) => energy(after(effects, library)))).toEqual([50, 45, 35, 30]);
});

test("flag_set keeps to the flag's type and allowed values", () => {
  const set = (key, value) => `{ type: flag_set, key: ${key}, value: ${value} }`;
  const it = after([
    set("mood", "cross"),
    set("mood", "glad"),
    set("score", "x"),
    set("lit", "yes"),
    set("lit", 0),
  ]);
  expect([it.state.flags, it.result.warnings.length]).toEqual([
    { mood: "cross", score: 0, lit: true },
    3,
  ]);
});

test("a guard reads live state, and skips silently", () => {
  const guarded = change(
    "add",
    1,
    "when: flags.lit, when_all: [true, 1], when_any: [never, always]",
  );
  const it = after([guarded, LIGHT, guarded]);
  expect([energy(it), it.warnings]).toEqual([51, ""]);
});

test("conditional picks a branch by its guard", () => {
  const branch = `{ type: conditional, when: flags.lit, then: [${mark(1)}], otherwise: [${mark(2)}] }`;
  expect(after([branch, LIGHT, branch]).log).toBe(21);
});

test("random picks one branch, by weight", () => {
  const count = change("add", 1).replace("energy", "log");
  const it = after(
    `{ type: random, choices: [{ weight: 1, effects: [${count}] }, { weight: 4 }] }`,
  );
  for (let turn = 1; turn < 2000; turn++) it.choose("it");
  // The mean is 400, and four standard deviations are 72.
  expect(Math.abs(it.log - 400)).toBeLessThan(72);
});

test("unlock, its aliases and lock edit the lists", () => {
  const actions = "actions: [{ id: a, prompt: A }, { id: b, prompt: B }]";
  const it = after(
    [
      "{ type: unlock_actions, actions: [a, b] }",
      "{ type: unlock_ending, ending: end }",
      "{ type: unlock_outfit, outfit: suit, character: ann }",
      "{ type: lock, actions: [a] }",
    ],
    actions,
  );
  expect([it.state.unlocked, it.ann.outfit_locks]).toEqual([
    { actions: ["b"], endings: ["end"] },
    { suit: false },
  ]);
});

test("hooks that set each other off abort the turn, and say where", () => {
  const [add, remove] = ["add", "remove"].map(
    (op) => `{ type: inventory_${op}, target: player, item: apple }`,
  );
  const loop = `items: [{ id: apple, name: A, on_get: [${remove}], on_lost: [${add}] }]`;
  expect(problemsOf(() => after(add, loop))).toMatchObject([
    { code: "limit_exceeded", file: "1.yaml", message: expect.stringMatching(/32 levels.*loop/) },
  ]);
});

test("10,000 effects in a turn are allowed, and one more aborts it", () => {
  const many = (length) => [`&a ${LIGHT}`, ...Array(length - 1).fill("*a ")];
  expect(after(many(10_000)).state.flags.lit).toBe(true);
  expect(codeOf(() => after(many(10_001)))).toBe("limit_exceeded");
});
