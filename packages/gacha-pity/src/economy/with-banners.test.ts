import { parseDocument } from "@tickwork/documents";
import {
  act,
  exact,
  initialState,
  loadModel,
  restore,
  run,
  toShortForm,
  trapsOf,
} from "@tickwork/loop-state";
import { expect, test } from "vitest";
import { bannerGraph, haul, loadBanner, withBanners } from "../index.ts";
import { example, fixture, problemsOf, randomBanner } from "../testing/banners.ts";
import { economyOf, expectSameOdds } from "../testing/economies.ts";

const files = (name) => parseDocument(JSON.stringify(fixture(name)), { file: name });
const load = (yaml, read = files) => loadModel(withBanners(parseDocument(yaml).value, read));
const last = (graph, steps) =>
  Object.fromEntries(
    Object.entries(run(graph, { steps }).values).map(([id, values]) => [id, values.at(-1)]),
  );

test.each(["character", "weapon", "headhunting", "spark", "radiance", "box", "boards", "step-up"])(
  "%s has the odds in an economy that it has alone",
  (name) => {
    const file = fixture(`${name}.yaml`);
    expectSameOdds(file, file.batch || file.steps ? 5 : 80);
  },
);

test("so have generated banners, for copies and for a commoner tier", () => {
  for (let seed = 0; seed < 10; seed++) expectSameOdds(randomBanner(seed), 4, "mid");
});

test("so has a box that a copy refills", () => {
  const tiers = [
    { id: "a", items: [{ id: "x", count: 2 }, "y"] },
    { id: "b", count: 2 },
    { id: "c", count: 3 },
  ];
  for (const refill of ["copy", "empty"])
    expectSameOdds({ tiers, copy: "x", box: { refill } }, 20, "b");
});

test("a copy from a commoner tier, gifts and sparks all count", () => {
  const tiers = [
    { id: "a", rate: 0.1, featured: { chance: 0.5, items: ["x"] } },
    { id: "b", items: ["x", "y", "z"] },
  ];
  const gift = { every: 4, from: 2, limit: 2, at: [1, 7, 7] };
  for (const pulls of [1, 6, 7, 16])
    expectSameOdds({ tiers, gift, spark: { points: 5, limit: 2 } }, pulls);
});

test("banners of a group share their pity, and a restart keeps only that", () => {
  const tiers = (top) => `[{ id: ${top}, rate: 0, hardPity: 5 }, { id: rest }]`;
  const graph = load(`
    banners:
      a: { pityGroup: x, tiers: ${tiers("five")}, spark: { points: 3 } }
      b: { pityGroup: x, tiers: ${tiers("SSR")} }
      c: { pityGroup: y, tiers: ${tiers("five")} }
    pools: [seen, hits]
    rules:
      play:
        do:
          - pull a
          - pull a
          - restart a
          - pull a
          - pull c
          - seen = b.misses[SSR]
          - pull b
          - pull b
          - hits = b.hits[SSR]
  `);
  expect(last(graph, 1)).toMatchObject({
    seen: 3,
    "a.pulls": 1,
    "a.copies": 0,
    hits: 1,
    "b.copies": 1,
    "c.copies": 0,
  });
});

test("a step-up's price follows its steps, and starts again with the banner", () => {
  const graph = load(`
    banners: { event: step-up.yaml }
    pools: { spent: 0 }
    rules:
      again: { if: step() == 7, do: restart event }
      buy: { gain: { spent: event.price }, do: pull event }
  `);
  const sums = [0, 1500, 4500, 7500, 10_500, 13_500, 16_500, 18_000];
  expect(run(graph, { steps: 7 }).values.spent).toEqual(sums);
});

test.each([
  [[5, 4], "5"],
  [[5, "rest"], "tier_5"],
  [["5★", 'a "b"'], '"5★"'],
  [["__proto__", "each_tier"], '"__proto__"'],
])("the tiers %j are keys", ([top, rest], key) => {
  const model = {
    banners: { e: { pityGroup: "1 + é", tiers: [{ id: top, rate: 1 }, { id: rest }] } },
    pools: { got: 0, chance_1: 0, each_tier: 0 },
    rules: { buy: { do: ["pull e", `got = e.hits[${key}] + e.misses[${key}]`] } },
  };
  expect(last(loadModel(withBanners(model)), 3).got).toBe(3);
});

test("each problem is placed in its own file, all at once", () => {
  const model = parseDocument(
    `pools: { gems: 0 }
banners:
  bad: bad.yaml
  inline: { tiers: [{ id: a, rate: 7 }] }
  gems: character.yaml
  weapon: { pityGroup: character, tiers: [{ id: a }] }
`,
    { file: "model.yaml" },
  );
  const read = (file) =>
    file === "bad.yaml" ? parseDocument("name: x\ntiers: []", { file }) : files(file);
  const problems = problemsOf(() => model.load((json) => withBanners(json, read)));
  expect(problems.map(({ file, line }) => `${file}:${line}`)).toEqual([
    "bad.yaml:2",
    "model.yaml:4",
    "model.yaml:5",
    "model.yaml:6",
  ]);
  expect(problems[3].code).toBe("mixed-pity");
});

test("a banner without a batch refuses to sell one", () => {
  const [problem] = problemsOf(() => economyOf(fixture("character.yaml"), "pull event batch"));
  expect(problem.message).toContain("has no batch");
});

test.each(["radiance", "box", "step-up"])("the graph of %s survives as a file", (name) => {
  const banner = example(name);
  const graph = loadModel(toShortForm(bannerGraph(banner, { pulls: 45, repeat: name !== "box" })));
  expect(trapsOf(graph)).toEqual([]);
  const { mean } = haul(banner, { budget: { pulls: 45 }, singles: name === "box" }).copies;
  const steps = graph.settings.steps;
  expect(exact(graph, { steps, tracked: ["copies"] }).final.copies.mean).toBeCloseTo(mean, 10);
});

test("a graph spends no ticket that buys no whole batch", () => {
  const banner = loadBanner(fixture("spark.yaml"));
  expect(last(bannerGraph(banner, { pulls: 205 }), 205)).toMatchObject({ tickets: 5 });
});

test("a saved economy keeps its pity and pays each spark once, through patches", () => {
  const model = (id, points) =>
    load(`
      banners:
        ${id}: { tiers: [{ id: a, rate: 0, hardPity: 12 }, { id: b }], spark: { points: ${points} } }
      rules:
        wish: { activation: interactive, do: pull ${id} }
    `);
  let state = initialState(model("old", 5));
  const copiesAfter = (id, points, pulls) => {
    const graph = model(id, points);
    state = restore(graph, JSON.parse(JSON.stringify(state))).state;
    return Array.from({ length: pulls }, () => {
      state = act(graph, state, "wish").state;
      return state.values[`${id}.copies`];
    });
  };
  expect(copiesAfter("old", 5, 4)).toEqual([0, 0, 0, 0]);
  expect(copiesAfter("old", 3, 1)).toEqual([1]);
  expect(copiesAfter("old", 6, 4)).toEqual([1, 1, 1, 2]);
  expect(copiesAfter("next", 50, 3)).toEqual([0, 0, 1]);
});

test("a saved economy keeps each tier's pity when a patch reorders the commoner tiers", () => {
  const tiers = { b: "{ id: b, rate: 0, hardPity: 30 }", c: "{ id: c, rate: 0, hardPity: 20 }" };
  const model = (order) =>
    load(`
      banners:
        e: { tiers: [{ id: a, rate: 0, hardPity: 90 }, ${order.map((id) => tiers[id])}, { id: d }] }
      rules:
        wish: { activation: interactive, do: pull e }
    `);
  const [before, after] = [model(["b", "c"]), model(["c", "b"])];
  let state = initialState(before);
  for (let pull = 0; pull < 23; pull++) state = act(before, state, "wish").state;
  const { values } = restore(after, state).state;
  expect(["b", "c"].map((id) => values[`pity.default.misses_of_${id}`])).toEqual([23, 3]);
});
