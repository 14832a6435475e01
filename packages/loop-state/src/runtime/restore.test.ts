import { describe, expect, test } from "vitest";
import { act, initialState, listActions, loadModel, restore, step } from "../index.ts";
import { codeOf, fixture, modelOf } from "../testing/graphs.ts";
import { GIFT, lineage, patchedModels } from "../testing/patches.ts";
import { picker } from "../testing/playable.ts";

const viaJson = (value) => JSON.parse(JSON.stringify(value));
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const brief = ({ changes }) => changes.map(({ change, id, amount }) => [change, id, amount]);

describe("a state is checked whole", () => {
  const graph = modelOf(`
    pools: { gold: { initial: 5, capacity: 9 } }
    traits: { skill: "uniform(0, 1)" }
    rules: { dig: { gain: { gold: roll(0.5) } } }
  `);
  const start = initialState(graph);
  const malformed = [
    { step: "6" },
    { step: 1.5 },
    { ended: "no" },
    { version: 2 },
    { seed: "x" },
    { fired: [1] },
    { values: { gold: -1 } },
    { values: { gold: null } },
    { values: undefined },
    { triggerQueue: [{ edgeId: "e", target: "gold", deliveryStep: "2" }] },
    { inTransit: [{ edgeId: "e", arrivalStep: 2, amount: Infinity }] },
    { traits: { skill: null } },
    { counts: { "dig#1": 0.5 } },
    { kept: { values: { old: "5" } } },
  ];
  test.each(malformed)("%j is refused by every call", (edit) => {
    for (const call of [step, listActions, restore])
      expect(codeOf(() => call(graph, { ...start, ...edit }))).toBe("bad-state");
  });

  test.each([
    { values: {} },
    { values: { gold: 10 } },
    { values: { gold: 1, gems: 2 } },
    { traits: {} },
  ])("%j takes no step until it is restored", (edit) => {
    const saved = { ...start, ...edit };
    expect(() => step(graph, saved)).toThrow("call restore");
    expect(step(graph, restore(graph, saved).state).state.step).toBe(1);
  });

  test.each([null, [], "save"])("%j is no save", (saved) =>
    expect(codeOf(() => restore(graph, saved))).toBe("bad-state"),
  );
});

test.each(["state-unversioned.json", "state-1.json"])("%s opens whole", (name) => {
  const graph = modelOf(fixture("formats/state-model.yaml"));
  const saved = JSON.parse(fixture(`formats/${name}`));
  const { state, changes } = restore(graph, saved);
  expect(changes).toEqual([]);
  expect(state).toMatchObject({ ...saved, version: 1 });
  // By step 4, the mine has sent 5 twice two steps before, and the bell has had two triggers.
  for (const from of [saved, state])
    expect(step(graph, from).state.values).toEqual({ ore: 10, rings: 2 });
});

test("a patch is reported, and its undoing gives everything back", () => {
  const before = modelOf("pools: { coins: 500, tokens: 7, energy: 90, __proto__: 3 }");
  const after = modelOf(`
    pools: { gold: { was: coins }, energy: { capacity: 60 }, constructor: 2 }
  `);
  const saved = initialState(before);
  const patched = restore(after, viaJson(saved));
  expect(brief(patched)).toEqual([
    ["renamed", "gold", undefined],
    ["added", "constructor", 2],
    ["clamped", "energy", 30],
    ["gone", "__proto__", 3],
    ["gone", "tokens", 7],
  ]);
  expect(patched.state.values).toEqual({ gold: 500, energy: 60, constructor: 2 });

  const undone = modelOf("pools: { coins: { was: gold }, tokens: 1, energy: 1, __proto__: 1 }");
  const back = restore(undone, viaJson(step(after, patched.state).state));
  expect(Object.entries(back.state.values)).toEqual(Object.entries(saved.values));
  expect(back.state.kept).toEqual({ values: { constructor: 2 } });
});

test.each(["{ a: 0, b: { was: a } }", "{ b: { was: a }, c: { was: [x, a] } }"])(
  "an old name that leads to two Pools is refused: %s",
  (pools) => expect(() => modelOf(`pools: ${pools}`)).toThrow("two places to go"),
);

test("over random patches, nothing is lost or paid twice, and every change is reported", () => {
  const seen = new Set();
  for (let seed = 0; seed < Number(process.env.GRAPHS ?? 25); seed++) {
    const pick = picker(1000 + seed);
    const [first, ...later] = patchedModels(seed, 9).map((model) => loadModel(model));
    let state = initialState(first, { seed });
    const gifted = new Set(Object.keys(state.values));
    gifted.delete("bank");
    for (const [version, graph] of later.entries()) {
      const place = `seed ${seed}, version ${version + 1}`;
      const saved = viaJson(state);
      const { state: fitted, changes } = restore(graph, saved);
      for (const { change, kind } of changes) seen.add(`${change} ${kind}`);
      for (const id of Object.keys(fitted.values)) if (id !== "bank") gifted.add(lineage(id));

      const { values = {}, excess = {} } = fitted.kept ?? {};
      const held = [
        ...Object.values(fitted.values),
        ...Object.values(values),
        ...[...Object.values(excess), ...(fitted.inTransit ?? [])].map(({ amount }) => amount),
      ];
      expect(sum(held), place).toBe(500 + GIFT * gifted.size);

      // The report alone must lead from the old balances to the new.
      const about = (id) => changes.filter((each) => each.kind === "pool" && each.id === id);
      const stranded = saved.inTransit?.filter(({ edgeId }) =>
        changes.some(({ id }) => id === edgeId),
      );
      for (const [id, value] of Object.entries(fitted.values)) {
        const old = Object.keys(saved.values).find((each) => lineage(each) === lineage(id));
        const arrived = stranded?.filter(({ target }) => lineage(target) === lineage(id)) ?? [];
        const reported = [...about(id), ...arrived].map(
          ({ change, amount = 0 }) => (change === "clamped" ? -1 : 1) * amount,
        );
        expect(value, `${place}, ${id}`).toBe((saved.values[old] ?? 0) + sum(reported));
        if (old !== undefined && old !== id) expect(about(id)[0].change, place).toBe("renamed");
      }
      const lineages = Object.keys(fitted.values).map(lineage);
      for (const [id, amount] of Object.entries(saved.values))
        if (!lineages.includes(lineage(id)))
          expect(about(id), place).toMatchObject([{ change: "gone", amount }]);
      for (const [id, count] of Object.entries({ ...saved.counts, ...saved.kept?.counts }))
        if (id.includes("#"))
          expect(fitted.counts?.[id] ?? fitted.kept.counts[id], place).toBe(count);
      expect(restore(graph, viaJson(fitted)), place).toEqual({ state: fitted, changes: [] });

      state = fitted;
      for (let turn = 0; turn < 6; turn++) {
        const action = turn % 3 > 0 && pick([...listActions(graph, state), undefined]);
        state = (action ? act(graph, state, action.name) : step(graph, state)).state;
      }
    }
  }
  expect([...seen].filter((each) => !each.endsWith("count")).sort()).toEqual([
    ...["added pool", "adjusted trait", "clamped pool", "gone edge", "gone pool"],
    ...["gone trait", "renamed pool", "returned pool", "returned trait"],
  ]);
});

test("a renamed row keeps its member, and a renamed rule is not paid again", () => {
  const model = ({ row, rule, poolWas = "[]", ruleWas = "[]" }) =>
    modelOf(`
      tables: { relics: { ${row}: 1, heart: 2 } }
      pools: { gold: 0, has: { for: r in relics, was: ${poolWas} } }
      rules:
        ${rule}:
          was: ${ruleWas}
          if: times(${rule}) == 0
          gain: { gold: 500 + roll(0.5), "has[${row}]": 1 }
    `);
  const before = model({ row: "fang", rule: "starter" });
  const renamed = { row: "tooth", rule: "welcome", poolWas: "{ tooth: fang }", ruleWas: "starter" };
  const saved = step(before, initialState(before)).state;
  const { state, changes } = restore(model(renamed), saved);
  expect(changes.map(({ change }) => change)).toEqual(["renamed", "renamed", "renamed"]);
  expect(step(model(renamed), state).state.values).toEqual({
    gold: saved.values.gold,
    "has[tooth]": 1,
    "has[heart]": 0,
  });
  expect(() => model({ ...renamed, poolWas: "{ fang: tooth }" })).toThrow(
    "The new key comes first",
  );
  expect(() => model({ ...renamed, poolWas: "{ tooth: heart }" })).toThrow("is still a Pool");
});
