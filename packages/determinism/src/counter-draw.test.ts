import { expect, test } from "vitest";
import { COUNTER_DRAW, counterDraw, runKey, siteKey } from "./index.ts";

const SITE = siteKey("|roll|gate-route");
const N = 1 << 17;

/** Pearson's statistic for pairs in a grid of 32 by 32, as standard deviations from its mean. */
function dependence(pair) {
  const cells = new Float64Array(1024);
  for (let i = 0; i < N; i++) {
    const [x, y] = pair(i);
    cells[32 * Math.floor(32 * x) + Math.floor(32 * y)]++;
  }
  const statistic = cells.reduce((sum, count) => sum + (count - N / 1024) ** 2 / (N / 1024), 0);
  return Math.abs(statistic - 1023) / Math.sqrt(2 * 1023);
}

const lowBits = (u) => (u * 2 ** 47) % 1;
const [one, two] = [runKey(1), runKey(2)];
const other = siteKey("|rolm|gate-route");

test.each([
  [
    "neighbouring runs",
    (i) => [runKey(2 * i), runKey(2 * i + 1)].map((run) => counterDraw(run, SITE, 1)),
  ],
  [
    "runs that differ in their top bit",
    (i) => [runKey(i), runKey(i + 2 ** 52)].map((run) => counterDraw(run, SITE, 1)),
  ],
  ["two runs, step by step", (i) => [one, two].map((run) => counterDraw(run, SITE, i))],
  ["two sites, run by run", (i) => [SITE, other].map((site) => counterDraw(runKey(i), site, 1))],
  ["two sites, step by step", (i) => [SITE, other].map((site) => counterDraw(one, site, i))],
  [
    "neighbouring steps of one run",
    (i) => [2 * i, 2 * i + 1].map((step) => counterDraw(one, SITE, step)),
  ],
  [
    "neighbouring steps, run by run",
    (i) => [1, 2].map((step) => counterDraw(runKey(i), SITE, step)),
  ],
  ["counts 2^32 apart", (i) => [i, i + 2 ** 32].map((count) => counterDraw(one, SITE, count))],
  ["two dice of one step", (i) => [0, 1].map((die) => counterDraw(one, SITE, i, die))],
  [
    "a draw's first and last bits",
    (i) => [counterDraw(one, SITE, i), lowBits(counterDraw(one, SITE, i))],
  ],
])("there is no tie between %s", (_, pair) => expect(dependence(pair)).toBeLessThan(4));

test("a million runs have a million different first draws", () => {
  const draws = Float64Array.from({ length: 1e6 }, (_, run) =>
    counterDraw(runKey(run), SITE, 1),
  ).sort();
  expect(draws.filter((draw, i) => draw === draws[i - 1])).toHaveLength(0);
});

test("a chance of 1e-9 is met by just that share of the keys", () => {
  // The mixing can be undone, so every pair of words comes from exactly one key.
  const inverse = (odd) => [0, 1, 2, 3, 4].reduce((x) => Math.imul(x, 2 - Math.imul(odd, x)), odd);
  const unfold = (word, by) => [0, 1, 2].reduce((x) => word ^ (x >>> by), word);
  const [[m1, m2, m3], [s1, s2, s3, s4]] = [
    COUNTER_DRAW.multipliers.map(inverse),
    COUNTER_DRAW.shifts,
  ];
  const keyFor = (high, low) => {
    const second = Math.imul(low, m1) ^ high;
    const inner = unfold(Math.imul(unfold(Math.imul(unfold(high, s4), m3), s3), m2), s2);
    return [unfold(Math.imul(inner ^ second, m1), s1), second];
  };
  // 1e-9 is 4.29 of the 2^32 high words. Of 8 of them, with an even sample of low words, 4.29 must hit.
  let hits = 0;
  for (let high = 0; high < 8; high++) {
    for (let low = 0; low < 4096; low++) {
      const draw = counterDraw(keyFor(high, low << 20), [0, 0], 0);
      expect(draw).toBe((high + low / 4096) / 2 ** 32);
      hits += Number(draw < 1e-9);
    }
  }
  expect(hits / 4096 / 2 ** 32 / 1e-9).toBeCloseTo(1, 3);
});
