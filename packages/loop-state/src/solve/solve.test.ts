import { readSheet } from "@tickwork/documents/sheets";
import { expect, test, vi } from "vitest";
import { measure, mixOf, profilesOf, readObserved, rewriteValues, solve } from "../index.ts";
import { example, fixture, modelOf } from "../testing/graphs.ts";

/** Its Registers are functions of a, b and c. */
const formulas = (registers) =>
  modelOf(JSON.stringify({ parameters: { a: 1, b: 1, c: 1 }, pools: ["p"], registers }));
const exactly = (graph, options) => solve(graph, { runs: 1, steps: 1, ...options });
const near = (values, digits) =>
  Object.fromEntries(
    Object.entries(values).map(([id, value]) => [id, expect.closeTo(value, digits)]),
  );
const peak = formulas({ gold: "max(0, 100 - 40 * abs(a - 53))" });

test("two targets are both met", async () => {
  const solution = await exactly(formulas({ x: "a", y: "b" }), {
    vary: ["a=1..10", "b=1..10"],
    target: ["x = 7", "y = 3"],
  });
  expect(solution).toMatchObject({ verdict: "found", values: { a: 7, b: 3 }, notes: [] });
});

test.each(["", ":1"])(
  "three tangled targets take at most 200 trials, over ranges '%s'",
  async (step) => {
    const graph = formulas({ x: "a * b + c", y: "a ^ 2 / (b + c)", z: "sqrt(a) * c + 10 * b" });
    const { values, trials } = await exactly(graph, {
      vary: ["a", "b", "c"].map((id) => `${id}=1..100${step}`),
      target: ["x = 484", "y = 20.25", "z = 432"],
    });
    expect(values).toEqual(near({ a: 36, b: 12, c: 52 }, 2));
    expect(trials).toBeLessThanOrEqual(200);
  },
);

test("a sampled search compiles once, even across 0, and fresh seeds confirm it", async () => {
  const graph =
    modelOf(`{ parameters: { a: 1, b: 1, c: 0.5 }, pools: [x, y, z], rules: { r: { gain: {
    x: "(a + 10) * roll(c)", y: "b * uniform(0, 2) + a + 10", z: roll(c) } } } }`);
  const compiled = vi.spyOn(WebAssembly, "Module");
  const { values, margins, goals, trials } = await solve(graph, {
    runs: 4000,
    steps: 10,
    vary: ["a=-5..20", "b=0..20", "c=0..1"],
    target: ["x = 45", "y = 220", "z = 3"],
  });
  expect(compiled).toHaveBeenCalledTimes(1);
  compiled.mockRestore();
  for (const [id, known] of Object.entries({ a: 5, b: 7, c: 0.3 }))
    expect(Math.abs(values[id] - known)).toBeLessThan(margins[id]);
  expect([trials <= 200, ...goals.map(({ isConfirmed }) => isConfirmed)]).toEqual([
    true,
    true,
    true,
    true,
  ]);
});

test("a narrow peak is found, and only a grid that was tried whole shows that there is none", async () => {
  const attempt = (vary, target) => exactly(peak, { vary, target });
  expect(await attempt("a=0..100:1", "gold = 60")).toMatchObject({
    values: { a: 52 },
    others: [{ a: 54 }],
  });
  expect(await attempt("a=0..100", "gold = 60")).toMatchObject({
    values: { a: 52 },
    others: [{ a: 54 }],
  });
  expect(await attempt("a=0..100:1", "gold = 101")).toMatchObject({
    verdict: "none",
    values: undefined,
    nearest: { a: 53 },
  });
  expect((await attempt("a=0..100", "gold >= 101")).verdict).toBe("not-found");
  expect((await exactly(peak, { vary: "a=0..100", maximize: "gold" })).values).toEqual({ a: 53 });
});

test("inequalities alone give the least change to the model", async () => {
  const graph = formulas({ x: "a + b" });
  const attempt = async (target) =>
    (await exactly(graph, { vary: ["a=0..10", "b=0..10"], target })).values;
  expect(await attempt("x <= 5")).toEqual({ a: 1, b: 1 });
  expect(await attempt("x >= 8")).toEqual(near({ a: 4, b: 4 }, 2));
});

test.each([
  [
    { maximize: "a * b", target: "a + 2 * b <= 12" },
    { a: 6, b: 3 },
  ],
  [
    { maximize: "3 * a + 4 * b", target: "a ^ 2 + b ^ 2 <= 25" },
    { a: 3, b: 4 },
  ],
  [
    { minimize: "a + 4 * b", target: "a * b = 16" },
    { a: 8, b: 2 },
  ],
  [{ minimize: "(a - 7) ^ 2 + 5 * (b - a / 2) ^ 2" }, { a: 7, b: 3.5 }],
  [
    { maximize: "3 * a + 2 * b", target: ["a + b <= 8", "a - b <= 3"] },
    { a: 5.5, b: 2.5 },
  ],
])("the best of %j is where calculus puts it", async (goal, known) => {
  const { values, atEnd } = await exactly(formulas({}), { vary: ["a=0..10", "b=0..10"], ...goal });
  expect([values, atEnd]).toEqual([near(known, 1), []]);
});

test("the best prestige is 480, or the end of a longer range", async () => {
  const attempt = (range) =>
    solve(example("prestige.yaml"), {
      runs: 1,
      steps: 1440,
      vary: `prestige_every=${range}`,
      maximize: "lifetime",
    });
  expect(await attempt("30..600:30")).toMatchObject({
    values: { prestige_every: 480 },
    atEnd: [],
    isWhole: true,
  });
  expect(await attempt("30..720:30")).toMatchObject({
    values: { prestige_every: 720 },
    atEnd: ["prestige_every"],
  });
  expect((await attempt("30..60")).trials).toBe(31);
});

test("retention from a day_one of 33% gives back 33%, and a value without effect is called open", async () => {
  const launch = example("launch.yaml");
  const observed = readObserved(
    launch,
    readSheet("real.csv", new TextEncoder().encode(fixture("launch-observed.csv"))),
  );
  const options = { runs: 20_000, steps: 60, mix: mixOf(launch, profilesOf(launch)), observed };
  const { values, margins } = await solve(launch, { ...options, vary: "day_one=10%..60%" });
  expect(Math.abs(values.day_one - 0.33)).toBeLessThan(margins.day_one);
  expect(margins.day_one).toBeLessThan(0.01);
  const open = await solve(launch, {
    ...options,
    mix: undefined,
    runs: 500,
    vary: ["day_one=10%..60%", "boost=1..2"],
  });
  expect(open.margins.boost).toBe(Infinity);
});

test("values are written in place, and nothing else changes", () => {
  const text = (a, b, c, d, e) =>
    `\uFEFF# Tuned by hand\r\nparameters:\r\n  a: ${a} # why\r\n  b: { label: B 1, value: "${b}" }\r\npools: { p: ${c} }\r\ntables:\r\n  t: [5, ${d}]\r\n  u: { x: { v: ${e} } }\r\n`;
  const values = { a: 2.5, b: 0.33, p: 40, "t[2]": -1, "u[x].v": 9 };
  expect(rewriteValues(text(1, "40%", 0, 6, 1e3), values)).toBe(text(2.5, "33%", 40, -1, 9));
  expect(() => rewriteValues("parameters: { a: &n 1, b: *n }\npools: [p]", { a: 2 })).toThrow(
    "anchor",
  );
  expect(() => rewriteValues("pools: [p]", { p: 2 })).toThrow("plain number");
});

test("the edge at which a mean becomes endless is not taken for its target", async () => {
  const graph = modelOf(
    "{ parameters: { p: 0.1 }, pools: [a], rules: { r: { gain: { a: roll(p) } } } }",
  );
  const ask = (metric) =>
    solve(graph, { vary: "p=0.05..0.6", target: `${metric} = 10`, runs: 2000, steps: 30 });
  expect(await ask("first(a >= 2)")).toMatchObject({
    verdict: "not-found",
    notes: expect.arrayContaining([expect.stringContaining("ask for the median")]),
  });
  // Two hits in ten steps have an even chance at 16.2%, and in nine at 18.0%.
  const { p } = (await ask("p50(first(a >= 2))")).values;
  expect([p > 0.16, p < 0.182]).toEqual([true, true]);
});

test("in a mix, a profile with a chance of 0 adds no doubt", async () => {
  const graph = modelOf(
    "{ parameters: { p: 0 }, pools: [a], rules: { r: { gain: { a: 5 * roll(p) } } } }",
  );
  const mix = [
    { weight: 0.99, values: {} },
    { weight: 0.01, values: { p: 0.3 } },
  ];
  const [[{ low, high }]] = await measure(graph, ["a"], [{}], { runs: 2000, steps: 30, mix });
  // The whales' own margin is 1.96 * 5 * sqrt(30 * 0.3 * 0.7 / 2000), and they are 1% of the players.
  expect((high - low) / 2).toBeCloseTo(0.0055, 2);
});
