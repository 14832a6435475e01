import { counterDraw, keyedDraw, runKey, siteKey } from "@tickwork/determinism";
import { expect, test } from "vitest";
import { run, simulate, withValues } from "./index.ts";
import {
  codeOf,
  compiledRuns,
  example,
  fixture,
  graphOf,
  history,
  modelOf,
} from "./testing/graphs.ts";

function plainSeason(seed) {
  const now = { gems: 0, pulls: 0, pity: 0, legends: 0, energy: 60, ore: 0, swords: 0 };
  const forging = [];
  return Array.from({ length: 180 }, (_, i) => {
    const day = i + 1;
    const { energy, ore } = now;
    now.gems += day % 7 === 0 ? 550 : 150;
    now.energy = Math.min(120, energy + 50) - (energy >= 40 ? 40 : 0);
    now.ore += (energy >= 40 ? 2 : 0) - (ore >= 5 ? 5 : 0);
    forging[day] = ore >= 5;
    if (forging[day - 3]) now.swords++;
    for (; day % 21 === 1 && now.gems >= 160; now.pulls++) {
      const hit =
        counterDraw(runKey(seed), siteKey("#|roll|gate-route"), now.pulls) <
        0.006 + 0.06 * Math.max(0, now.pity - 72);
      now.gems -= 160;
      now.legends += Number(hit);
      now.pity = hit ? 0 : now.pity + 1;
    }
    return { ...now };
  });
}

test.each([1, 2, 3])("the season equals a plain loop on every day, for seed %d", (seed) => {
  const season = example("season.yaml");
  const { values } = run(season, { seed, steps: 180 });
  const days = plainSeason(seed);
  for (const id of Object.keys(days[0]))
    expect(values[id].slice(1), id).toEqual(days.map((day) => day[id]));
  expect(values.pulls[180]).toBe(218);
  expect(compiledRuns(season, 180, [seed])[0].values).toEqual(values);
});

test("with drawBy, the nth pull has the same luck on whichever day it falls", () => {
  const season = example("season.yaml");
  const early = run(withValues(season, { gems: 218 * 160, daily_gems: 0 }), { steps: 1 }).values;
  const late = run(season, { steps: 180 }).values;
  expect([early.pulls[1], early.pity[1], early.legends[1]]).toEqual([
    218,
    late.pity[180],
    late.legends[180],
  ]);
});

test("fifty boxes in one step give a legendary 39.4994% of the time", () => {
  const { values } = simulate(example("loot.yaml"), {
    runs: 100_000,
    steps: 1,
    tracked: ["legendaries"],
  });
  // Four standard deviations.
  expect(Math.abs(values.filter((count) => count > 0).length / 100_000 - 0.394994)).toBeLessThan(
    0.0062,
  );
});

test("under Loop Studio's luck a round's draw is keyed t.r, and the step's report sums its rounds", () => {
  const [{ report, state }] = history(modelOf(`${fixture("loot.yaml")}luck: loop-studio`), 1, 9);
  const draws = Array.from(
    { length: 50 },
    (_, r) => keyedDraw(`9|1.${r + 1}|open|gate-route|0`) / 2 ** 32,
  );
  expect(state.values.legendaries).toBe(draws.filter((u) => u >= 0.99).length);
  expect(report.events[0]).toMatchObject({ from: "boxes", amount: 50 });
});

test("the idle game's tenth generator arrives at step 66", () => {
  expect(run(example("idle.yaml"), { steps: 100 }).values.owned.indexOf(10)).toBe(66);
});

test("the farm's first seed pays 25 or nothing in the same step, for a mean of 20", () => {
  const { values, final } = simulate(example("farm.yaml"), { runs: 10_000, steps: 1 });
  expect(new Set(values)).toEqual(new Set([0, 25]));
  expect(Math.abs(final.coins.summary.mean - 20)).toBeLessThan(0.4);
});

test("the queue loses no counter, and serves no more than they allow", () => {
  for (const { state } of history(example("queue.yaml"), 40)) {
    const busy = (state.inTransit ?? []).filter(({ edgeId }) => edgeId === "serve->free_counters");
    expect(state.values.free_counters + busy.reduce((sum, { amount }) => sum + amount, 0)).toBe(3);
    expect(state.values.served).toBeLessThanOrEqual(1.5 * state.step);
  }
});

test("the trader deals at the day's price", () => {
  const days = history(example("trader.yaml"), 30);
  for (const {
    before: { values: was },
    state: { values: is },
  } of days) {
    const bought =
      is.price <= 5
        ? Math.min(30 - was.grain, Math.floor(was.gold / is.price))
        : is.price >= 9
          ? -was.grain
          : 0;
    expect([is.grain, is.gold]).toEqual([was.grain + bought, was.gold - bought * is.price]);
  }
  expect(days.at(-1).state.values.gold).not.toBe(20);
});

test("100,000 rounds are allowed, and one more fails by name on both executors", () => {
  const drain = (stock) =>
    modelOf(
      `{ pools: { p: ${stock} }, drains: { sip: { activation: repeat } }, flows: { p -> sip: 1 } }`,
    );
  expect(simulate(drain(100_000), { runs: 1, steps: 1 }).final.p.summary.max).toBe(0);
  const failure = { code: "repeat-limit", message: expect.stringContaining('"sip"') };
  expect(() => simulate(drain(100_001), { runs: 1, steps: 1 })).toThrow(
    expect.objectContaining(failure),
  );
});

const [pool, gate] = [{ kind: "pool" }, { kind: "gate" }];

test.each([
  ["mixed-repeat", { a: { ...gate, activation: "repeat" }, b: gate }, [["a", "b"]]],
  ["bad-field", { a: gate, p: { ...pool, capacity: 5 } }, [["a", "p", { transit: 2 }]]],
  ["bad-field", { a: gate, p: pool }, [["a", "p", { transit: 0 }]]],
  ["bad-field", { a: { ...gate, distribution: "probabilistic", drawBy: "a" } }, []],
  ["bad-field", { a: { ...gate, if: 1 } }, []],
])("%s: %j", (code, nodes, edges) => expect(codeOf(() => graphOf(nodes, edges))).toBe(code));

test("under Loop Studio's schemas the new fields change no number", () => {
  const graph = graphOf(
    { s: { kind: "source", if: "0" }, p: pool },
    [["s", "p", { transit: 5 }]],
    "loop-studio/graph/2",
  );
  expect(run(graph, { steps: 1 }).values.p).toEqual([0, 1]);
});
