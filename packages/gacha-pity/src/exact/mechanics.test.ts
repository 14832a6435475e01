import { expect, test } from "vitest";
import {
  disclose,
  disclosureMarkdown,
  haul,
  incomesOf,
  initialState,
  loadPlan,
  longRunRates,
  odds,
  planOdds,
  pullBatch,
} from "../index.ts";
import { bannerOf, example, problemsOf } from "../testing/banners.ts";

const boards = example("boards");

test("a copy from Fire Emblem Heroes' boards costs 122.711343 orbs", () => {
  expect(odds(boards).cost.mean).toBeCloseTo(122.711343, 6);
  expect(odds(boards, { items: ["five"] }).pulls.worst).toBe(125);
});

test("a batch's rate holds after a hit in it, and the next batch is back at the base", () => {
  const state = { ...initialState(boards), tiers: [{ id: "five", misses: 14, losses: 0 }] };
  const hits = (from, roll) => {
    const bought = pullBatch(boards, from, () => roll);
    return [bought.drops.filter(({ tier }) => tier === "five").length, bought.state];
  };
  expect(hits(state, 0.0701)[0]).toBe(0);
  const [count, after] = hits(state, 0.0699);
  expect([count, hits(after, 0.0601)[0]]).toEqual([5, 0]);
});

test("a boosted slot changes one pull of a batch, and no single pull", () => {
  const banner = bannerOf(`
    tiers: [{ id: a, rate: 1% }, { id: b }]
    batch: { pulls: 10, slots: [{ pull: 4, rates: [{ tier: a, rate: 20% }] }] }`);
  const [[, none]] = haul(banner, { budget: { pulls: 10 } }).copies.distribution;
  expect(none).toBeCloseTo(0.99 ** 9 * 0.8, 12);
  expect(longRunRates(banner).tiers[0].rate).toBeCloseTo(0.029, 12);
  expect(odds(banner, { singles: true }).pulls.mean).toBeCloseTo(100, 8);
  expect(disclosureMarkdown(disclose(banner))).toContain("on pull 4 of a batch | 20% |");
});

test("an item in two tiers counts from both", () => {
  const banner = bannerOf(
    "tiers: [{ id: a, rate: 1/52, items: [spear] }, { id: b, rate: 1/13312, items: [spear] }, { id: c }]",
  );
  for (const items of [["spear"], undefined])
    expect(odds(banner, { items }).pulls.mean).toBeCloseTo(1 / (1 / 52 + 1 / 13312), 8);
  expect(odds(banner, { items: ["a"] }).pulls.mean).toBeCloseTo(52, 8);
});

test("a fraction may have decimals, but none that could be thousands", () => {
  const rated = (rate) => bannerOf(`tiers: [{ id: a, rate: "${rate}" }, { id: b }]`).tiers[0].base;
  expect(["31.7/127", "31,7 / 127", "1/25.6"].map(rated)).toEqual([
    31.7 / 127,
    31.7 / 127,
    1 / 25.6,
  ]);
  for (const rate of ["1/1,024", "1/0", "1/2/3", "/2", "true"])
    expect(problemsOf(() => rated(rate))).toHaveLength(1);
});

test.each([
  [1e-4, 10_000],
  [3e-5, 100_000],
])("a rate of %d with a pity of %d has its closed form", (rate, pity) => {
  const banner = bannerOf(`tiers: [{ id: a, rate: ${rate}, hardPity: ${pity} }, { id: b }]`);
  const mean = (1 - (1 - rate) ** pity) / rate;
  expect(odds(banner).pulls.mean).toBeCloseTo(mean, 4);
  expect(1 / longRunRates(banner).tiers[0].rate).toBeCloseTo(mean, 4);
});

test("20 misses, 8,000 gems and 60 a day for 21 days give 34.2212%", () => {
  const plan = loadPlan({ wallet: 8000, daily: 60, banners: [{ banner: "", days: 21, pity: 20 }] });
  expect(planOdds(plan, [example("character")]).all).toBeCloseTo(0.342212, 6);
});

test("weeks run on from banner to banner, and income by the day needs days", () => {
  const plan = (...banners) =>
    loadPlan({
      wallet: 0,
      daily: 1,
      weekly: 100,
      banners: banners.map((each) => ({ banner: "", ...each })),
    });
  expect(incomesOf(plan({ days: 6 }, { days: 8, income: 0.5 }, { wait: 5, days: 2 }))).toEqual([
    6, 208.5, 107,
  ]);
  expect(problemsOf(() => plan({ days: 6 }, {}))).toMatchObject([{ path: ["banners", 1] }]);
});
