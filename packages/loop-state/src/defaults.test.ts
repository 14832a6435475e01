// Small models that could give a plausible wrong number, and what they must give instead.
import { expect, onTestFinished, test, vi } from "vitest";
import {
  exact,
  expectationsOf,
  loadGraph,
  loadModel,
  review,
  run,
  runSeeds,
  simulate,
  sweep,
  testModel,
  toShortForm,
  warningsOf,
} from "./index.ts";
import { codeOf, compiledRuns, example, fixture, graphOf, modelOf } from "./testing/graphs.ts";
import { oracleRun } from "./testing/oracle/run.ts";

const sample = (name) => example(`vectors/cases/${name}`);

test("a fractional power has its value, so a price of 100 is not paid with 1 gold", () => {
  expect(run(sample("fractional-power.yaml"), { steps: 3 }).values.level).toEqual([1, 1, 1, 1]);
});

test.each([
  ["price-overflow.yaml", "n", "overflows"],
  ["div0.yaml", "a", "divides by zero"],
])("%s stops under sim and exact, naming the cause", (name, id, cause) => {
  const graph = sample(name);
  expect(() => simulate(graph, { runs: 1000, steps: 10 })).toThrow(cause);
  expect(() => exact(graph, { steps: 10, tracked: [id] })).toThrow(cause);
});

test("the exact solver finds a fault that is too rare to be drawn", () => {
  const graph = modelOf(
    "{ pools: [a, b], rules: { r: { do: [a = roll(1e-12), b += 1 / (1 - a)] } } }",
  );
  expect(() => exact(graph, { steps: 2, tracked: ["b"] })).toThrow("divides by zero");
});

test("a negative flow stops a sweep, and a node that is off needs nothing", async () => {
  await expect(
    sweep(sample("negative.yaml"), { vary: ["inc=-2..2:1"], metrics: ["a"], runs: 1, steps: 10 }),
  ).rejects.toThrow("is negative");
  const off = modelOf("{ pools: [a], sources: { s: { if: a > 0 } }, flows: { s -> a: 1 / a } }");
  expect(run(off, { steps: 1 }).values.a).toEqual([0, 0]);
});

test("100 - 20 is ambiguous, 20-100 is a range, and =100 - 20 is 80", () => {
  const flowing = (flow) => modelOf(`{ pools: [a], sources: [s], flows: { s -> a: ${flow} } }`);
  for (const flow of ["100 - 20", "100-20", "20 - 100"])
    expect(() => flowing(flow)).toThrow("a range or a subtraction");
  expect(exact(flowing("20-100"), { steps: 1, tracked: ["a"] }).final.a).toMatchObject({
    min: 20,
    max: 100,
  });
  expect(run(flowing("=100 - 20"), { steps: 1 }).values.a).toEqual([0, 80]);
});

test.each(["roll", "draw"])("labels apply as written, with the Gate called %s", (name) => {
  const graph = modelOf(fixture("vectors/cases/label-order.yaml").replaceAll("roll", name));
  for (const each of [graph, loadGraph(graph.document), loadModel(toShortForm(graph))])
    expect(run(each, { steps: 12 }).values.hits[12]).toBe(4);
});

test("one in a million comes once in a million", () => {
  const { final } = simulate(sample("one-in-a-million.yaml"), {
    runs: 400,
    steps: 1e6,
    tracked: ["win"],
  });
  expect(Math.abs(final.win.summary.mean - 1)).toBeLessThan(4 / Math.sqrt(400));
});

test("no run of a million repeats another, and a printed seed replays its run", () => {
  const graph = sample("repeat-runs.yaml");
  const { values } = simulate(graph, { runs: 1e6, steps: 1 });
  const keys = Float64Array.from(
    { length: 1e6 },
    (_, i) => values[3 * i] * 2 ** 22 + (values[3 * i + 1] % 2 ** 22),
  ).sort();
  expect(keys.filter((key, i) => key === keys[i - 1])).toHaveLength(0);
  const seed = String(runSeeds(1, graph.luck)(999_999));
  expect(run(graph, { seed, steps: 1 }).values.c[1]).toBe(values.at(-1));
});

test("a Gate that feeds a Converter back into a full Pool is sized as a whole", () => {
  const [{ events }] = run(sample("full-pool-merge.json"), { steps: 1, reports: true }).reports;
  expect(Object.fromEntries(events.map(({ edgeId, amount }) => [edgeId, amount]))).toEqual({
    e0: 3,
    e1: 2,
    e2: 5,
    e3: 2,
    e4: 1,
  });
});

test("a near miss of a key is refused by its right name, and an unsupported `when` by its value", () => {
  const meant = review(sample("graph-typo.json")).refusals.map(
    ({ message }) => /mean "(\w+)"/.exec(message)[1],
  );
  expect(meant).toEqual(["capacity", "initial", "flow"]);
  const label = {
    kind: "state",
    mode: "label",
    expr: "+1",
    timing: "afterPull",
    when: "target-full",
  };
  expect(
    warningsOf(graphOf({ g: { kind: "gate" }, p: { kind: "pool" } }, [["g", "p", label]])),
  ).toMatchObject([{ code: "label-when", message: expect.stringContaining('"target-full"') }]);
});

test("one draw for a thousand players is refused in the short form, until it is allowed", () => {
  const refusals = (text) =>
    review(modelOf(text), { isShortForm: true }).refusals.map(({ code }) => code);
  const text = fixture("vectors/cases/one-draw.yaml");
  expect(refusals(text)).toEqual(["trap-one-draw"]);
  expect(refusals(text.replace("probabilistic", "probabilistic, allow: [trap-one-draw]"))).toEqual(
    [],
  );
});

test("huge values have a finite interval, and a prize that was never drawn has an honest one", () => {
  const { coins } = simulate(sample("huge-values.yaml"), { runs: 1000, steps: 2 }).final;
  expect([coins.low < 3.5e200, 3.5e200 < coins.high, coins.margin < 1e200]).toEqual([
    true,
    true,
    true,
  ]);
  const { paid } = simulate(sample("jackpot.yaml"), { runs: 100, steps: 1 }).final;
  expect([paid.summary.max, paid.isExact, paid.high > 50]).toEqual([0, false, true]);
});

test.each(["jackpot.yaml", "close.yaml"])(
  "the false claim of %s fails for every seed",
  async (name) => {
    const graph = sample(name);
    for (let baseSeed = 1; baseSeed <= 10; baseSeed++) {
      const verdicts = await testModel(graph, {
        expectations: expectationsOf(graph, [], 1),
        runs: 10_000,
        steps: 1,
        baseSeed,
      });
      expect(verdicts).toMatchObject([{ holds: false }]);
    }
  },
);

test("where no exact answer exists, a test samples until it is sure, and fails if it cannot be", async () => {
  const graph = modelOf('{ pools: [a], rules: { r: { gain: { a: "uniform(0, 2)" } } } }');
  const expectations = ["mean(a) <= 1.01", "mean(a) <= 0.99", "mean(a) <= 1", "a < 2"].map(
    (that) => ({ that }),
  );
  const verdicts = await testModel(graph, { expectations, runs: 100, steps: 1, budget: 1e6 });
  expect(verdicts.map(({ holds, isClose }) => [holds, isClose])).toEqual([
    [true, false],
    [false, false],
    [false, true],
    [true, false],
  ]);
  expect(verdicts[0].runs).toBeGreaterThan(10_000);
});

test("20,000 mistyped names get hints for the first few only", () => {
  const names = Array.from({ length: 20_000 }, (_, i) => `pool_${i}`);
  const flows = Object.fromEntries(
    names.map((name, i) => [i % 2 ? `s -> ${name}x` : `s -> ${name}`, `${name}x + 1`]),
  );
  try {
    loadModel({ pools: names, sources: ["s"], flows });
    expect.unreachable();
  } catch ({ problems }) {
    expect([
      problems.length,
      problems.filter(({ message }) => message.includes("Did you mean")).length,
    ]).toEqual([20_000, 100]);
  }
});

test("40,000 Pools need no deep stack, and their program is cut into functions", () => {
  const names = Array.from({ length: 40_000 }, (_, i) => `p${i}`);
  const graph = loadModel({
    pools: names,
    sources: ["s"],
    flows: Object.fromEntries(names.map((name, i) => [`s -> ${name}`, i % 100 ? i : "1-9"])),
  });
  const { final } = simulate(graph, { runs: 3, steps: 2 });
  expect([final.p39999.summary.mean, final.p100.isExact]).toEqual([79_998, false]);
});

test("twenty independent switches in one network are scheduled in the step", () => {
  const tiers = Array.from({ length: 20 }, (_, i) => `tier${i}`);
  const graph = graphOf(
    {
      tickets: { kind: "pool", initial: 99 },
      count: { kind: "pool" },
      hit: { kind: "gate" },
      ...Object.fromEntries(
        tiers.map((id, i) => [id, { kind: "gate", if: `mod(@count + step(), ${i + 2}) == 0` }]),
      ),
    },
    [
      ["hit", "count"],
      ...tiers.flatMap((id) => [
        ["tickets", id, "0-2"],
        [id, "hit"],
      ]),
    ],
  );
  const { values, endedAt } = oracleRun(graph, 5, 30);
  expect(compiledRuns(graph, 30, [5])).toEqual([{ values, endedAt }]);
});

test.each(["loop-studio", "tickwork"])(
  "%s's draws agree past step 10, 100, 1,000 and 10,000",
  (luck) => {
    const graph = modelOf(`{ luck: ${luck}, pools: [p], sources: [s], flows: { s -> p: 1-1000 } }`);
    expect(compiledRuns(graph, 10_200, [5])[0].values).toEqual(oracleRun(graph, 5, 10_200).values);
  },
);

test("where WebAssembly is forbidden, the interpreter gives the same numbers", () => {
  const options = { runs: 50, steps: 30, series: true };
  const expected = simulate(example("album.yaml"), options);
  const refuse = vi.fn(() => {
    throw new WebAssembly.CompileError("Wasm code generation disallowed by embedder");
  });
  const { Module } = WebAssembly;
  WebAssembly.Module = new Proxy(Module, { construct: refuse });
  onTestFinished(() => {
    WebAssembly.Module = Module;
  });
  expect(simulate(example("album.yaml"), options)).toEqual(expected);
  expect(refuse).toHaveBeenCalled();
});

test("an overflow names its step, Pool and seed", () => {
  const graph = graphOf(
    { p: { kind: "pool", initial: 1 } },
    [["p", "p", { kind: "state", mode: "label", expr: "+S" }]],
    "loop-studio/graph",
  );
  const failure = {
    code: "overflow",
    seed: 1119822658,
    message: expect.stringContaining('step 1024: The Pool "p"'),
  };
  expect(() => simulate(graph, { runs: 2, steps: 2000 })).toThrow(expect.objectContaining(failure));
  expect(codeOf(() => run(graph, { steps: 1023 }))).toBeUndefined();
});
