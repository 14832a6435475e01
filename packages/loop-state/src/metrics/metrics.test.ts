import { expect, test } from "vitest";
import {
  diff,
  exactMetric,
  expectationsOf,
  measure,
  profilesOf,
  run,
  solve,
  sweep,
  testModel,
  withValues,
} from "../index.ts";
import { example, modelOf } from "../testing/graphs.ts";

const [idle, farm, season] = ["idle", "farm", "season"].map((name) => example(`${name}.yaml`));
const dice = modelOf(
  "{ parameters: { bonus: 0, unused: 0 }, pools: [p], sources: [s, t], ends: [done], flows: { s -> p: d6, t -> p: bonus, p -> done: 1 }, state: { p -> done: while >= 12 } }",
);

test("each kind of metric, sampled, has the exact value within its interval", async () => {
  const metrics = [
    "mean(p)",
    "p90(p)",
    "median(at(p, 2))",
    "chance(p >= 14)",
    "ever(p == 7)",
    "first(p >= 10)",
    "p75(end)",
    "chance(end() <= 4)",
    "max(at(p, 1))",
    "min(2 * p)",
  ];
  const [estimates] = await measure(dice, metrics, [{}], { runs: 20_000, steps: 15 });
  for (const [i, { low, high, method }] of estimates.entries()) {
    const { value } = exactMetric(dice, metrics[i], { steps: 15 });
    expect([metrics[i], method, low <= value && value <= high]).toEqual([
      metrics[i],
      "sampled",
      true,
    ]);
  }
});

test("a step that never comes is said so, and a model without luck is exact", async () => {
  const [[never, tenth]] = await measure(idle, ["first(owned >= 99)", "first(owned >= 10)"], [{}], {
    runs: 500,
    steps: 100,
  });
  expect([never, tenth]).toMatchObject([
    { value: Infinity, never: 1 },
    { value: 66, method: "exact" },
  ]);
});

test.each([
  ["mean(ownde)", /column 6: there is no "ownde"\. Did you mean "owned"\?/],
  ["maen(owned)", /column 1: .*did you mean "mean"/],
  ["mean(owned", /column 5: .*never closed/],
  ["owned + mean(owned)", /column 1: Outside its statistics, a metric cannot read "owned"/],
  ["mean(mean(owned))", /column 6: a statistic cannot stand inside another/],
  ["at(owned, 11)", /column 1: at needs a step from 0 to 10/],
  ["1 / coins * 0 / 0", /divides by zero/],
])("the metric %s is refused", (metric, message) =>
  expect(measure(idle, [metric], [{}], { runs: 1, steps: 10 })).rejects.toThrow(message),
);

test.each([
  ["grwoth=1..2", /Did you mean "growth"/],
  ["growth=2..1", /column 8: the range is empty/],
  ["growth=1..x", /column 11: "x" is not a number/],
  ["growth=", /column 8: a number is missing/],
  ["growth=1..2:1e-9", /over the limit/],
])("the range %s is refused", (range, message) =>
  expect(sweep(idle, { vary: [range], metrics: ["owned"], runs: 1, steps: 1 })).rejects.toThrow(
    message,
  ),
);

test("a sweep covers the grid, Pools' starting values too, with the same luck at each point", async () => {
  const { points } = await sweep(dice, {
    vary: ["p=0,1", "bonus=0..0.2:0.1"],
    metrics: ["at(p, 1)"],
    runs: 100,
    steps: 1,
  });
  const gains = points.map(({ values, estimates }) => [
    values.p,
    values.bonus,
    estimates[0].value - points[0].estimates[0].value,
  ]);
  expect(gains).toEqual(
    [0, 1].flatMap((p) => [0, 0.1, 0.2].map((bonus) => [p, bonus, expect.closeTo(p + bonus, 9)])),
  );
});

test("the tenth generator arrives at step 132 for growth from 1.39045 to 1.39327", async () => {
  const solution = await solve(idle, {
    vary: "growth=1.1..1.6",
    target: "first(owned >= 10) = 132",
    runs: 1,
    steps: 200,
  });
  expect(solution.outcome).toBe("plateau");
  // The first and last five-decimal factors that lie on the plateau.
  const [from, to] = solution.interval.map(({ at }) => at * 1e5);
  expect([Math.ceil(from), Math.floor(to)]).toEqual([139_045, 139_327]);
});

test("solve brackets a sampled answer, rechecks it, and admits range and noise", async () => {
  const attempt = (vary, target) => solve(dice, { vary, target, runs: 5000, steps: 1 });
  for (const target of ["mean(p) = 5", "mean(-p) = -5"]) {
    const { plausible, recheck } = await attempt("bonus=0..4", target);
    expect([
      plausible[0] < 1.5,
      plausible[1] > 1.5,
      plausible[1] - plausible[0] < 0.11,
      recheck.agrees,
    ]).toEqual([true, true, true, true]);
  }
  expect((await attempt("bonus=0..4", "mean(p) = 50")).outcome).toBe("out-of-range");
  expect((await attempt("unused=0..4", "mean(p) = 3.5")).outcome).toBe("noise");
  expect(
    await solve(dice, {
      vary: "bonus=0..4",
      target: "mean(p) = 5",
      runs: 1,
      steps: 1,
      exact: true,
    }),
  ).toMatchObject({ best: { at: 1.5 } });
});

test("diff names the change, and its paired interval holds the exact effect", async () => {
  const kinder = example("season-kinder.yaml");
  const { changes, differences } = await diff(season, kinder, {
    metrics: ["mean(legends)"],
    runs: 4000,
    steps: 64,
  });
  const [was, is] = [season, kinder].map(
    (model) => exactMetric(model, "mean(legends)", { steps: 64 }).value,
  );
  const [{ change, before }] = differences;
  expect(changes).toMatchObject([{ id: "chance", field: "expr" }]);
  expect([
    change.low < is - was,
    is - was < change.high,
    change.high - change.low < before.high - before.low,
  ]).toEqual([true, true, true]);
});

test("the farm's expectation fails 20% on the first crop, and its replay shows it", async () => {
  const [verdict] = await testModel(farm, {
    expectations: expectationsOf(farm, [], 1),
    runs: 20_000,
    steps: 1,
  });
  expect(verdict).toMatchObject({
    holds: false,
    runs: 0,
    estimate: { value: expect.closeTo(0.2, 12) },
  });
  expect(run(farm, { seed: verdict.replaySeed, steps: 1 }).values.coins).toEqual([10, 0]);
});

test("expectations are tested for each profile, or for those that they name", async () => {
  const expectations = [
    { that: "max(pulls) <= 2 * pull_cost" },
    { that: "ever(pity > 80) < 1%", profiles: ["whale"] },
  ];
  const verdicts = await testModel(season, {
    expectations,
    profiles: profilesOf(season),
    runs: 200,
    steps: 180,
  });
  expect(verdicts.map(({ profile, holds }) => `${profile} ${holds}`)).toEqual([
    "free true",
    "pass true",
    "whale false",
    "whale false",
  ]);
  const whale = withValues(season, profilesOf(season)[2].values);
  expect(
    Math.max(...run(whale, { seed: verdicts[2].replaySeed, steps: 180 }).values.pulls),
  ).toBeGreaterThan(320);
});

test("a faulty expectation is reported with its path", () => {
  const model = modelOf(
    '{ pools: [p], expect: ["mean(p)", "mean(q) > 1", { that: "p > 0", profiles: [wale] }] }',
  );
  expect(() => expectationsOf(model, ["whale"], 5)).toThrow(
    /expect\[0\].*a comparison.*\nexpect\[1\].*no "q".*\nexpect\[2\].*"whale"/,
  );
});
