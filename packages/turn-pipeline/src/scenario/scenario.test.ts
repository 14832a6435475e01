import { parseDocument } from "@tickwork/documents";
import { expect, test } from "vitest";
import { hiddenChoices, loadScenario, runScenario } from "../index.ts";
import { LIGHT, node, player, session, toy } from "../testing/toy.ts";

const game = toy(
  player("inventory: { items: { apple: 2 } }"),
  "meters: { player: { energy: { visible: false } } }",
);

function run(steps, { rest = "", ...options } = {}) {
  const text = `metadata: { name: N, description: D, game: toy }\nsteps: [${steps.map((it) => `{ name: S, ${it} }`)}]\n${rest}`;
  return runScenario(game, loadScenario(parseDocument(text).value), options);
}

const expecting = (expectation, options) =>
  run([`action: start, expect: { ${expectation} }`], options);

test.each([
  ["node: hub", "node: next"],
  ["location: hall", "location: yard"],
  ["zone: home", "zone: wild"],
  ["flags: { lit: no }", "flags: { lit: true }"],
  ["meters: { player.energy: 50 }", "meters: { player.energy: 51 }"],
  ["meters: { ann.trust: { min: 10 } }", "meters: { ann.trust: { min: 0, max: 9 } }"],
  ["inventory: { apple: 2, key: 0 }", "inventory: { apple: 1 }"],
  ["inventory: { ann: { apple: 0 } }", "inventory: { ann: { apple: 2 } }"],
  ["present_characters: [ann]", "present_characters: [bo]"],
  ["choices_available: [move_yard]", "choices_available: [x]"],
  ["choices_not_available: [x]", "choices_not_available: [move_yard]"],
  ["narrative_contains: [A scene]", "narrative_contains: [a scene]"],
  ["narrative_not_contains: [rain]", "narrative_not_contains: [unfolds]"],
  ["status: anything", "error: true"],
])("%s passes, and %s fails", (right, wrong) => {
  expect([expecting(right, { strict: true }).passed, expecting(wrong).passed]).toEqual([
    true,
    false,
  ]);
});

test.each([
  ["time: 08:02", "time: 08:03"],
  ["time_slot: day", "time_slot: night"],
  ["day: 1", "day: 2"],
  ["modifiers: { player: [] }", "modifiers: { player: [m] }"],
  ["inventory_contains: { apple: 2 }", "inventory_contains: { apple: 3 }"],
  ["inventory_not_contains: { apple: 3 }", "inventory_not_contains: { apple: 2 }"],
  ["node: hub", "weather: fine"],
])("%s passes, and %s warns unless strict", (right, wrong) => {
  expect(expecting(right, { strict: true }).passed).toBe(true);
  expect(expecting(wrong)).toMatchObject({ passed: true, warnings: [{}] });
  expect(expecting(wrong, { strict: true }).passed).toBe(false);
});

test("a misspelt expectation is refused, since it would check nothing", () => {
  expect(() => expecting("nodes: next")).toThrow('Did you mean "node"?');
});

test("a scenario stops at a rejection that it does not expect, or a choice not on offer", () => {
  const refused = "action: goto, location: wood";
  expect(run([refused, "action: start"])).toMatchObject({ passed: false, steps: 1 });
  expect(run(["action: choice, choice_id: x", "action: start"])).toMatchObject({
    passed: false,
    steps: 1,
  });
  expect(run([`${refused}, expect: { error: game_over }`]).passed).toBe(false);
  const rest = "final_validation: { location: yard }";
  expect(
    run([`${refused}, expect: { error: action_refused }`, "action: start"], { rest }),
  ).toMatchObject({ steps: 2, failures: [{ path: ["final_validation", "location"] }] });
});

test("mocks fall back from the step to its keys and the default, and never carry over", () => {
  const rest =
    "mocks: { writer: { w: Keyed., default: Usual. }, checker: { w: { flags: { score: 1 } }, c: { flags: { score: 2 } }, default: { flags: { score: 3 } } } }";
  const step = (mocks, prose, score) =>
    `action: start, ${mocks} expect: { narrative_contains: [${prose}], flags: { score: ${score} } }`;
  const steps = [
    step("mock_writer_key: w,", "Keyed.", 1),
    step("mock_writer_key: w, mock_checker_key: c,", "Keyed.", 2),
    step("", "Usual.", 3),
    step("mock_writer_key: w, writer: Own., checker: { flags: { score: 4 } },", "Own.", 4),
    step("mock_writer_key: none,", "Usual.", 3),
  ];
  expect(run(steps, { rest })).toMatchObject({ steps: 5, failures: [] });
});

test("a hidden choice is explained with the values in its condition", () => {
  const it = session(
    node(
      "hub",
      `choices: [{ id: c, prompt: C, when: meters.ann.trust > 20, on_select: [${LIGHT}] }]`,
    ),
  );
  expect(hiddenChoices(it.game, it.state)).toMatchObject([
    { id: "c", clauses: [{ holds: false, values: [{ text: "meters.ann.trust", value: 10 }] }] },
  ]);
});
