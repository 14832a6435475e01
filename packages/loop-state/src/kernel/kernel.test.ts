import { expect, onTestFinished, test, vi } from "vitest";
import { createFormula } from "../graph/formulas.ts";
import { loadGraph, run, simulate, withValues } from "../index.ts";
import { keyOf } from "../step/diagnose.ts";
import { activator, codeOf, graphOf, kernelRuns } from "../testing/graphs.ts";
import { randomGraphFile } from "../testing/random-graph.ts";
import { Kernel } from "./kernel.ts";
import { stepperSampler } from "./sampler.ts";

const GRAPHS = Number(process.env.GRAPHS ?? 500);
const SPLIT = { whole: 0, part: 400, loop: 2 };

function outcome(action) {
  let result;
  const code = codeOf(() => {
    const { values, endedAt } = action();
    result = { values: new Map(Object.entries(values)), endedAt };
  });
  return code ?? result;
}

test("the kernel equals the stepper bit for bit on generated graphs, whole and split", () => {
  for (let graphSeed = 0; graphSeed < GRAPHS; graphSeed++) {
    const graph = loadGraph(randomGraphFile(graphSeed, { size: 2 + (graphSeed % 9) }));
    const compiled = kernelRuns(graph, 12, { patience: 0, ...(graphSeed % 2 && { sizes: SPLIT }) });
    for (const seed of [1, 4294967295, 1]) {
      const stepped = outcome(() => run(graph, { seed, steps: 12 }));
      expect(
        outcome(() => compiled(seed)),
        `graph ${graphSeed}, seed ${seed}`,
      ).toEqual(stepped);
    }
  }
});

test("both samplers give the same probes and diagnostics on generated graphs", () => {
  for (let graphSeed = 0; graphSeed < GRAPHS / 5; graphSeed++) {
    const graph = loadGraph(randomGraphFile(graphSeed));
    const { pools, registers } = graph.plan;
    const formulas = [...registers, createFormula("late", "step() > 3", graph.plan)];
    const probes = [
      ...[...pools, ...formulas].flatMap((of) =>
        [0, 4, 9].map((step) => ({ kind: "value", of, step })),
      ),
      ...formulas.map((of) => ({ kind: "first", of })),
    ];
    const sampling = { steps: 9, probes, traced: [] };
    const samplers = [
      new Kernel(graph, sampling, graphSeed % 2 ? { sizes: SPLIT } : {}),
      stepperSampler(graph, sampling),
    ];
    const [compiled, stepped] = samplers.map((sampler) => {
      const out = new Float64Array(probes.length);
      const failure = codeOf(() => sampler.run(7, out, 0, new Float64Array()));
      // The kernel passes over a weightless Gate that nothing reaches.
      return (
        failure ?? [
          out,
          sampler
            .diagnostics()
            .filter(({ code }) => code !== "gate-no-weight")
            .map(keyOf)
            .sort(),
        ]
      );
    });
    expect(compiled, `graph ${graphSeed}`).toEqual(stepped);
  }
});

const dice = () => graphOf({ s: { kind: "source" }, p: { kind: "pool" } }, [["s", "p", "1-1000"]]);

test("draws agree past step 10, 100, 1,000 and 10,000", () => {
  expect(kernelRuns(dice(), 10_200)(5).values).toEqual(
    run(dice(), { seed: 5, steps: 10_200 }).values,
  );
});

test("no text from the file enters the source", () => {
  const id = "EVIL*/`'\"); process.exit(); //";
  const graph = graphOf(
    {
      [id]: { kind: "gate", distribution: "probabilistic", label: id },
      p: { kind: "pool", initial: 9 },
      q: { kind: "pool" },
    },
    [
      ["p", id, "d6", id],
      [id, "q", id],
      [id, "p", `=${id}`],
    ],
  );
  const compiled = kernelRuns(graph, 3);
  expect(compiled.kernel.source).not.toMatch(/EVIL|process/);
  expect(compiled(1).values).toEqual(run(graph, { steps: 3 }).values);
});

test("Parameters change without recompiling", () => {
  const graph = graphOf(
    { s: { kind: "source" }, p: { kind: "pool" }, n: { kind: "parameter", value: 2 } },
    [["s", "p", "@n"]],
  );
  const compiled = kernelRuns(graph, 2);
  const { source } = compiled.kernel;
  compiled.kernel.setParameters(withValues(graph, { n: 5 }).parameterValues);
  expect(compiled(1).values.p).toEqual([0, 5, 10]);
  expect(compiled.kernel.source).toBe(source);
});

test("a network with too many cases to list compiles those that the runs meet", () => {
  const tiers = Array.from({ length: 12 }, (_, i) => `tier${i}`);
  const graph = graphOf(
    {
      tickets: { kind: "pool", initial: 99 },
      count: { kind: "pool" },
      hit: { kind: "gate" },
      ...Object.fromEntries(tiers.map((id) => [id, { kind: "gate" }])),
    },
    [
      ["hit", "count"],
      ...tiers.flatMap((id, i) => [
        ["tickets", id],
        [id, "hit"],
        ["count", id, activator(`== ${i}`)],
      ]),
    ],
  );
  const compiled = kernelRuns(graph, 12, { patience: 5 });
  compiled(1);
  expect(compiled.kernel.shared.calls).toBe(12);
  expect(compiled(1).values.count.at(-1)).toBe(12);
  expect(compiled.kernel.shared.calls).toBe(0);
});

test("where generated code is forbidden, the stepper gives the same numbers", () => {
  const options = { runs: 50, steps: 20, series: true };
  const expected = simulate(dice(), options);
  const refuse = vi.fn(() => {
    throw new EvalError("Code generation from strings disallowed");
  });
  vi.stubGlobal("Function", new Proxy(Function, { construct: refuse }));
  onTestFinished(() => vi.unstubAllGlobals());
  expect(simulate(dice(), options)).toEqual(expected);
  expect(refuse).toHaveBeenCalled();
});

test("an overflow names its step, Pool and seed", () => {
  const graph = graphOf({ p: { kind: "pool", initial: 1 } }, [
    ["p", "p", { kind: "state", mode: "label", expr: "+S" }],
  ]);
  const failure = {
    code: "overflow",
    seed: 1119822658,
    message: expect.stringContaining('step 1024, the Pool "p"'),
  };
  expect(() => simulate(graph, { runs: 2, steps: 2000 })).toThrow(expect.objectContaining(failure));
});
