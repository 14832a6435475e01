// The right answers come from plain scripts that were written from each model's description.
import { expect, test } from "vitest";
import { exactMetric, measure, mixOf, profilesOf, review, run, withValues } from "../index.ts";
import { example } from "../testing/graphs.ts";

/** Each expected figure is a value and its own standard error. */
async function expectAnswers(graph, options, answers) {
  const [estimates] = await measure(graph, Object.keys(answers), [{}], {
    ...graph.settings,
    ...options,
  });
  for (const [i, [metric, [answer, error = 0]]] of Object.entries(answers).entries()) {
    const { value, low, high } = estimates[i];
    const allowed = metric.startsWith("p")
      ? (high - low) / 2 + error
      : 4 * Math.hypot(error, (high - low) / 3.92);
    expect(Math.abs(value - answer), metric).toBeLessThanOrEqual(allowed);
  }
}

test.each(["rpg", "prestige", "album", "launch", "market"])(
  "%s has nothing doubtful in it",
  (name) =>
    expect(review(example(`${name}.yaml`), { isShortForm: true })).toEqual({
      refusals: [],
      warnings: [],
    }),
);

test("the RPG's levels, its wall and its fourth week", () => {
  const daysAt = (level) => `(first(level > ${level}) - first(level >= ${level})) / day`;
  const inWeek4 = (total) => `at(${total}(gold), 4 * week) - at(${total}(gold), 3 * week)`;
  return expectAnswers(
    example("rpg.yaml"),
    { runs: 4000 },
    {
      "first(level >= 30)": [93.644, 0.025],
      "p10(first(level >= 30))": [91],
      "p50(first(level >= 30))": [94],
      "p90(first(level >= 30))": [97],
      "first(level >= 60)": [617.45, 0.06],
      "p50(first(level >= 60))": [617],
      [daysAt(18)]: [1.053, 0.002],
      [daysAt(19)]: [2.228, 0.002],
      [daysAt(39)]: [7.386, 0.003],
      [daysAt(40)]: [3.863, 0.003],
      [inWeek4("gained")]: [23_057, 10],
      [inWeek4("spent")]: [15_122, 18],
      "at(ore, 4 * week)": [462.3, 0.2],
    },
  );
});

test("the idle game is run once, and is exact", async () => {
  const idle = example("prestige.yaml");
  const variants = [0, 360, 480, 510].map((prestige_every) => ({ prestige_every }));
  const estimates = await measure(idle, ["lifetime", "first(claim >= 50)"], variants, {
    runs: 1e6,
    steps: 1440,
  });
  expect(estimates[0][1]).toMatchObject({ method: "exact", value: 682 });
  expect(estimates.map(([{ value }]) => Number(value.toPrecision(10)))).toEqual([
    1.702376176e10, 7.29051366e9, 1.452638372e10, 1.421813937e10,
  ]);
  const { values } = run(idle, { steps: 1440 });
  const owned = idle.pools
    .filter(({ family }) => family === "owned")
    .map(({ id }) => values[id][1440]);
  expect(owned).toEqual([251, 190, 142, 104, 72, 45, 20, 0]);
});

test.each([
  [0, [40.9, 0.06], [30, 40, 53]],
  [1, [32.37, 0.05], [23, 32, 40]],
])("the album with protect=%d", (protect, mean, [p10, p50, p90]) =>
  expectAnswers(
    withValues(example("album.yaml"), { protect }),
    { runs: 10_000 },
    { "end()": mean, "p10(end())": [p10, 1], "p50(end())": [p50, 1], "p90(end())": [p90, 1] },
  ),
);

test("the launch, for everyone and for the free players", async () => {
  const launch = example("launch.yaml");
  const mix = mixOf(launch, profilesOf(launch));
  await expectAnswers(
    launch,
    { mix },
    { revenue: [0.526942], "chance(pass_xp >= 30000)": [0.07441367] },
  );
  await expectAnswers(launch, {}, { "chance(pass_xp >= 30000)": [0.07402887] });
  expect(() => exactMetric(launch, "mean(revenue)", { steps: 60, mix })).toThrow(
    '"uniform(0, 1)" in "boredom"',
  );
});
