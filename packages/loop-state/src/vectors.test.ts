import { fnv32, keyedDraw } from "@tickwork/determinism";
import { describe, expect, test } from "vitest";
import {
  fullResult,
  initialState,
  loadGraph,
  readRegisters,
  run,
  runSeeds,
  simulate,
} from "./index.ts";
import { sumOf } from "./monte-carlo/summary.ts";
import { tallyOf } from "./monte-carlo/tally.ts";
import { codeOf, compiledRuns, history, vectors } from "./testing/graphs.ts";

/** The value with each number replaced by a matcher of the vectors' tolerance, 1e-9 or finer. */
function near(value) {
  if (typeof value === "number") return expect.closeTo(value, 9);
  if (Array.isArray(value)) return value.map(near);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, near(each)]));
}

test.each(vectors.rng)("the draw of $key", ({ key, hash, out }) => {
  expect([fnv32(key), keyedDraw(key)]).toEqual([Number(hash), out]);
});

test.each(vectors.runSeeds)("the run seeds of $baseSeed", ({ baseSeed, seeds }) => {
  expect(seeds.map((_, i) => runSeeds(baseSeed)(i))).toEqual(seeds);
});

/** In our own schema, these flows now stop the run instead of counting as 0 or 1. */
const STOPS = { "flow-reads-state": 3, "negative-parameter-extension": 1 };

test.each(Object.entries(STOPS))("%s agrees until step %d, where it stops", (name, step) => {
  const { graph: json, seed, pools } = vectors.runs.find((each) => each.name === name);
  const graph = loadGraph(json);
  const before = Object.entries(pools).map(([id, values]) => [id, values.slice(0, step)]);
  expect(run(graph, { seed, steps: step - 1 }).values).toEqual(Object.fromEntries(before));
  const failure = expect.objectContaining({ code: "flow-value", step });
  expect(() => run(graph, { seed, steps: step })).toThrow(failure);
  expect(() => simulate(graph, { runs: 2, steps: step })).toThrow(failure);
});

describe.each(vectors.runs.filter(({ name }) => !(name in STOPS)))(
  "$name",
  ({ graph: json, seed, steps, pools, reports = {} }) => {
    const graph = loadGraph({ ...json, luck: "loop-studio" });
    const { endedAt = null, registers, triggerQueue, diagnostics, ...rest } = reports;

    test("values, interpreted and compiled", () => {
      const stepped = run(graph, { seed, steps });
      expect(stepped).toMatchObject({ values: near(pools), endedAt });
      expect(compiledRuns(graph, steps, [seed])[0]).toEqual({ values: stepped.values, endedAt });
    });

    test("reports", () => {
      const taken = history(graph, steps, seed);
      const each = (read) => taken.map(read);
      for (const [key, expected] of Object.entries(rest)) {
        expect(each(({ report }) => report[key])).toEqual(near(expected));
      }
      const found = each(({ report }) => report.diagnostics.map(({ code, id }) => ({ code, id })));
      expect(found).toEqual(diagnostics ?? each(() => []));
      if (triggerQueue) expect(each(({ state }) => state.triggerQueue)).toEqual(triggerQueue);
      if (registers) {
        const states = [initialState(graph), ...each(({ state }) => state)];
        expect(states.map((state) => readRegisters(graph, state))).toMatchObject(near(registers));
      }
    });
  },
);

test.each(vectors.monteCarlo)(
  "Monte Carlo: $name",
  ({ graph: json, config, result, traces = {} }) => {
    const graph = loadGraph(json);
    const full = fullResult(simulate(graph, { ...config, series: true }));
    expect(full).toMatchObject(near(result));
    if (result.spec) expect(Object.keys(full)).toEqual(Object.keys(result));
    for (const [id, runs] of Object.entries(traces)) {
      expect(
        full.runSeeds.map((seed) => run(graph, { seed, steps: config.steps }).values[id]),
      ).toEqual(runs);
    }
  },
);

test.each(vectors.sums)("the compensated sum of $values", ({ values, sum }) => {
  expect(sumOf(tallyOf(Float64Array.from(values)))).toBe(sum);
});

test.each(vectors.refusals)("refuses with $code", ({ graph, code }) => {
  expect(codeOf(() => loadGraph(graph))).toBe(code);
});
