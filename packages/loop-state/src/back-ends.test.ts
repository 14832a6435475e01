import { expect, test } from "vitest";
import { loadGraph, run } from "./index.ts";
import { codeOf, compiledRuns, tracingSampler } from "./testing/graphs.ts";
import { BeyondTheOracle } from "./testing/oracle/evaluate.ts";
import { oracleRun } from "./testing/oracle/run.ts";
import { randomGraphFile } from "./testing/random-graph.ts";

const GRAPHS = Number(process.env.GRAPHS ?? 300);
const FIRST = Number(process.env.FIRST_GRAPH ?? 0);
const STEPS = 12;
const SEEDS = [1, 4294967295, 2 ** 53 - 1, 7, 8, 9, 10, 11, 12];

/** The result, or "stops" for a run that has none. */
function outcome(action) {
  let result;
  const code = codeOf(() => {
    result = action();
  });
  return code ? "stops" : JSON.parse(JSON.stringify(result));
}

const byPool = (graph, { values, endedAt }) => [graph.pools.map(({ id }) => values[id]), endedAt];

function generated(number) {
  const file = randomGraphFile(number, { size: 2 + (number % 9), faults: number % 4 === 0 });
  const graph = loadGraph({ ...file, luck: number % 3 === 0 ? "loop-studio" : "tickwork" });
  // With few cases allowed, the schedule is worked out in each step, as it is for large networks.
  return { ...graph, casesMax: [undefined, undefined, 1, 4, undefined][number % 5] };
}

test("the interpreter equals the oracle bit for bit on generated graphs, reports included", () => {
  let finished = 0;
  for (let number = FIRST; number < FIRST + GRAPHS; number++) {
    const graph = generated(number);
    for (const seed of SEEDS.slice(0, 3)) {
      const whole = (result) => [byPool(graph, result), result.reports];
      let expected;
      try {
        expected = outcome(() => whole(oracleRun(graph, seed, STEPS)));
      } catch (error) {
        if (error instanceof BeyondTheOracle) continue;
        throw error;
      }
      const found = outcome(() => whole(run(graph, { seed, steps: STEPS, reports: true })));
      expect(found, `graph ${number}, seed ${seed}`).toEqual(expected);
      if (expected !== "stops") finished++;
    }
  }
  expect(finished).toBeGreaterThan(2 * GRAPHS);
});

test("compiled code equals the interpreter bit for bit, with any number of lanes", () => {
  let inLanes = 0;
  for (let number = FIRST; number < FIRST + GRAPHS; number++) {
    const graph = generated(number);
    const runs = SEEDS.map((seed) => outcome(() => run(graph, { seed, steps: STEPS })));
    const seeds = SEEDS.filter((_, i) => runs[i] !== "stops");
    const finished = runs.filter((each) => each !== "stops");
    const warnings = [
      ...new Set(finished.flatMap((each) => each.diagnostics.map(({ code, id }) => code + id))),
    ];
    for (const lanes of [1, number % 2 ? 4 : 8]) {
      const sampler = tracingSampler(graph, STEPS, lanes);
      const place = `graph ${number}, ${lanes} lanes`;
      const compiled = compiledRuns(graph, STEPS, seeds, sampler).map((each) =>
        byPool(graph, each),
      );
      expect(compiled, place).toEqual(finished.map((each) => byPool(graph, each)));
      expect(
        sampler
          .takeDiagnostics()
          .map(({ code, id }) => code + id)
          .sort(),
        place,
      ).toEqual(warnings.sort());
      expect(sampler.interpretedRuns, place).toBe(0);
      if (seeds.length < SEEDS.length)
        expect(
          outcome(() => compiledRuns(graph, STEPS, SEEDS, sampler)),
          place,
        ).toBe("stops");
      if (sampler.kernel.lanes > 1) inLanes++;
    }
  }
  expect(inLanes).toBeGreaterThan(GRAPHS / 3);
});
