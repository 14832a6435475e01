import { expect, test } from "vitest";
import {
  carryOver,
  initialState,
  loadBanner,
  longRunRates,
  odds,
  pull,
  pullBatch,
  secure,
  seeded,
} from "./index.ts";
import { bannerOf, example, fixture, logOf, problemsOf, randomBanner } from "./testing/banners.ts";

const character = example("character");
const UNLUCKY = () => 0.999_999;

function play(banner, from, count, random, between = (state) => state) {
  let state = from;
  const drops = Array.from({ length: count }, (_, i) => {
    const result = pull(banner, between(state, i), random);
    state = result.state;
    return result.drop;
  });
  return { drops, state };
}

test("saving the state at pull 50 and restoring it changes none of 100 pulls", () => {
  const unbroken = play(character, initialState(character), 100, seeded(7));
  const saved = play(character, initialState(character), 50, seeded(7));
  const resumed = play(
    example("character"),
    JSON.parse(JSON.stringify(saved.state)),
    50,
    seeded(7),
  );
  expect([...saved.drops, ...resumed.drops]).toEqual(unbroken.drops);
  expect(resumed.state).toEqual(unbroken.state);
  expect(new Set(unbroken.drops.map(({ tier }) => tier)).size).toBe(3);
});

test("the unluckiest player hits on pulls 90 and 180, and the second is featured", () => {
  const start = initialState(character);
  const { drops } = play(character, start, 180, UNLUCKY);
  const hits = drops.flatMap(({ tier, copy }, i) => (tier === "five" ? [[i + 1, copy]] : []));
  expect(hits).toEqual([
    [90, false],
    [180, true],
  ]);
  // On pull 89 the 4★ rate of 56.1% takes all that the 5★ rate of 96.6% leaves.
  expect(drops.slice(87, 90).map(({ tier }) => tier)).toEqual(["three", "four", "five"]);
  expect(start).toEqual(initialState(character));
});

test("a batch has its floor and price, and a spark adds a copy to pull 200", () => {
  const spark = example("spark");
  const { drops, price } = pullBatch(spark, { ...initialState(spark), pulls: 190 }, UNLUCKY);
  expect(drops.map(({ tier, gifts }) => [tier, gifts])).toEqual([
    ...Array(9).fill(["one", 0]),
    ["two", 1],
  ]);
  expect(price).toBe(10);
  expect(play(spark, initialState(spark), 10, UNLUCKY).drops.at(-1).tier).toBe("one");
});

test("a box gives each item once, and is then refilled", () => {
  const box = example("box");
  const { drops, state } = play(box, initialState(box), 100, secure(crypto));
  expect(
    drops
      .filter(({ copy }) => copy)
      .map(({ item }) => item)
      .sort(),
  ).toEqual(["driver", "glider", "kart"]);
  expect(state.drawn).toEqual([]);
  const reset = bannerOf(
    "{ tiers: [{ id: a, count: 1 }, { id: b, count: 9 }], box: { refill: copy } }",
  );
  expect(longRunRates(reset).tiers[0].rate).toBeCloseTo(1 / 5.5, 12);
});

test("a new banner keeps pity and the guarantee, and ends fate points", () => {
  const weapon = example("weapon");
  const { state } = play(weapon, initialState(weapon), 80, UNLUCKY);
  expect(state).toMatchObject({ fatePoints: 1, pulls: 80 });
  expect(carryOver(state, weapon)).toEqual({ ...initialState(weapon), tiers: state.tiers });
  expect(state.tiers[0]).toEqual({ id: "five", misses: 3, losses: 1 });
});

test("the stored sample of the state opens", () => {
  const state = fixture("formats/state-1.json");
  expect(odds(character, { copies: 2, state }).pulls.mean).toBeCloseTo(110.354727, 6);
  expect(pull(character, state, UNLUCKY).state.tiers[0]).toEqual({
    id: "five",
    misses: 61,
    losses: 1,
  });
});

test("a bad state or roll is refused", () => {
  const state = initialState(character);
  const codeOf = (...args) => problemsOf(() => pull(...args))[0]?.code;
  expect(codeOf(character, { ...state, version: 3 }, UNLUCKY)).toBe("bad-state");
  expect(codeOf(character, undefined, UNLUCKY)).toBe("bad-state");
  expect(codeOf(character, { ...state, tiers: [{ id: "six" }] }, UNLUCKY)).toBe("bad-state");
  for (const roll of [1, -0.1, Number.NaN])
    expect(codeOf(character, state, () => roll)).toBe("bad-roll");
  expect(codeOf(example("step-up"), state, UNLUCKY)).toBe("no-singles");
});

test("on generated banners, each item drops at its long-run rate", () => {
  const PULLS = 40_000;
  for (let seed = 100; seed < 130; seed++) {
    const banner = loadBanner(randomBanner(seed));
    const rates = longRunRates(banner).tiers.flatMap(({ items }) => items.map(({ rate }) => rate));
    const counts = rates.map(() => 0);
    for (const { item } of logOf(banner, { players: 1, each: PULLS })) counts[item]++;
    // Five standard deviations of a Poisson count.
    for (const [i, rate] of rates.entries())
      expect(Math.abs(counts[i] - rate * PULLS), `banner ${seed}`).toBeLessThan(
        5 * Math.sqrt(rate * PULLS) + 3,
      );
  }
});
