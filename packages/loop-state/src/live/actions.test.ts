import { describe, expect, test } from "vitest";
import { act, initialState, listActions, loadGraph, loadModel, run, step } from "../index.ts";
import { codeOf, modelOf } from "../testing/graphs.ts";
import { outcomeOf } from "../testing/playable.ts";
import { randomGraphFile } from "../testing/random-graph.ts";

const reloaded = (state) => JSON.parse(JSON.stringify(state));

describe("rules", () => {
  const graph = modelOf(`
    tables:
      wares: { sword: { price: 200 }, bread: { price: 5 } }
    pools:
      gold: 80
      level: 1
      loot: 0
      owned: { for: w in wares }
    rules:
      wage: { gain: { gold: 10 } }
      gift: { activation: passive, gain: { gold: 1000 } }
      buy: { activation: interactive, for: w in wares, pay: { gold: w.price }, gain: { "owned[w]": 1 } }
      enter: { activation: interactive, if: level >= 2, label: Enter the cave }
      floor: { activation: interactive, for: n in 1..level, gain: { loot: n } }
      chest: { activation: interactive, pay: { gold: 1 }, do: "loot = between(1, 1000000)" }
      box: { activation: interactive, for: w in wares, choose: random 1, pay: { gold: 7, loot: w.price } }
      thrift: { activation: interactive, for: w in wares, choose: lowest w.price, pay: { gold: w.price } }
      fish: { activation: interactive, if: roll(0.3), gain: { loot: 1 } }
      quit: { activation: interactive, do: end }
  `);
  const start = initialState(graph, { seed: 7 });

  test("an action pays and gains, and no time passes", () => {
    expect(act(graph, start, "buy[bread]")).toMatchObject({
      ok: true,
      state: { step: 0, values: { gold: 75, "owned[bread]": 1 } },
      changes: { gold: -5, "owned[bread]": 1 },
      fired: ["buy"],
    });
    expect(act(graph, start, "thrift").changes).toEqual({ gold: -5 });
  });

  test.each([
    ["buy[sword]", "cannot-pay", "short of 120 gold"],
    ["thrift[sword]", "cannot-pay", "short of 120 gold"],
    ["enter", "not-allowed", "needs level >= 2"],
    ["floor[2]", "not-allowed", "not on offer"],
    ["floor[0]", "not-allowed", "not on offer"],
  ])("%s is refused, and changes nothing", (name, code, message) => {
    const result = act(graph, start, name);
    expect(result).toMatchObject({ ok: false, code, message });
    expect(result.state).toEqual(start);
  });

  test.each(["wage", "gift", "buy", "buy[shield]", "floor[1.5]", "box[bread]", "constructor"])(
    "%s is no action",
    (name) => expect(codeOf(() => act(graph, start, name))).toBe("unknown-name"),
  );

  test("the list has each cost, and hides what luck will decide", () => {
    const list = listActions(graph, start);
    expect(
      list.map(({ name, ok, cost, dependsOnLuck }) => [name, ok, cost, dependsOnLuck]),
    ).toEqual([
      ["buy[sword]", false, { gold: 200 }, false],
      ["buy[bread]", true, { gold: 5 }, false],
      ["enter", false, {}, false],
      ["floor[1]", true, {}, false],
      ["chest", true, { gold: 1 }, false],
      ["box", true, { gold: 7 }, true],
      ["thrift", true, { gold: 5 }, false],
      ["thrift[sword]", false, { gold: 200 }, false],
      ["thrift[bread]", true, { gold: 5 }, false],
      ["fish", true, {}, true],
      ["quit", true, {}, false],
    ]);
    expect(list[0]).toMatchObject({ id: "buy", element: "sword", missing: { gold: 120 } });
    expect(list[2].label).toBe("Enter the cave");
  });

  test("the nth action has the luck of the simulation's nth firing, whatever is reloaded", () => {
    const { rules } = graph.document;
    const simulated = loadModel({ pools: { loot: 0 }, rules: { chest: { do: rules.chest.do } } });
    let state = start;
    const found = [0, 1, 2, 3].map((turn) => {
      if (turn === 2) state = step(graph, state).state;
      state = act(graph, reloaded(state), "chest").state;
      return state.values.loot;
    });
    expect(found).toEqual(run(simulated, { seed: 7, steps: 4 }).values.loot.slice(1));
    expect(new Set(found).size).toBe(4);
  });

  test("a lucky test that fails is drawn anew the next time", () => {
    let state = start;
    for (let i = 0; i < 400; i++) state = act(graph, state, "fish").state;
    expect(Math.abs(state.values.loot - 120)).toBeLessThan(4 * Math.sqrt(400 * 0.3 * 0.7));
  });

  test("an ended run takes no action", () => {
    const { state } = act(graph, start, "quit");
    expect(act(graph, state, "chest")).toMatchObject({ code: "ended", state });
    expect(listActions(graph, state).filter(({ ok }) => ok)).toEqual([]);
  });
});

describe("nodes", () => {
  const graph = modelOf(`
    pools: { gold: 80, gems: 0, junk: 0, clicks: 0, rent: 50, full: { initial: 1, capacity: 1 }, bell: 0, far: 0 }
    sources:
      mine: {}
      tap: { activation: interactive }
      spill: { activation: interactive }
      shut: { activation: interactive, if: gold > 1000 }
      ring: { activation: passive }
    converters:
      forge: { activation: interactive, mode: pullAll }
      polish: {}
    gates:
      spin: { activation: interactive, distribution: probabilistic }
    drains: { tax: {} }
    flows:
      mine -> gold: 10
      tap -> clicks: 1-1000000
      tap -> far: { flow: 3, transit: 2 }
      spill -> full: 1
      shut -> gold: 1
      ring -> bell: 1
      gold -> forge: 200
      forge -> gems: 1
      gold -> spin: 1
      spin -> polish: 1
      spin -> tax: 1
      polish -> junk: 2
      rent -> tax: 5
    state:
      tap -> ring: trigger
  `);
  const start = initialState(graph);

  test("the list agrees with the attempts", () => {
    const list = listActions(graph, start);
    expect(list.map(({ name, cost, message }) => [name, cost, message])).toEqual([
      ["tap", {}, undefined],
      ["spill", {}, "nothing could move"],
      ["shut", {}, "switched off"],
      ["spin", { gold: 1 }, undefined],
      ["forge", { gold: 200 }, "short of 120 gold"],
    ]);
    for (const { name, ok, message } of list) {
      const result = act(graph, start, name);
      expect([result.ok, result.message]).toEqual([ok, message]);
      if (!ok) expect(result.state).toEqual(start);
    }
    const rich = { ...start, values: { ...start.values, gold: 250 } };
    expect(act(graph, rich, "forge").changes).toEqual({ gold: -200, gems: 1 });
  });

  test("what a node sends goes through the routers below, which take nothing of their own", () => {
    let state = start;
    for (let i = 0; i < 80; i++) state = act(graph, state, "spin").state;
    expect(state.values).toMatchObject({ gold: 0, rent: 50 });
    expect(Math.abs(state.values.junk - 80)).toBeLessThan(4 * Math.sqrt(80));
    expect(act(graph, state, "spin").message).toBe("short of 1 gold");
  });

  test("each click has its own luck, and its triggers and cargo come in later steps", () => {
    const first = act(graph, start, "tap");
    const second = act(graph, reloaded(first.state), "tap");
    expect(second.changes.clicks).not.toBe(first.changes.clicks);
    expect(act(graph, first.state, "tap")).toEqual(second);
    const { state } = step(graph, second.state);
    expect(state.values).toMatchObject({ bell: 1, far: 0 });
    expect(step(graph, state).state.values).toMatchObject({ bell: 1, far: 6 });
  });
});

test("on generated diagrams, a node's action moves what a step with only that node would", () => {
  let moved = 0;
  for (let number = 0; number < Number(process.env.GRAPHS ?? 30); number++) {
    const file = randomGraphFile(number, { size: 2 + (number % 5) });
    // An action comes before step 1, so a flow that reads the step would differ.
    if (JSON.stringify(file).includes("step()")) continue;
    const edges = file.edges.filter(
      ({ data }) => data?.mode !== "label" || data.timing === "afterPull",
    );
    const isActor = ({ data }) => !["pool", "parameter", "register"].includes(data.kind);
    for (const node of file.nodes.filter(isActor)) {
      const alone = (activation) => {
        const nodes = file.nodes.map((each) => {
          const data = { ...each.data, activation: each === node ? activation : "passive" };
          return isActor(each) ? { ...each, data } : each;
        });
        return loadGraph({ ...file, nodes, edges });
      };
      const [clicked, stepped] = [alone("interactive"), alone("automatic")];
      const options = { luck: () => 0.7 };
      const found = outcomeOf(() => act(clicked, initialState(clicked), node.id, options));
      const expected = outcomeOf(() => step(stepped, initialState(stepped), options));
      expect(found.state?.values, `graph ${number}, ${node.id}`).toEqual(expected.state?.values);
      expect(found.ok).toBe(expected.report?.fired.includes(node.id));
      if (found.ok) moved++;
    }
  }
  expect(moved).toBeGreaterThan(10);
});
