import { expect, test } from "vitest";
import { exact, loadModel, run, simulate } from "../index.ts";
import { codeOf, compiledRuns, history, tracingSampler } from "../testing/graphs.ts";
import { randomRules } from "../testing/random-rules.ts";

const MODELS = Number(process.env.GRAPHS ?? 100);
const FIRST = Number(process.env.FIRST_GRAPH ?? 0);
const STEPS = 6;

test("on generated rules, compiled code and saved states equal the interpreter bit for bit", () => {
  let finished = 0;
  for (let number = FIRST; number < FIRST + MODELS; number++) {
    const graph = loadModel(randomRules(number));
    const samplers = [1, 4].map((lanes) => tracingSampler(graph, STEPS, lanes));
    for (const seed of [1, 2, 3]) {
      const place = `model ${number}, seed ${seed}`;
      let expected;
      const code = codeOf(() => {
        const { values, endedAt } = run(graph, { seed, steps: STEPS });
        expected = { values, endedAt };
      });
      for (const sampler of samplers) {
        const interpreted = sampler.interpretedRuns;
        if (code)
          expect(
            codeOf(() => compiledRuns(graph, STEPS, [seed], sampler)),
            place,
          ).toBe(code);
        else expect(compiledRuns(graph, STEPS, [seed], sampler), place).toEqual([expected]);
        expect(sampler.interpretedRuns - interpreted, place).toBe(code ? 1 : 0);
      }
      if (code) continue;
      finished++;
      // A step from a saved state keeps no Register, so this also checks what the others keep.
      const last = Object.fromEntries(
        Object.entries(expected.values).map(([id, values]) => [id, values[STEPS]]),
      );
      expect(history(graph, STEPS, seed).at(-1).state.values, place).toEqual(last);
    }
  }
  expect(finished).toBeGreaterThan(2 * MODELS);
});

test("on generated rules, the exact solver agrees with sampling", () => {
  const RUNS = 4000;
  let uncertain = 0;
  for (let number = FIRST; number < FIRST + (2 * MODELS) / 3; number++) {
    const graph = loadModel(randomRules(1000 + number, { listable: true }));
    const tracked = [["a", "own[gem]", "capped", "hero[1]"][number % 4]];
    let distribution;
    const refusal = codeOf(() => {
      ({ distribution } = exact(graph, { steps: 2, tracked, budget: 3000 }).final[tracked[0]]);
    });
    if (refusal) {
      expect(["over-budget", "division-by-zero"], `model ${number}`).toContain(refusal);
      continue;
    }
    if (distribution.length > 1) uncertain++;
    const samples = simulate(graph, { runs: RUNS, steps: 2, tracked }).values.sort();
    let [cumulative, seen, gap] = [0, 0, 0];
    for (const [value, chance] of distribution) {
      cumulative += chance;
      while (samples[seen] <= value) seen++;
      gap = Math.max(gap, Math.abs(seen / RUNS - cumulative));
    }
    expect([cumulative, seen], `model ${number}`).toEqual([expect.closeTo(1, 10), RUNS]);
    // By the Dvoretzky-Kiefer-Wolfowitz bound, a larger gap has a chance under 1 in 100,000.
    expect(gap, `model ${number}`).toBeLessThan(0.04);
  }
  expect(uncertain).toBeGreaterThan(MODELS / 6);
});
