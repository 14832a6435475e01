import { readSheet } from "@tickwork/documents/sheets";
import { expect, test } from "vitest";
import {
  compareObserved,
  forecast,
  ledger,
  measure,
  milestones,
  mixOf,
  profilesOf,
  readObserved,
  report,
  sensitivity,
  simulate,
  TASKS,
} from "../index.ts";
import { example, modelOf } from "../testing/graphs.ts";

const [rpg, launch] = ["rpg", "launch"].map((name) => example(`${name}.yaml`));
const profiles = profilesOf(launch);
const mix = mixOf(launch, profiles);
const sheet = (text) => readSheet("real.csv", new TextEncoder().encode(text));
const values = (estimates) => estimates.map(({ value }) => value);

/** Within four standard errors, or the digits that the known figure has. */
function expectNear({ value, low, high }, known, rounding = 0) {
  expect(Math.abs(value - known), `${value} for ${known}`).toBeLessThanOrEqual(
    high - low + rounding,
  );
}

test("a report comes from the same runs as the final values, with the spread of each entry", async () => {
  const config = { runs: 2000, steps: 300 };
  const { metrics, simulation } = (await report(rpg, config)).own;
  expect(simulation.digest).toBe(simulate(rpg, config).digest);
  expectNear(metrics[0], 93.644 / 3);
  expect(metrics[0].spread.summary).toMatchObject({ p10: 91 / 3, p50: 94 / 3, p90: 97 / 3 });
  const { counts } = metrics[0].spread.histogram;
  expect(counts.slice(counts.length / 4, -counts.length / 4)).not.toContain(0);
  expect(metrics[1]).toMatchObject({ title: "Days to level 60", value: Infinity, never: 1 });
});

test("an entry that does not always come has the mean of the runs in which it did", async () => {
  const coin = modelOf("{ pools: [p], rules: { flip: { gain: { p: roll(0.5) } } } }");
  const [line] = (await report(coin, { runs: 20_000, steps: 2, metrics: ["first(p > 0)"] })).own
    .metrics;
  expect(line.never).toBeCloseTo(0.25, 1);
  expectNear(line.spread.meanOfRest, 4 / 3);
});

test("everyone has weighted metrics, final values and bands", async () => {
  const metrics = ["mean(revenue)", "chance(pass_xp >= 30000)"];
  const config = { runs: 20_000, steps: 60, mix, profiles, metrics };
  const [everyone, free, dolphin] = (
    await report(launch, { ...config, tracked: ["revenue"], series: true })
  ).populations;
  expectNear(everyone.metrics[0], 0.526942);
  expectNear(everyone.metrics[1], 0.07441367);
  expectNear(free.metrics[1], 0.07402887);
  expectNear(dolphin.metrics[1], 0.08172481);
  expect(everyone.metrics).toMatchObject((await measure(launch, metrics, [{}], config))[0]);
  expect(everyone.final.revenue.low).toBe(everyone.metrics[0].low);
  expect(everyone.series.revenue.mean[1]).toBeCloseTo(0.08, 2);
});

test("milestones time each level, and mark the walls at 19 and 39", async () => {
  const result = await milestones(rpg, { of: "level", runs: 2000, steps: 840 });
  const at = (level) => result.milestones.find(({ value }) => value === level);
  expect([result.walls, result.unit.name]).toEqual([[19, 39], "day"]);
  for (const [level, days] of Object.entries({
    18: 1.053,
    19: 2.228,
    20: 1.245,
    38: 3.522,
    39: 7.386,
    40: 3.863,
  }))
    expectNear(at(Number(level)).stay, days, 0.006);
  expect(values([at(30).p10, at(30).p50, at(30).p90])).toEqual([91 / 3, 94 / 3, 97 / 3]);
});

test("the end of the run is no wall", async () => {
  for (const steps of [20, 100, 150, 260])
    expect((await milestones(rpg, { of: "level", runs: 300, steps })).walls).toEqual(
      [19, 39].slice(0, steps > 200 ? 2 : Number(steps > 60)),
    );
});

test("milestones take any expression and a list of values, and count who never comes", async () => {
  const drip = modelOf("{ pools: [p], rules: { drip: { gain: { p: 3 } } } }");
  const result = await milestones(drip, { of: "2 * p=5,6,20,1000", runs: 50, steps: 10 });
  expect(result.method).toBe("exact");
  expect(result.milestones.map(({ p50, never, stay }) => values([p50, never, stay]))).toEqual([
    [1, 0, 0],
    [1, 0, 3],
    [4, 0, Number.NaN],
    [Infinity, 1, Number.NaN],
  ]);
  await expect(milestones(drip, { of: "mean(p)", runs: 1, steps: 1 })).rejects.toThrow(
    "every step",
  );
});

test("a ledger has the known week 4, and says what piles up", async () => {
  const { accounts } = await ledger(rpg, {
    pools: ["gold", "ore", "energy", "hero[2]"],
    by: "weeks",
    runs: 2000,
    steps: 84,
  });
  const [gold, ore, energy, hero] = accounts;
  expectNear(gold.sources.byPeriod[3], 23_057, 20);
  expectNear(gold.sinks.byPeriod[3], 15_122, 36);
  expectNear(ore.held[3], 462.3, 0.4);
  expect([ore.verdict, energy.verdict, hero.verdict]).toEqual(["piles-up", "balanced", "no-sink"]);
  expect(values(energy.turnedAway.byPeriod)).toEqual([140, 140, 140, 140]);
  expect(hero.held[3].value).toBeCloseTo(
    simulate(rpg, { runs: 2000, steps: 84 }).final["hero[2]"].summary.mean,
    9,
  );
});

test.each(["season", "farm", "hard-pity", "queue", "trader", "loot", "album"])(
  "every account of %s ends at the simulated mean",
  async (name) => {
    const graph = example(`${name}.yaml`);
    const config = { runs: 300, steps: 45 };
    const { final } = simulate(graph, config);
    const pools = Object.keys(final).slice(0, 12);
    for (const { id, held } of (await ledger(graph, { ...config, pools, by: "7" })).accounts)
      expect(held.at(-1).value, id).toBeCloseTo(final[id].summary.mean, 6);
  },
);

test("a forecast has the known players and revenue", async () => {
  const result = await forecast(launch, { runs: 40_000, steps: 60, mix });
  const point = (read, step) => {
    const [value, low, high] = [result, result.low, result.high].map(
      (curves) => read(curves)[step],
    );
    return { value, low, high };
  };
  for (const [day, players] of [
    [0, 0],
    [1, 1000],
    [7, 2455.968],
    [30, 4761.022],
    [60, 1825.753],
  ]) {
    expectNear(
      point(({ active }) => active, day),
      players,
    );
    expectNear(
      point(({ gained }) => gained.revenue, day),
      0.08 * players,
    );
  }
  expectNear(result.total.gained.revenue, 13_817.028);
  expectNear(
    point(({ retention }) => retention, 5),
    0.2,
  );
  expectNear(
    point(({ ltv }) => ltv.revenue, 60),
    0.526942,
  );
});

test("a forecast without luck is exact, and the step that ends a run is not an active one", async () => {
  const text = (installs) =>
    `{ pools: { p: 5 }, tables: { ads: [10, 0, 1, 1] }, population: { installs: "${installs}" },
       rules: { buy: { pay: { p: 1 }, gain: { p: 3 } }, quit: { if: step() == 3, do: end } } }`;
  expect(await forecast(modelOf(text("ads[step()]")), { runs: 9, steps: 4 })).toMatchObject({
    method: "exact",
    active: [0, 10, 10, 1, 2],
    gained: { p: [0, 30, 30, 33, 6] },
    spent: { p: [0, 10, 10, 11, 2] },
    ltv: { p: [0, 3, 6, 9, 9] },
  });
  for (const [installs, message] of [
    ["2 - step()", "negative"],
    ["p", "cannot read"],
    ["ads[step() + 1]", "5"],
  ])
    await expect(forecast(modelOf(text(installs)), { runs: 1, steps: 4 })).rejects.toThrow(message);
});

test("no answer depends on how its work was cut", async () => {
  const runRanges = async ({ task, job, count, accept }) => {
    const doRange = TASKS[task](structuredClone(job));
    for (let from = 0; from < count; from += 7) {
      const to = Math.min(count, from + 7);
      accept(doRange(from, to), from, to);
    }
  };
  const options = { runs: 333, steps: 20, mix, of: "pass_xp" };
  for (const ask of [milestones, ledger, forecast])
    expect(await ask(launch, { ...options, runRanges })).toEqual(await ask(launch, options));
});

test("sensitivity ranks Parameters and columns by their known effects", async () => {
  const shop = modelOf(`{ parameters: { small: 1, big: 50, off: 0, period: 4, sure: 1 }, pools: [p],
    tables: { items: { a: { price: 3 }, b: { price: 7 } } },
    rules: { earn: { if: roll(sure), gain: { p: "small + big + 1000 * off + sum(i.price for i in items) + between(1, 6)" } },
             bonus: { every: period, gain: { p: 3 } } } }`);
  const ask = async (more) =>
    (await sensitivity(shop, { metric: "p", runs: 4000, steps: 4, ...more })).parameters;
  const ranked = await ask();
  expect(ranked.map(({ id }) => id)).toEqual([
    "big",
    "sure",
    "items.price",
    "period",
    "small",
    "off",
  ]);
  expect([0, 2, 3, 4].map((i) => ranked[i].effect)).toEqual(
    [40, 8, 3, 0.8].map((each) => expect.closeTo(each, 9)),
  );
  expect(ranked[1]).toMatchObject({
    up: undefined,
    note: expect.stringContaining("chance from 0 to 1"),
  });
  expect((await ask({ vary: ["off=0..1"] }))[0]).toMatchObject({
    id: "off",
    effect: expect.closeTo(4000, 6),
  });
});

test("in a mix, sensitivity moves each profile's own value", async () => {
  const { base, parameters } = await sensitivity(launch, {
    metric: "revenue",
    runs: 3000,
    steps: 30,
    mix,
  });
  expect(parameters.find(({ id }) => id === "basket").up.change.value).toBeCloseTo(
    base.value / 10,
    9,
  );
});

test("real figures are compared by age and by the calendar, and the first gap is named", async () => {
  const observed = readObserved(
    launch,
    sheet(
      "Launch;;;\n\nDay;Retention;active;mean(pass_xp if active)\n1;100%;1000;1056\n2;40%;1400;\n5;15%;2114;5282\n",
    ),
  );
  const { columns } = await compareObserved(launch, { observed, runs: 20_000, steps: 1, mix });
  expect(columns.map(({ partsAt }) => partsAt)).toEqual([5, undefined, undefined]);
  expectNear(columns[2].points[1].model, 5000 * 1.01 * Math.exp(0.045));
});

test("a sheet that could be misread is refused", async () => {
  for (const [text, message] of [
    ["date,retention\n1,1", "unit of time"],
    ["day,retention\n2,40", "no share"],
    ["day,revenu\n2,4", "revenue"],
    ["day,revenue\n2,4\n2,5", "twice"],
    ["day,revenue\n2.5,4", "whole number"],
    ["day,p50(revenue)\n2,4", "mean or chance"],
  ])
    expect(() => readObserved(launch, sheet(text))).toThrow(message);
  const compare = (heading) =>
    compareObserved(launch, {
      observed: readObserved(launch, sheet(`${heading},retention\n1,40%\n4,20%`)),
      runs: 5000,
      steps: 1,
    });
  await expect(compare("day")).rejects.toThrow("days since install");
  expect((await compare("Days since install")).columns[0].partsAt).toBeUndefined();
});

test("a prize that was never drawn is not taken for none, in a ledger or a forecast", async () => {
  const graph = modelOf(`
pools: { gold: 0, paid: 0, wages: 0 }
rules:
  wage: { gain: { gold: 5, wages: 5 } }
  jackpot: { if: roll(0.00001), gain: { gold: 1000000, paid: 1000000 } }`);
  const options = { runs: 100, steps: 10 };
  const [gold, paid, wages] = (await ledger(graph, options)).accounts;
  const trueMean = 10 * 0.00001 * 1_000_000;
  expect(paid.finding).toBe("Nothing was seen to enter or leave paid in 100 runs.");
  expect(gold.lines.map(({ id, side, total }) => [id, side, total.value])).toEqual([
    ["wage", "source", 50],
    ["jackpot", "source", 0],
  ]);
  expect(gold.lines[1].total.high).toBeGreaterThan(trueMean);
  expect(gold.held.at(-1).high).toBeGreaterThan(50 + trueMean);
  expect(wages.sources.total).toMatchObject({ low: 50, high: 50 });
  const { high, total } = await forecast(graph, options);
  expect([high.ltv.paid[10] > trueMean, high.ltv.wages[10], total.spent.paid.high]).toEqual([
    true,
    50,
    0,
  ]);
});

test("real figures may have their time in any column, and notes beside them", () => {
  const read = (csv) =>
    readObserved(example("launch.yaml"), readSheet("a.csv", new TextEncoder().encode(csv)));
  expect(read("Remarks,retention,Day\npatch,33%,2\n")).toEqual(read("Day,retention\n2,33%\n"));
});
