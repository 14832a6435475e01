import { expect, test } from "vitest";
import { exact, simulate } from "../index.ts";
import { modelOf } from "../testing/graphs.ts";

const RUNS = 400_000;

const drawing = (expression) =>
  modelOf(JSON.stringify({ pools: ["p"], traits: { t: expression }, registers: { x: "t" } }));
const samplesOf = (expression) =>
  simulate(drawing(expression), { runs: RUNS, steps: 1, tracked: ["x"] }).values.sort();

/** At each point, the samples at or below it must be within 4.5 standard deviations of their share. */
function expectShares(samples, points) {
  for (const [point, share] of points) {
    const count = samples.findLastIndex((value) => value <= point) + 1;
    const deviation = Math.sqrt(RUNS * share * Math.max(0, 1 - share));
    expect(Math.abs(count - RUNS * share), `at ${point}`).toBeLessThan(4.5 * deviation + 2);
  }
}

// The standard normal distribution function, from published tables.
const PHI = [
  [-4, 3.167124e-5],
  [-3, 0.001349898],
  [-2, 0.02275013],
  [-1, 0.1586553],
  [0, 0.5],
  [0.5, 0.6914625],
  [1, 0.8413447],
  [2, 0.9772499],
  [3, 0.9986501],
  [4, 0.99996833],
];

test.each([
  ["normal(10, 2)", PHI.map(([z, share]) => [10 + 2 * z, share])],
  ["lognormal(1, 0.5)", PHI.map(([z, share]) => [Math.exp(1 + 0.5 * z), share])],
  [
    "uniform(-2, 6)",
    [
      [-2, 0],
      [-1.9992, 1e-4],
      [0, 0.25],
      [5.9992, 0.9999],
      [6, 1],
    ],
  ],
  [
    "between(-1, 2)",
    [
      [-2, 0],
      [-1, 0.25],
      [0, 0.5],
      [1, 0.75],
      [2, 1],
    ],
  ],
  [
    "roll(0.01%)",
    [
      [0, 0.9999],
      [1, 1],
    ],
  ],
  [
    "pick(n * (n != 2) for n in 0..4)",
    [
      [0, 0],
      [1, 1 / 8],
      [2, 1 / 8],
      [3, 0.5],
      [4, 1],
    ],
  ],
  [
    "pick(n for n in 1..100 if n > 50)",
    [
      [50, 0],
      [51, 51 / 3775],
      [75, 1575 / 3775],
      [99, 3675 / 3775],
    ],
  ],
  // This far out a count is normal, to well within the sample's own noise.
  ["poisson(1e12)", PHI.map(([z, share]) => [1e12 + 1e6 * z, share])],
  ["binomial(4e14, 0.5)", PHI.map(([z, share]) => [2e14 + 1e7 * z, share])],
])("%s has its distribution, tails included", (expression, points) =>
  expectShares(samplesOf(expression), points),
);

/** The running chance at up to 40 counts, from each chance's ratio to the one before. */
function cumulative(lnFirst, ratio, last) {
  const points = [];
  for (let [k, lnChance, share] = [0, lnFirst, 0]; k <= last; lnChance += Math.log(ratio(k++))) {
    share += Math.exp(lnChance);
    if (share > 1e-7 && share < 1 - 1e-7) points.push([k, share]);
  }
  return points.filter((_, i) => i % Math.ceil(points.length / 40) === 0);
}

test.each([0.02, 3, 9.99, 10, 37.5, 5000])("poisson(%d) has its closed form", (mean) =>
  expectShares(
    samplesOf(`poisson(${mean})`),
    cumulative(-mean, (k) => mean / (k + 1), 2 * mean + 50),
  ),
);

test.each([
  [1, 0.3],
  [12, 0.5],
  [20, 0.5],
  [100, 0.93],
  [1000, 0.2],
  [1e9, 4e-9],
  [1e9, 4e-8],
])("binomial(%d, %d) has its closed form", (n, p) =>
  expectShares(
    samplesOf(`binomial(${n}, ${p})`),
    cumulative(n * Math.log1p(-p), (k) => ((n - k) * p) / ((k + 1) * (1 - p)), Math.min(n, 1000)),
  ),
);

test.each([
  ["binomial(7, 0)", 0],
  ["binomial(7, 1)", 7],
  ["binomial(0, 0.5)", 0],
  ["poisson(0)", 0],
  ["normal(3, 0)", 3],
  ["roll(1)", 1],
  ["between(4, 4)", 4],
])("%s is always %d", (expression, value) => {
  const { summary } = simulate(drawing(expression), { runs: 1000, steps: 1, tracked: ["x"] }).final
    .x;
  expect([summary.min, summary.max]).toEqual([value, value]);
});

test("the exact solver lists a binomial, and refuses a normal by name", () => {
  const { distribution } = exact(drawing("binomial(3, 0.2)"), { steps: 1, tracked: ["x"] }).final.x;
  expect(distribution).toEqual(
    [0.512, 0.384, 0.096, 0.008].map((chance, k) => [k, expect.closeTo(chance, 14)]),
  );
  expect(() => exact(drawing("normal(0, 1)"), { steps: 1, tracked: ["x"] })).toThrow(
    '"normal(0, 1)" in "t"',
  );
  expect(exact(drawing("normal(0, 1)"), { steps: 1, tracked: ["p"] }).final.p.distribution).toEqual(
    [[0, 1]],
  );
});
