import {
  exact,
  initialState,
  loadGraph,
  loadModel,
  run,
  step,
  toGraphFile,
  trapsOf,
  withValues,
} from "@tickwork/loop-state";
import { describe, expect, test } from "vitest";
import { haul, PITY_EXAMPLES, pityExample } from "../index.ts";
import { bannerOf, example } from "../testing/banners.ts";

function firings(graph, steps, seed = 1) {
  let state = initialState(graph);
  return Array.from({ length: steps }, () => {
    const next = step(graph, state, { seed });
    state = next.state;
    return next.report.fired;
  });
}

const distributionOf = (graph, pool, steps) => exact(graph, { steps, tracked: [pool] }).final[pool];

describe("the three-pull hard pity", () => {
  const graph = pityExample("hard-pity");

  test("has five Gates, three labels after the pull, and a literal ceiling", () => {
    const { nodes, edges, schema } = toGraphFile(graph);
    const ids = (kind) => nodes.filter(({ type }) => type === kind).map(({ id }) => id);
    expect(ids("gate")).toEqual(["roll_gate", "forced_ssr", "ssr_hit", "sr_hit", "r_hit"]);
    expect(ids("parameter")).toEqual([]);
    expect(schema).toBe("loop-studio/graph");
    const ofMode = (mode) => edges.filter(({ data }) => data.mode === mode);
    expect(ofMode("activator").map(({ data }) => data.expr)).toEqual(["< 2", ">= 2"]);
    const after = { timing: "afterPull", when: "source-fired" };
    expect(ofMode("label").toReversed()).toMatchObject([
      { id: "pity_reset", source: "ssr_hit", target: "pity", data: { expr: "=0", ...after } },
      { id: "pity_inc_sr", source: "sr_hit", target: "pity", data: { expr: "+1", ...after } },
      { id: "pity_inc_r", source: "r_hit", target: "pity", data: { expr: "+1", ...after } },
    ]);
  });

  test("R, SR, forced SSR, R, natural SSR, R, SR leave the counter at 1 2 0 1 0 1 2", () => {
    expect(firings(graph, 7, 729).map((fired) => fired.toSorted().join(" "))).toEqual([
      "r_hit roll_gate",
      "roll_gate sr_hit",
      "forced_ssr ssr_hit",
      "r_hit roll_gate",
      "roll_gate ssr_hit",
      "r_hit roll_gate",
      "roll_gate sr_hit",
    ]);
    expect(run(graph, { seed: 729, steps: 7 }).values.pity).toEqual([0, 1, 2, 0, 1, 0, 1, 2]);
  });

  test.each([1, 3, 10])("a Parameter can set its ceiling to %d", (ceiling) => {
    const tuned = withValues(pityExample("tunable-pity"), { ceiling });
    expect(distributionOf(tuned, "pity", 20).max).toBe(ceiling - 1);
  });
});

describe("without labels that act after the pull", () => {
  const counting = { pools: { tickets: 20, pity: 0, ssr: 0 }, sources: ["count"] };

  test("a label that takes the counter from itself pins it at 1", () => {
    const graph = loadModel({
      ...counting,
      flows: { "count -> pity": 1 },
      state: { "pity -> pity": "subtract S" },
    });
    expect(run(graph, { steps: 4 }).values.pity).toEqual([0, 1, 1, 1, 1]);
  });

  test("a reset by trigger lands a step late, so a ceiling of 5 fires on steps 6 and 7", () => {
    const graph = loadModel({
      ...counting,
      gates: ["forced"],
      drains: { reset: { activation: "passive" } },
      flows: {
        "count -> pity": 1,
        "tickets -> forced": 1,
        "forced -> ssr": 1,
        "pity -> reset": "all",
      },
      state: { "pity -> forced": "while >= 5", "forced -> reset": "trigger" },
    });
    expect(
      firings(graph, 10).flatMap((fired, i) => (fired.includes("forced") ? i + 1 : [])),
    ).toEqual([6, 7]);
  });
});

function expectSame(graph, pool, steps, { distribution }) {
  const seen = (pairs) => pairs.filter(([, chance]) => chance > 1e-11);
  expect(seen(distributionOf(graph, pool, steps).distribution)).toEqual(
    seen(distribution).map(([value, chance]) => [value, expect.closeTo(chance, 11)]),
  );
}

test("the soft pity gives the odds of its banner", () => {
  const { copies } = haul(example("character"), { items: ["five"], budget: { pulls: 100 } });
  expectSame(pityExample("soft-pity"), "ssr_count", 100, copies);
});

test("the three zones give the odds of their banners, with pity carried into the second pickup", () => {
  const zones = pityExample("three-zones");
  const zone = (rules) => bannerOf(`tiers: [{ id: ssr, rate: 1%, ${rules} }, { id: other }]`);
  const pickup = zone("hardPity: 80, featured: { chance: 50%, guarantee: true }");
  const within = (banner, pulls, items) => haul(banner, { budget: { pulls }, items }).copies;
  expectSame(zones, "general_ssr", 200, within(zone(""), 200));
  expectSame(zones, "standard_ssr", 200, within(zone("hardPity: 80"), 200));
  expectSame(zones, "pickup_ssr", 200, within(pickup, 200, ["ssr"]));
  expectSame(zones, "first_pickups", 200, within(pickup, 100));
  expect(distributionOf(zones, "second_pickups", 200).mean).toBeCloseTo(
    within(pickup, 200).mean - within(pickup, 100).mean,
    10,
  );
});

test.each(PITY_EXAMPLES)("%s falls into no trap, and survives as a graph file", (name) => {
  const graph = pityExample(name);
  expect(trapsOf(graph)).toEqual([]);
  expect(run(loadGraph(toGraphFile(graph)), { steps: 50 })).toEqual(run(graph, { steps: 50 }));
});
