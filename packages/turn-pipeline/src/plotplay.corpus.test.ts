import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatPath, parseDocument } from "@tickwork/documents";
import { expect, test } from "vitest";
import { corpusPath } from "../../../scripts/corpus.mjs";
import { loadScenario, runScenario } from "./index.ts";
import { readGame } from "./node/index.ts";

const ROOT = corpusPath("corpus/plotplay");
const lines = (problems) => problems.map((it) => `${formatPath(it.path)} ${it.message}`);
const matching = (patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

/** For each scenario with wrong values: its mismatches, by step. */
const WRONG = {
  "features/time/basic_time_advancement": [[3, /"13:17", but it is "13:15"/]],
  "features/time/slot_transitions": [
    [2, /"15:00", but it is "13:00"/],
    [3, /"17:00", but it is "13:00"/],
    [4, /"19:00", but it is "13:00"/],
    [4, /"evening", but it is "afternoon"/],
  ],
  "advanced/modifiers/enter_exit_effects": [[2, /"injured_minor", but there are: "caffeinated"\./]],
  "advanced/modifiers/stacking_rules": [[2, /"excited", but there are: "caffeinated"\./]],
};
const FAILING = "features/effects/meter_change_effect";

const names = readdirSync(join(ROOT, "scenarios"), { recursive: true })
  .filter((name) => name.endsWith(".yaml"))
  .map((name) => name.slice(0, -5).replaceAll("\\", "/"));

function run(name, { strict = false, edit = (json) => json } = {}) {
  const { value } = parseDocument(readFileSync(join(ROOT, "scenarios", `${name}.yaml`), "utf8"));
  const scenario = loadScenario(edit(value));
  return runScenario(readGame(join(ROOT, "games", scenario.game)), scenario, { strict });
}

const sound = names.filter((name) => name !== FAILING && !(name in WRONG));

test("there are 17 sound scenarios", () => expect(sound).toHaveLength(17));

test.each(sound)("%s passes in both modes", (name) => {
  expect(run(name)).toMatchObject({ passed: true, warnings: [] });
  expect(run(name, { strict: true }).failures).toEqual([]);
});

test.each(Object.entries(WRONG))("%s warns, and fails in strict mode", (name, mismatches) => {
  const { passed, warnings } = run(name);
  expect(passed).toBe(true);
  expect(warnings.map(({ step, message }) => [step, message])).toEqual(
    mismatches.map(([step, pattern]) => [step, expect.stringMatching(pattern)]),
  );
  expect(run(name, { strict: true })).toMatchObject({ passed: false, steps: mismatches[0][0] });
});

test("the scenario that forgets the start node's on_enter fails, and passes once corrected", () => {
  expect(run(FAILING).failures).toMatchObject([{ step: 1, message: "Expected 25, but it is 30." }]);
  const edit = (json) => {
    json.steps[0].expect.meters["alex.comfort"] = 30;
    json.steps[1].expect.meters["alex.comfort"] = 40;
    return json;
  };
  expect(run(FAILING, { edit }).passed).toBe(true);
});

test.each([
  "checklist_demo",
  "event_cases",
  "gate_cases",
  "modifier_auto",
  "modifier_stacking",
  "time_cases",
  "cycle_game",
])("%s loads", (name) => {
  expect(readGame(join(ROOT, "fixtures", name)).id).toBe(name);
});

test("cycle_game warns of its cycle", () => {
  expect(lines(readGame(join(ROOT, "fixtures/cycle_game")).warnings)).toEqual(
    matching([/no way out.*"node_a", "node_b"/]),
  );
});

test.each([
  ["bad_arc", [/stage "stage1" is defined twice/]],
  ["bad_character_ref", [/no character "ghost"/]],
  ["bad_include_absolute", [/outside the game's folder/]],
  ["bad_include_parent", [/outside the game's folder/]],
  ["bad_item_ref", [/no item "unknown_item"/]],
  [
    "bad_location_ref",
    [/^start.*no location "missing_loc"/, /schedule.*no location "missing_loc"/],
  ],
  ["bad_node_ref", [/no node "missing_start"/, /no node "missing_node"/]],
  ["bad_time", [/^start.time.*null/, /7 week days, not 5/, /overlaps/, /at least 0, not -5/]],
  ["bad_unknown_root", [/root key "unknown_root"/]],
  ["nested_depth", [/included file cannot have includes/]],
])("%s is refused", (name, patterns) => {
  let problems = [];
  try {
    readGame(join(ROOT, "fixtures", name));
  } catch (error) {
    problems = error.problems;
  }
  expect(lines(problems)).toEqual(matching(patterns));
  for (const { file, line } of problems)
    expect([file, line > 0]).toEqual([expect.stringContaining(name), true]);
});

test("sandbox loads with a warning for each authoring mistake", () => {
  const patterns = [
    /clothing\.player\.light_jacket\.condition cannot exist/,
    /inventory\.location\.items\.city_map cannot exist/,
    /bool flag "privacy_level_shown"/,
    ...["check_phone", "eat_snack", "take_rest", "redeem_coffee_token"].map(
      (id) => new RegExp(`Nothing unlocks the action "${id}"`),
    ),
    /^start\.slot .*unknown/,
    /^nodes.*once_per_game.*unknown/,
    /^actions.*locked.*unknown/,
  ];
  const found = lines(readGame(join(ROOT, "games/sandbox")).warnings);
  expect(found).toEqual(expect.arrayContaining(matching(patterns)));
  expect(found.filter((line) => !patterns.some((it) => it.test(line)))).toEqual(
    matching([/clothing\.player\.casual_shirt\.condition/]),
  );
});
