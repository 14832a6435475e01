import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadGraph, run, runSeeds, simulate, simulationJob, simulationTask } from "../index.ts";
import { codeOf, fixture, graphOf, modelOf } from "../testing/graphs.ts";
import { simulateRanges } from "./task.ts";

const economy = loadGraph(JSON.parse(fixture("free-to-play.json")));
const options = { baseSeed: 5, runs: 150, steps: 60, series: true, tracked: ["gold", "gems"] };

/** The definition, on a plain sorted list. */
function plainSummary(samples) {
  const x = samples.toSorted((a, b) => a - b);
  const quantile = (q) => {
    const h = (x.length - 1) * q;
    const k = Math.floor(h);
    return x[k] + (h - k) * (x[Math.min(k + 1, x.length - 1)] - x[k]);
  };
  let [s, c] = [0, 0];
  for (const v of x) {
    const r = s + v;
    c += Math.abs(s) >= Math.abs(v) ? s - r + v : v - r + s;
    s = r;
  }
  return {
    p10: quantile(0.1),
    p50: quantile(0.5),
    p90: quantile(0.9),
    mean: (s + c) / x.length,
    min: x[0],
    max: x.at(-1),
  };
}

test("bands, endings and digest equal those worked from the stepper's runs, bit for bit", () => {
  const result = simulate(economy, options);
  const runs = Array.from({ length: options.runs }, (_, i) =>
    run(economy, { seed: runSeeds(5)(i), steps: 60 }),
  );
  for (const id of options.tracked) {
    for (let step = 0; step <= 60; step++) {
      const band = Object.fromEntries(
        Object.entries(result.series[id]).map(([name, list]) => [name, list[step]]),
      );
      expect(band).toEqual(plainSummary(runs.map(({ values }) => values[id][step])));
    }
  }
  expect(result.endedBy[60]).toBe(runs.filter(({ endedAt }) => endedAt).length);
  expect(result.endedBy[60]).toBeGreaterThan(0);
  const finals = Float64Array.from(
    runs.flatMap(({ values }) => [values.gold[60], values.gems[60]]),
  );
  expect(result.digest).toBe(createHash("sha256").update(finals).digest("hex"));
});

test("the result does not depend on how the runs are cut, or on the order of the parts", () => {
  const whole = simulate(economy, options);
  fc.assert(
    fc.property(fc.uniqueArray(fc.integer({ min: 1, max: 149 })), (inner) => {
      const work = simulationJob(economy, options);
      const doRange = simulationTask(JSON.parse(JSON.stringify(work.job)));
      const cuts = [0, ...inner.sort((a, b) => a - b), 150];
      for (let i = cuts.length - 1; i > 0; i--)
        work.accept(doRange(cuts[i - 1], cuts[i]), cuts[i - 1], cuts[i]);
      expect(work.result()).toEqual(whole);
    }),
    { numRuns: 8 },
  );
});

test("a die's mean, interval and histogram match the closed form", () => {
  const die = graphOf({ s: { kind: "source" }, p: { kind: "pool" } }, [["s", "p", "d6"]]);
  const { summary, margin, histogram } = simulate(die, { runs: 60_000, steps: 1 }).final.p;
  expect(margin).toBeCloseTo(1.96 * Math.sqrt(35 / 12 / 60_000), 3);
  expect(Math.abs(summary.mean - 3.5)).toBeLessThan(2 * margin);
  expect(histogram).toMatchObject({
    start: 1,
    width: 1,
    counts: Array(6).fill(expect.closeTo(10_000, -3)),
  });
});

test.each([
  [{ runs: 0, steps: 1 }, "bad-value"],
  [{ runs: 1, steps: 1.5 }, "bad-value"],
  [{ runs: 1, steps: 1e12 }, "bad-value"],
  [{ runs: 1, steps: 1, baseSeed: 0.5 }, "bad-value"],
  [{ runs: 1e6, steps: 1e7 }, "too-large"],
  [{ runs: 1e8, steps: 1 }, "too-large"],
  [{ runs: 1, steps: 1e6, series: true }, "too-large"],
])("%j is refused before any run", (bad, code) => {
  expect(codeOf(() => simulationJob(economy, bad))).toBe(code);
});

test.each([1, 4, 8])(
  "with %i lanes, counted bands equal the interpreter's, whatever the values",
  (lanes) => {
    const graph = modelOf(`
pools: { near: 0, wide: 0, halves: 0, fixed: 0 }
registers: { below: 100 - near }
rules:
  r:
    do:
      - near += roll(0.3)
      - wide += between(0, 60)
      - halves += if(roll(0.02), 0.5, 1)
      - fixed += 3
      - if roll(0.002): end`);
    const tracked = ["near", "wide", "halves", "fixed", "below"];
    const { job } = simulationJob(graph, { runs: 1, steps: 500, tracked, series: true });
    const [compiled, interpreted] = [lanes, "interpreter"].map((backEnd) => {
      const doRange = simulateRanges(graph, job, { backEnd });
      return [doRange(0, 0), doRange(0, 131), doRange(131, 200)].map(({ series }) => series);
    });
    expect(compiled).toEqual(interpreted);
    expect(compiled[1].counts.reduce((a, b) => a + b)).toBe(131 * 501 * 5);
  },
);
