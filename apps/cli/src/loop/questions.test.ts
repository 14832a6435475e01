import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, tickwork, tickworkJson } from "../testing/cli.ts";

const [RPG, LAUNCH, MARKET] = ["rpg", "launch", "market"].map(
  (name) => `fixtures/loop/${name}.yaml`,
);

test("sim leads with the report, in the model's own units, and a mix's metrics are for everyone", async () => {
  const { stdout } = await tickwork(["loop", "sim", RPG, "--runs", "500"]);
  expect(stdout).toMatch(
    /^500 runs of 840 sessions \(40 weeks\).*\n\nreport.*p90.*\nDays to level 30 +31\.\d+ ±/,
  );
  const { metrics, profiles } = await tickworkJson([
    "loop",
    "sim",
    LAUNCH,
    "--runs",
    "20000",
    "--metric",
    "mean(revenue)",
  ]);
  expect(metrics).toMatchObject([{ metric: "mean(revenue)", value: expect.closeTo(0.527, 1) }]);
  expect(profiles.everyone.final.revenue.summary.mean).toBe(metrics[0].value);
});

test("milestones and a ledger come as text, CSV and JSON", async () => {
  const sim = ["loop", "sim", RPG, "--runs", "300"];
  expect((await tickwork([...sim, "--milestones", "level"])).stdout).toContain("Walls at 19, 39.");
  const csv = (await tickwork([...sim, "--ledger", "energy", "--by", "week", "--csv"])).stdout;
  expect(csv).toContain("energy,4,64,84,turned away,rest,rest,140,");
  expect(
    await tickworkJson([
      ...sim,
      "--milestones",
      "level",
      "--ledger",
      "gold,ore",
      "--metric",
      "level",
    ]),
  ).toMatchObject({
    milestones: { walls: [19, 39] },
    ledger: { accounts: [{ id: "gold" }, { id: "ore", verdict: "piles-up" }] },
    metrics: [{ value: 60 }],
  });
});

test("forecast, sensitivity and arbitrage have their fixed shapes", async () => {
  const { active, gained } = await tickworkJson(["loop", "forecast", LAUNCH, "--runs", "2000"]);
  expect([active.length, active[0], active[1], gained.revenue.length]).toEqual([61, 0, 1000, 61]);
  const { parameters } = await tickworkJson([
    "loop",
    "sensitivity",
    LAUNCH,
    "--metric",
    "pass_xp",
    "--runs",
    "2000",
  ]);
  expect(parameters.map(({ id }) => id).slice(0, 2)).toEqual(["boost", "day_one"]);
  const { code, stdout } = await tickwork(["loop", "arbitrage", MARKET, "--json"]);
  expect([code, JSON.parse(stdout).loops]).toMatchObject([
    1,
    [{ recipes: { buy_ore: 3 }, gain: { gold: 4 } }],
  ]);
  expect((await tickwork(["loop", "test", MARKET, "--expect", "no arbitrage"])).code).toBe(1);
});

test("solve --write changes only the answer, and only if there is one", async () => {
  const model = (daily) =>
    `# Ours\nparameters:\n  daily: ${daily} # gems\npools: [gems]\ntables: { t: t.csv }\nrules:\n  login: { gain: { gems: daily } }\n`;
  const sheet = (v) => `\uFEFFPrices;;\r\n\r\nk;note;v\r\n2;"a;\nb";7,5\r\n1;"é;";${v}\r\n`;
  const cwd = scratch({ "m.yaml": model(1), "t.csv": sheet("2,5") });
  const attempt = async (vary, target) => [
    (
      await tickwork(["loop", "solve", "m.yaml", "--vary", vary, "--target", target, "--write"], {
        cwd,
      })
    ).code,
    readFileSync(join(cwd, "m.yaml"), "utf8"),
  ];
  expect(await attempt("daily=1..9", "gems = 5000")).toEqual([1, model(1)]);
  expect(await attempt("t[1].v=1..9", "t[1].v = 1.125")).toEqual([0, model(1)]);
  expect(readFileSync(join(cwd, "t.csv"), "utf8")).toBe(sheet("1,1250"));
  expect(await attempt("daily=1..9", "gems = 450")).toEqual([0, model(4.5)]);
});
