import { expect, test } from "vitest";
import {
  carryOver,
  haul,
  initialState,
  loadBanner,
  loadPlan,
  planOdds,
  pullBatch,
} from "../index.ts";
import { example, fixture, problemsOf, uniform } from "../testing/banners.ts";

const character = example("character");
const twice = (edit = {}) =>
  planOdds(loadPlan({ ...fixture("plan.yaml"), ...edit }), [character, character]);

test("two goals in turn are met 44.2392% of the time, or 40.8465% when spending all", () => {
  expect(twice().all).toBeCloseTo(0.442392, 6);
  expect(twice({ spend: "all" }).all).toBeCloseTo(0.408465, 6);
  // Pooling the 180 pulls answers another question.
  const [[, one]] = haul(character, { budget: { pulls: 180 } }).copies.distribution;
  expect(1 - one).toBeCloseTo(0.486685, 6);
});

test("a plan over several pity groups, batches and gifts agrees with players who follow it", () => {
  const small = (pityGroup, more) =>
    loadBanner({
      pityGroup,
      price: 2,
      batch: { pulls: 1 },
      tiers: [
        { id: "a", rate: 0.05, hardPity: 12, featured: { chance: 0.5, guarantee: true } },
        { id: "b" },
      ],
      ...more,
    });
  const banners = [
    small("x"),
    small("y", { batch: { pulls: 5, price: 9 } }),
    small("x", { gift: { every: 15 } }),
    small("y"),
  ];
  const plan = loadPlan({
    wallet: 35,
    banners: [{ spend: "all" }, { income: 30 }, { income: 40, copies: 2 }, { income: 10 }].map(
      (entry) => ({ banner: "", ...entry }),
    ),
  });
  const [RUNS, random] = [4000, uniform(1)];
  const met = [0, 0, 0, 0, 0];
  for (let run = 0; run < RUNS; run++) {
    let state = initialState(banners[0]);
    let wallet = plan.wallet;
    const results = plan.banners.map(({ income, copies, spend }, i) => {
      const banner = banners[i];
      state = carryOver(state, banner);
      let got = 0;
      for (
        wallet += income;
        wallet >= banner.steps[0].price && (spend === "all" || got < copies);
      ) {
        const bought = pullBatch(banner, state, random);
        for (const { copy, gifts } of bought.drops) got += Number(copy) + gifts;
        [state, wallet] = [bought.state, wallet - bought.price];
      }
      return got >= copies;
    });
    for (const [i, result] of [...results, results.every(Boolean)].entries())
      met[i] += result / RUNS;
  }
  const { goals, all } = planOdds(plan, banners);
  expect(goals.map(({ pityFrom }) => pityFrom)).toEqual([null, null, 1, 2]);
  // Four standard deviations.
  for (const [i, chance] of [...goals.map((goal) => goal.chance), all].entries())
    expect(Math.abs(chance - met[i])).toBeLessThan(4 * Math.sqrt((chance * (1 - chance)) / RUNS));
});

test("banners with other pity rules, or another currency, cannot be mixed unawares", () => {
  const codesWith = (edit) =>
    problemsOf(() =>
      planOdds(loadPlan(fixture("plan.yaml")), [character, example("weapon", edit)]),
    ).map(({ code }) => code);
  expect(codesWith()).toEqual([]);
  expect(codesWith((file) => (file.pityGroup = "character"))).toEqual(["mixed-pity"]);
  expect(codesWith((file) => delete file.currency)).toEqual(["mixed-currency"]);
});

test("the stored sample of each format opens", () => {
  const banner = loadBanner(fixture("formats/banner-1.yaml"));
  expect(planOdds(loadPlan(fixture("formats/plan-1.yaml")), [banner, banner]).all).toBeCloseTo(
    1,
    12,
  );
});
