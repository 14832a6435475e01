// Each 95% interval, over many seeds, against a value known in closed form.
import { readSheet } from "@tickwork/documents/sheets";
import { expect, test } from "vitest";
import {
  compareObserved,
  forecast,
  ledger,
  milestones,
  mixOf,
  profilesOf,
  readObserved,
  report,
  sensitivity,
  solve,
} from "../index.ts";
import { example, modelOf } from "../testing/graphs.ts";

const SEEDS = 400;
/** Three standard errors under 95%. */
const LEAST = 0.917;

const launch = example("launch.yaml");
const mix = mixOf(launch, profilesOf(launch));
const climb = modelOf(`{ parameters: { luck: 0.25 }, pools: [level, prize],
  rules: { try: { gain: { level: roll(luck), prize: 100 * roll(0.001) } } } }`);
const sheet = (text) => readSheet("real.csv", new TextEncoder().encode(text));

/** `ask` gives pairs of an interval and its true value. */
async function expectCoverage(name, ask) {
  const hits = [];
  for (let baseSeed = 1; baseSeed <= SEEDS; baseSeed++)
    for (const [i, [{ low, high }, known]] of (await ask(baseSeed)).entries())
      hits[i] = (hits[i] ?? 0) + Number(low <= known && known <= high);
  const shares = hits.map((count) => count / SEEDS);
  for (const share of shares) expect(share, `${name}: ${shares}`).toBeGreaterThanOrEqual(LEAST);
}

test("forecasts of a mix", () =>
  expectCoverage("forecast", async (baseSeed) => {
    const result = await forecast(launch, { baseSeed, runs: 1000, steps: 60, mix });
    const ends = (read) => ({ low: read(result.low), high: read(result.high) });
    return [
      [ends(({ active }) => active[30]), 4761.022],
      [ends(({ gained }) => gained.revenue[60]), 146.0603],
      [ends(({ retention }) => retention[26]), 0.08],
      [ends(({ ltv }) => ltv.revenue[60]), 0.526942],
      [result.total.gained.revenue, 13_817.028],
    ];
  }));

test("ledgers, with a prize that comes five times in a period", () =>
  expectCoverage("ledger", async (baseSeed) => {
    const [level, prize] = (await ledger(climb, { baseSeed, runs: 500, steps: 20, by: "10" }))
      .accounts;
    return [
      [level.sources.byPeriod[1], 2.5],
      [level.held[1], 5],
      [prize.sources.byPeriod[0], 1],
    ];
  }));

test("milestones", () =>
  expectCoverage("milestones", async (baseSeed) => {
    const ask = async (steps) =>
      (await milestones(climb, { baseSeed, runs: 300, steps, of: "level=1,2" })).milestones;
    const [[long], [short]] = [await ask(150), await ask(5)];
    return [
      [long.stay, 4],
      [long.p90, 9],
      [short.never, 0.75 ** 5],
    ];
  }));

test("everyone's final values, and real figures among the active", () =>
  expectCoverage("everyone", async (baseSeed) => {
    const options = { baseSeed, runs: 500, steps: 60, mix };
    const observed = readObserved(launch, sheet("day,mean(revenue if active)\n26,2"));
    return [
      [(await report(launch, options)).populations[0].final.revenue, 0.526942],
      [
        (await compareObserved(launch, { ...options, observed })).columns[0].points[0].model,
        26 * 0.08,
      ],
    ];
  }));

test("paired changes", () =>
  expectCoverage("sensitivity", async (baseSeed) => {
    const { parameters } = await sensitivity(climb, {
      baseSeed,
      runs: 300,
      steps: 20,
      metric: "level",
    });
    return [[parameters[0].up.change, 0.5]];
  }));

test("solved and fitted values", () =>
  expectCoverage("solve", async (baseSeed) => {
    const options = { baseSeed, runs: 300, steps: 20, vary: "luck=0.1..0.9" };
    const [low, high] = (await solve(climb, { ...options, target: "level = 8" })).plausible;
    const observed = readObserved(climb, sheet("step,level\n5,2\n20,8"));
    const { values, margins } = await solve(climb, { ...options, observed });
    return [
      [{ low, high }, 0.4],
      [{ low: values.luck - margins.luck, high: values.luck + margins.luck }, 0.4],
    ];
  }));
