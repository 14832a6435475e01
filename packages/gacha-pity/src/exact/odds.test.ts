import { describe, expect, test } from "vitest";
import { haul, loadBanner, longRunRates, odds, simulate, startingState } from "../index.ts";
import { bannerOf, example, fixture, problemsOf, randomBanner } from "../testing/banners.ts";

const character = example("character");
const radiance = example("radiance");
const weapon = example("weapon");
const noRule = example("headhunting", (file) => delete file.softCeiling);
const spark = example("spark");
const box = example("box");
const prd = (rate) => example("pseudo-random", (_, top) => (top.pseudoRandom = rate));

// Figures from an exact dynamic programme over each game's rules; most are also GGanalysis 0.5.0's.
test.each([
  ["any 5★", character, { items: ["five"] }, [62.297332, 76, 80, 83], 90],
  ["1 featured", character, {}, [93.445998, 80, 155, 161], 180],
  ["7 featured", character, { copies: 7 }, [654.121986, 654, 801, 917], 1260],
  ["7 featured with Radiance", radiance, { copies: 7 }, [637.08756, 640, 768, 856], 1080],
  [
    "2 featured from 60 misses and the guarantee",
    character,
    { copies: 2, state: startingState(character, { pity: 60, guarantee: true }) },
    [110.354727, 98, 173, 180],
    210,
  ],
  ["any 5★ weapon", weapon, { items: ["five"] }, [53.250391, 65, 69, 71], 77],
  ["1 chosen weapon", weapon, {}, [86.531885, 79, 133, 138], 154],
  ["5 chosen weapons", weapon, { copies: 5 }, [432.659424, 434, 538, 613], 770],
  [
    "1 chosen weapon at 2 fate points",
    example("weapon", (_, top) => (top.featured.fatePoints = 2)),
    {},
    [105.668744, 99, 193, 204],
    231,
  ],
  ["any 6★", noRule, { items: ["six"] }, [34.594555, 35, 60, 67], 99],
  ["1 rate-up", noRule, {}, [69.18911, 57, 142, 271], null],
  ["6 rate-up", noRule, { copies: 6 }, [415.134659, 398, 601, 815], null],
  ["1 rate-up with the 150-pull rule", example("headhunting"), {}, [66.160562, 57, 142, 192], 249],
  ["1 with a spark", spark, { singles: true }, [107.802007, 99, 200, 200], 200],
  ["1 with a spark, in ten-pulls", spark, {}, [111.241498, 100, 200, 200], 200],
  ["2 with a spark", spark, { singles: true, copies: 2 }, [192.633959, 200, 328, 400], 400],
  ["a named item of a box", box, { singles: true, items: ["kart"] }, [50.5, 50, 90, 99], 100],
  ["any of three in a box", box, { singles: true }, [25.25, 21, 54, 78], 98],
  ["all three in a box", box, { singles: true, copies: 3 }, [75.75, 80, 97, 100], 100],
  ["a pseudo-random 5%", prd("5%"), {}, [20, 19, 34, 48], 264],
  ["a pseudo-random 25%", prd("25%"), {}, [4, 4, 7, 9], 12],
  ["a pseudo-random 50%", prd("50%"), {}, [2, 2, 3, 4], 4],
])("pulls to %s", (_, banner, options, [mean, p50, p90, p99], worst) => {
  const { pulls } = odds(banner, options);
  expect(pulls).toMatchObject({ mean: expect.closeTo(mean, 6), p50, p90, p99, worst });
  expect(pulls.distribution.reduce((all, [, chance]) => all + chance, 0)).toBeCloseTo(1, 12);
});

test("all three spotlight items cost 360 rubies in ten-pulls", () => {
  expect(odds(box, { copies: 3 }).cost).toMatchObject({
    mean: expect.closeTo(360, 0),
    p50: 360,
    p90: 450,
    p99: 450,
  });
  // The chance that 10k pulls hold all three is C(10k, 3) / C(100, 3).
  const within = (n) => (n * (n - 1) * (n - 2)) / (100 * 99 * 98);
  const batches = Array.from({ length: 10 }, (_, k) => 1 - within(10 * k)).reduce((a, b) => a + b);
  expect(odds(box, { copies: 3 }).cost.mean).toBeCloseTo(45 * batches, 9);
});

test("24.538595% of players need the spark", () => {
  expect(odds(spark).needsGift).toBeCloseTo(0.24538595, 8);
});

test.each([
  ["5%", 0.003801658304],
  ["25%", 0.084744091852],
  ["50%", 0.302103025349],
])("the pseudo-random constant of %s is %d", (rate, constant) => {
  expect(odds(prd(rate)).pulls.distribution[0]).toEqual([1, expect.closeTo(constant, 11)]);
});

describe("long-run rates", () => {
  const edited = (edit) => example("character", edit);
  test.each([
    ["5★", character, 0, 1.605205],
    ["4★", character, 1, 13.056657],
    ["5★ with no ramp", edited((_, top) => delete top.ramp), 0, 1.434724],
    ["5★ with a ramp from 73", edited((_, top) => (top.ramp[0].from = 73)), 0, 1.621604],
    ["5★ with a ramp from 75", edited((_, top) => (top.ramp[0].from = 75)), 0, 1.58923],
    ["4★ reset by a 5★", edited(({ tiers }) => (tiers[1].resetByHigher = true)), 1, 12.351061],
    // One hit for each mean wait. The published 1.877921 is this, rounded twice.
    ["5★ weapons", weapon, 0, 100 / 53.250391],
    ["4★ weapons", weapon, 1, 14.856796],
    ["6★", example("headhunting"), 0, 2.890628],
    ["2★, upgraded after nine misses", spark, 1, 19.38858],
    [
      "2★, always upgraded",
      example("spark", ({ batch }) => (batch.floor.upgrade = "always")),
      1,
      26.35,
    ],
    ["3★ under either floor", spark, 0, 3],
    ["a box's spotlight", box, 0, 3],
  ])("of %s", (_, banner, tier, percent) => {
    const { tiers } = longRunRates(banner);
    expect(100 * tiers[tier].rate).toBeCloseTo(percent, 6);
    expect(tiers.reduce((all, { rate }) => all + rate, 0)).toBeCloseTo(1, 12);
  });

  test("of the featured 5★ with Radiance", () => {
    expect(100 * longRunRates(radiance).tiers[0].items[0].rate).toBeCloseTo(1.103579, 6);
  });

  test("count a ceiling only if it repeats", () => {
    const rateWith = (repeat) =>
      longRunRates(
        bannerOf(
          `{ tiers: [{ id: a, rate: 1% }, { id: b }], ceiling: { pulls: 50, repeat: ${repeat} } }`,
        ),
      ).tiers[0].rate;
    expect(rateWith(false)).toBeCloseTo(0.01, 14);
    expect(rateWith(true)).toBeCloseTo(0.01 / (1 - 0.99 ** 50), 12);
  });

  test("a floor of the top tier fires after ten misses, whatever the tier below did", () => {
    const banner = bannerOf(`
      tiers: [{ id: top, rate: 3% }, { id: next, rate: 8.5% }, { id: rest }]
      batch: { pulls: 10, floor: { tier: top, upgrade: ifMissed } }`);
    const { floors, tiers } = longRunRates(banner);
    expect(floors).toEqual([{ step: 1, tier: "top", fires: expect.closeTo(0.737424, 6) }]);
    expect(tiers[0].rate).toBeCloseTo(0.03 + 0.97 ** 10 / 10, 12);
    expect(odds(banner).pulls.distribution).toEqual([[10, expect.closeTo(1, 12)]]);
  });
});

test("180 pulls give 1 copy 51.3315% of the time, 2 39.1184%, 3 8.4531% and more 1.0969%", () => {
  for (const budget of [{ pulls: 180 }, { currency: 180 * 160 + 159 }]) {
    const [one, two, three, ...more] = haul(character, { budget }).copies.distribution;
    expect([one, two, three]).toEqual(
      [0.513315, 0.391184, 0.084531].map((p, i) => [i + 1, expect.closeTo(p, 6)]),
    );
    expect(more.reduce((all, [, chance]) => all + chance, 0)).toBeCloseTo(0.010969, 6);
  }
});

describe("closed forms", () => {
  const flat = (more) => bannerOf(`{ tiers: [{ id: a, rate: 1% }, { id: b }], ${more} }`);
  const capped = (pulls) => (1 - 0.99 ** pulls) / 0.01;

  test("a ceiling holds once, or for every copy", () => {
    expect(odds(flat("ceiling: { pulls: 50 }"), { copies: 3 }).pulls).toMatchObject({
      mean: expect.closeTo(capped(50) + 200, 8),
      worst: null,
    });
    expect(odds(flat("ceiling: { pulls: 50, repeat: true }"), { copies: 3 }).pulls).toMatchObject({
      mean: expect.closeTo(3 * capped(50), 8),
      worst: 150,
    });
  });

  test("gifts come at their pulls, counted from those already made", () => {
    expect(odds(flat("gift: { at: [40] }")).pulls.mean).toBeCloseTo(capped(40), 9);
    const state = { version: 1, pulls: 70 };
    expect(odds(flat("gift: { every: 100, from: 80 }"), { state, copies: 2 }).pulls.worst).toBe(
      110,
    );
    expect(odds(flat("spark: { points: 100, limit: 1 }"), { copies: 2 }).pulls.worst).toBe(null);
    expect(haul(flat("gift: { every: 100 }"), { budget: { pulls: 250 } }).copies.mean).toBeCloseTo(
      2 + 2.5,
      9,
    );
  });

  test("a losing pool that holds the featured item raises its share", () => {
    const banner = bannerOf(`
      tiers:
        - { id: a, rate: 1%, featured: { chance: 50%, guarantee: true, items: [star] }, items: [star, { id: dud, weight: 7 }] }
        - { id: b }`);
    expect(odds(banner).pulls.mean).toBeCloseTo(100 * (2 - 0.5625), 8);
  });

  test("a ramp may have several slopes, and may level off", () => {
    const banner = bannerOf(
      "tiers: [{ id: a, rate: 10%, ramp: [{ from: 2, add: 5% }, { from: 4, add: 20% }, { from: 5, add: 0 }] }, { id: b }]",
    );
    let waiting = 1;
    const expected = [0.1, 0.15, 0.2, 0.4, 0.4, 0.4].map((rate, i) => {
      waiting *= 1 - rate;
      return [i + 1, expect.closeTo((waiting / (1 - rate)) * rate, 12)];
    });
    expect(odds(banner).pulls.distribution.slice(0, 6)).toEqual(expected);
  });

  test("steps change the price and the rate, and bonus pulls are free", () => {
    const { cost, pulls } = odds(example("step-up"));
    const missed = (rate, count) => (1 - rate / 4) ** count;
    expect(cost.distribution.map(([price]) => price)).toEqual([1500, 4500, 7500, 10_500, 13_500]);
    expect(pulls.distribution.at(-1)).toEqual([
      51,
      expect.closeTo(missed(0.03, 21) * missed(0.06, 20), 12),
    ]);
  });

  test("twenty copies take twenty times the mean of one", () => {
    expect(odds(character, { copies: 20 }).pulls.mean).toBeCloseTo(20 * 93.445998, 4);
    expect(odds(noRule, { copies: 20 }).pulls.mean).toBeCloseTo(20 * 69.18911, 4);
  });
});

test("a start that no player can be in is refused, and a pity that never fires is warned of", () => {
  const from = (banner, carried) =>
    problemsOf(() => odds(banner, { state: startingState(banner, carried) }));
  expect(from(weapon, { pity: 76 })).toEqual([]);
  expect(from(weapon, { pity: 77 })[0].message).toMatch(/77 misses cannot be reached/);
  expect(weapon.warnings).toMatchObject([
    { message: expect.stringMatching(/Hard pity 80 never fires/) },
  ]);
  for (const carried of [{ guarantee: true }, { fatePoints: 1 }, { streak: 1 }])
    expect(from(noRule, carried)).toMatchObject([{ code: "unreachable-start" }]);
});

test("what never drops, or is past the limits, is refused", () => {
  const at = (rate) => bannerOf(`tiers: [{ id: a, rate: ${rate} }, { id: b }]`);
  expect(problemsOf(() => odds(at(0)))).toMatchObject([{ code: "never-drops" }]);
  expect(problemsOf(() => odds(at(1e-9)))).toMatchObject([{ code: "over-budget" }]);
  expect(problemsOf(() => odds(character, { copies: 1001 }))).toMatchObject([
    { code: "bad-option" },
  ]);
  expect(problemsOf(() => haul(character, { budget: { currency: 1e15 } }))).toMatchObject([
    { code: "too-large" },
  ]);
});

test("on generated banners, the exact odds agree with the library's own draws", () => {
  const RUNS = 3000;
  const gapOf = (exact, sampled) => {
    const within = ({ distribution }, most) =>
      distribution.reduce((all, [value, p]) => all + (value <= most ? p : 0), 0);
    return Math.max(
      ...sampled.distribution.map(([value]) =>
        Math.abs(within(exact, value) - within(sampled, value)),
      ),
    );
  };
  for (let seed = 0; seed < Number(process.env.BANNERS ?? 24); seed++) {
    const file = randomBanner(seed);
    const banner = loadBanner(file);
    const goal = { items: [undefined, ["mid d"], ["top d", "mid c"]][seed % 3] };
    const exact = odds(banner, { ...goal, copies: 2 });
    const sampled = simulate(file, { ...goal, copies: 2, runs: RUNS });
    const budget = { currency: 25 };
    // By the Dvoretzky-Kiefer-Wolfowitz bound, a larger gap has a chance of 1 in a million.
    expect(gapOf(exact.cost, sampled.cost), `banner ${seed}`).toBeLessThan(0.05);
    expect(
      gapOf(
        haul(banner, { ...goal, budget }).copies,
        simulate(file, { ...goal, budget, runs: RUNS }).copies,
      ),
    ).toBeLessThan(0.05);
    expect(sampled.pulls.max).toBeLessThanOrEqual(exact.pulls.worst ?? Infinity);
  }
});

test("a sample's interval holds the exact mean", () => {
  const { pulls } = simulate(fixture("character.yaml"), { runs: 5000 });
  expect(Math.abs(pulls.mean - 93.445998)).toBeLessThan(2 * pulls.margin);
  expect(pulls.margin).toBeCloseTo((1.96 * 43.4) / Math.sqrt(5000) + (3 * pulls.max) / 5000, 1);
});

test("a sample that never drew a copy does not claim that none can come", () => {
  const banner = { tiers: [{ id: "a", rate: 1e-4 }, { id: "b" }] };
  const { copies } = simulate(banner, { runs: 100, budget: { pulls: 10 } });
  expect(copies).toMatchObject({ mean: 0, margin: 0.03 });
});
