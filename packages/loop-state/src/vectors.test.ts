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
import { codeOf, history, kernelRuns, vectors } from "./testing/graphs.ts";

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

describe.each(vectors.runs)("$name", ({ graph: json, seed, steps, pools, reports = {} }) => {
  const graph = loadGraph(json);
  const { endedAt = null, registers, triggerQueue, diagnostics, ...rest } = reports;

  test("values, on the stepper and on the kernel", () => {
    const stepped = run(graph, { seed, steps });
    expect(stepped).toMatchObject({ values: near(pools), endedAt });
    expect(kernelRuns(graph, steps)(seed)).toEqual({ values: stepped.values, endedAt });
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
});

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
