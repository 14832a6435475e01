import { expect, test } from "vitest";
import { longRunRates } from "../index.ts";
import { bannerOf, problemsOf } from "../testing/banners.ts";

const withItems = (items) => bannerOf(`tiers: [{ id: a, items: ${items} }]`);
const rated = (...rates) => `[${rates.map((rate, i) => `{ id: i${i}, rate: ${rate} }`)}]`;

test("weights 10 and 1 mean 90.91% and 9.09%", () => {
  const [{ items }] = longRunRates(
    withItems("[{ id: x, weight: 10 }, { id: y, weight: 1 }]"),
  ).tiers;
  expect(items.map(({ rate }) => rate)).toEqual([
    expect.closeTo(0.9091, 4),
    expect.closeTo(0.0909, 4),
  ]);
});

test("rates must total 100%, and are never rescaled", () => {
  expect(problemsOf(() => withItems(rated(0.7, 0.2, 0.1)))).toEqual([]);
  expect(problemsOf(() => withItems(rated("10%", "1%")))[0].message).toMatch("89% is missing");
  expect(problemsOf(() => withItems(rated(0.7, 0.2, 0.11)))[0].message).toMatch("1% too much");
});

test("tiers that leave some pulls unclaimed keep their rates, with a warning", () => {
  const banner = bannerOf("tiers: [{ id: a, rate: 10% }, { id: b, rate: 1% }]");
  expect(banner.warnings[0].message).toMatch("leave 89%");
  expect(longRunRates(banner).tiers.map(({ rate }) => rate)).toEqual(
    [0.1, 0.01, 0.89].map((p) => expect.closeTo(p, 14)),
  );
});

test.each(["0.006", "0.6%", '"0,6 %"', '"0,006"', "3/500", "6e-3", '"０.６％"'])(
  "a rate may be written %s",
  (rate) => {
    expect(bannerOf(`tiers: [{ id: 5, rate: ${rate} }, { id: 4 }]`).tiers[0]).toMatchObject({
      id: "5",
      base: 0.006,
    });
  },
);

test.each([
  ["tiers: [{ id: a, rate: 5.1 }]", "Did you mean 5.1%?"],
  ["tiers: [{ id: a, rate: 1%, hardpity: 9 }]", 'Did you mean "hardPity"?'],
  ["tiers: [{ id: a }, { id: b }]", "needs a rate"],
  ["tiers: [{ id: a, rate: 1% }, { id: a }]", "listed twice"],
  ["tiers: [{ id: a, items: [x, x] }]", "listed twice"],
  ["tiers: [{ id: a, items: [x, { id: y, rate: 100% }] }]", "not both"],
  [
    "tiers: [{ id: a, rate: 1%, ramp: [{ from: 5, add: 1% }, { from: 5, add: 2% }] }]",
    "must start after",
  ],
  ["tiers: [{ id: a, rate: 1%, ramp: [{ from: 5, add: 1e-9 }] }]", "still rising"],
  ["tiers: [{ id: a, rate: 1%, featured: { rate: 2% } }]", "part of the tier"],
  [
    "tiers: [{ id: a, rate: 1%, featured: { chance: 1, items: [x, y], fatePoints: 1 } }]",
    "Name the chosen item",
  ],
  ["tiers: [{ id: a, count: 3, hardPity: 2 }]", "A box is drawn by its counts"],
  ["{ tiers: [{ id: a, items: [sword] }], copy: swrod }", 'Did you mean "sword"?'],
  [
    "{ tiers: [{ id: top }], batch: { pulls: 10, floor: { tier: tpo, upgrade: always } } }",
    'Did you mean "top"?',
  ],
  ["{ tiers: [{ id: a }], batch: { pulls: 10, floor: { tier: a } } }", '"ifMissed", "always"'],
  ["{ tiers: [{ id: a }], steps: [{ pulls: 1, price: 0 }] }", "cannot all be free"],
  ["{ tiers: [{ id: a }], gift: { from: 3 } }", 'needs "every"'],
  ["{ tiers: [{ id: a }], schema: gacha-pity/banner/2 }", "gacha-pity/banner/1"],
])("%s is refused", (yaml, message) => {
  expect(problemsOf(() => bannerOf(yaml))[0].message).toMatch(message);
});
