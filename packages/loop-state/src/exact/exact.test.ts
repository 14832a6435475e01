import { expect, test } from "vitest";
import { exact, exactMetric, loadGraph, simulate } from "../index.ts";
import { codeOf, example, modelOf } from "../testing/graphs.ts";
import { randomGraphFile } from "../testing/random-graph.ts";

const wait = (chance) =>
  modelOf(`
pools: { tickets: 1000, misses: 0 }
registers: { chance: "${chance}" }
gates: { roll: { distribution: probabilistic } }
ends: [hit]
flows: { tickets -> roll: 1, roll -> hit: chance, roll -> misses: 1 - chance }`);

test("10% with hard pity 5 waits 4.0951 pulls, and never more than 5", () => {
  const { end } = exact(wait("if(misses >= 4, 1, 0.1)"), { steps: 50 });
  expect(end).toMatchObject({
    mean: expect.closeTo(4.0951, 12),
    max: 5,
    probability: expect.closeTo(1, 12),
  });
});

test("0.6% rising from pull 74 waits 62.297332 pulls, with quantiles 76, 80 and 83", () => {
  const { end } = exact(wait("min(1, 0.006 + 0.06 * max(0, misses - 72))"), { steps: 90 });
  expect(end).toMatchObject({
    mean: expect.closeTo(62.297332, 6),
    p50: 76,
    p90: 80,
    p99: 83,
    max: 90,
  });
});

test("the loot and farm figures come out exactly", () => {
  expect(
    exactMetric(example("loot.yaml"), "chance(legendaries >= 1)", { steps: 1 }).value,
  ).toBeCloseTo(1 - 0.99 ** 50, 14);
  const broke = (steps) => exactMetric(example("farm.yaml"), "ever(coins < 10)", { steps }).value;
  expect([broke(1), broke(20)]).toEqual([expect.closeTo(0.2, 14), expect.closeTo(0.2354, 4)]);
});

test("a thousand coin tosses are binomial, down to extremes too unlikely for a double", () => {
  const tosses = modelOf(
    "{ pools: { coins: 1000, heads: 0, tails: 0 }, gates: { toss: { distribution: probabilistic } }, flows: { coins -> toss: 1, toss -> heads: 1, toss -> tails: 9 } }",
  );
  const { heads } = exact(tosses, { steps: 1000, tracked: ["heads"], budget: 2000 }).final;
  expect(heads).toMatchObject({ mean: expect.closeTo(100, 9), min: 0, max: 1000 });
  expect(heads.distribution[1][1] / (1000 * 0.1 * 0.9 ** 999)).toBeCloseTo(1, 10);
});

const twoSpenders = (second) =>
  modelOf(`
pools: { coins: 1000, mood: 0, spent: 0 }
gates: [a, b]
flows: { coins -> a: 1, coins -> b: 1, a -> spent: 1, b -> spent: 1 }
state: { mood -> a: while < 1, mood -> b: while ${second} }`);

test("a Pool that two opposite tests take turns on cannot run dry, so it adds no states", () => {
  const spent = (second, budget) =>
    exactMetric(twoSpenders(second), "mean(spent)", { steps: 1000, budget }).value;
  expect(spent(">= 1", 100)).toBe(1000);
  // Both of these hold, so the coins are gone after 500 steps.
  expect(spent("<= 1")).toBe(1000);
  expect(spent(">= 0")).toBe(1000);
});

test("dice are enumerated by their sum, and fractions need no dense list", () => {
  const sum = (flow) =>
    exact(modelOf(`{ pools: [p], sources: [s], flows: { s -> p: ${flow} } }`), {
      steps: 2,
      tracked: ["p"],
    }).final.p;
  expect(sum("d6").distribution[5]).toEqual([7, expect.closeTo(1 / 6, 14)]);
  expect(sum("40d20").mean).toBeCloseTo(840, 9);
  expect(sum("0.25").distribution).toEqual([[0.5, 1]]);
});

test("past its budget it names the Pools at fault and suggests sampling", () => {
  expect(() =>
    exact(example("free-to-play.json"), { steps: 180, tracked: ["legends"], budget: 20_000 }),
  ).toThrow(/multiply in "\w+".*"loop sim"/);
});

test("rolls that drawBy ties together fall alike, and a count that can fall is refused", () => {
  const stuck = modelOf(
    "{ pools: { p: 5, a: 0, b: 0 }, gates: { g: { distribution: probabilistic, drawBy: a } }, flows: { p -> g: 1, g -> a: 1, g -> b: 1 } }",
  );
  // Once a roll goes to b, the count stands still, and every later roll goes there too.
  expect(exact(stuck, { steps: 3, tracked: ["b"] }).final.b.distribution).toEqual([
    [0, 1 / 8],
    [1, 1 / 8],
    [2, 1 / 4],
    [3, 1 / 2],
  ]);
  const falling = modelOf(
    "{ pools: { p: 5, a: 0, b: 0 }, gates: { g: { distribution: probabilistic, drawBy: p } }, flows: { p -> g: 1, g -> a: 1, g -> b: 1 } }",
  );
  expect(codeOf(() => exact(falling, { steps: 3, tracked: ["b"] }))).toBe("not-exact");
});

test("on generated graphs, probabilities sum to 1 and agree with Monte Carlo", () => {
  const RUNS = 4000;
  let uncertain = 0;
  for (let seed = 0; seed < Number(process.env.GRAPHS ?? 250); seed++) {
    const graph = loadGraph(randomGraphFile(20_000 + seed, { size: 2 + (seed % 5) }));
    const { values, pools } = simulate(graph, { runs: RUNS, steps: 4 });
    for (const [column, { id }] of pools.entries()) {
      let distribution;
      const refusal = codeOf(() => {
        distribution = Object.values(
          exact(graph, { steps: 4, tracked: [id], budget: 3000 }).final,
        )[0].distribution;
      });
      if (refusal) {
        expect(["over-budget", "not-exact"]).toContain(refusal);
        continue;
      }
      if (distribution.length > 1) uncertain++;
      expect(distribution.reduce((sum, [, chance]) => sum + chance, 0)).toBeCloseTo(1, 10);
      const samples = values.filter((_, at) => at % pools.length === column).sort();
      let [cumulative, seen, gap] = [0, 0, 0];
      for (const [i, [value, chance]] of distribution.entries()) {
        cumulative += chance;
        while (samples[seen] <= value + 1e-9) seen++;
        if (!(distribution[i + 1]?.[0] <= value + 2e-9))
          gap = Math.max(gap, Math.abs(seen / RUNS - cumulative));
      }
      // By the Dvoretzky-Kiefer-Wolfowitz bound, a larger gap has a chance under 1 in 100,000.
      expect(gap, `graph ${20_000 + seed}, Pool ${id}`).toBeLessThan(0.04);
    }
  }
  expect(uncertain).toBeGreaterThan(60);
});
