import { expect, test } from "vitest";
import {
  enter,
  expectShown,
  figuresOf,
  openPage,
  rowsOf,
  settled,
  tickworkJson,
} from "../testing/browser.ts";

const BANNER = "fixtures/gacha/character.yaml";

async function expectOdds(page, odds) {
  for (const of of ["pulls", "cost"]) {
    const figures = await figuresOf(page.getByRole("region", { name: `Chance by ${of}` }));
    for (const key of ["mean", "p50", "p90", "p99"]) expectShown(figures[key], odds[of][key]);
    expectShown(figures["worst case"], odds[of].worst);
  }
}

test("odds follow the copies, the starting pity and the guarantee, as in the CLI", async () => {
  const { page, result } = await openPage(["gacha", "odds", BANNER, "--pity", "10"]);
  await expectOdds(page, result);
  expectShown((await rowsOf(page, "Long-run rates"))[0][1], result.rates.five);
  await enter(page, "Copies", 3);
  await enter(page, "Starting pity", 60);
  await page.getByLabel("sure to be featured").press("Space");
  await settled(page);
  const start = ["gacha", "odds", BANNER, "--pity", "60", "--guarantee"];
  await expectOdds(page, await tickworkJson([...start, "--copies", "3"]));
  await enter(page, "Pulls", 180);
  const [, mean] = /: ([\d.]+) copies on average/.exec(await page.locator("main").textContent());
  expectShown(mean, (await tickworkJson([...start, "--pulls", "180"])).copies.mean);
  await enter(page, "Starting pity", 500);
  expect(await page.getByRole("alert").first().textContent()).toContain("500");
});

test("a plan follows its wallet", async () => {
  const plan = ["gacha", "plan", "fixtures/gacha/plan.yaml"];
  const { page, result } = await openPage(plan);
  expectShown((await figuresOf(page))["every goal is met"], result.all);
  await enter(page, "Wallet", 24_000);
  await enter(page, "Spend", "all");
  const { goals } = await tickworkJson([...plan, "--wallet", "24000", "--spend", "all"]);
  const rows = await rowsOf(page, "Goals");
  for (const [i, { chance }] of goals.entries()) expectShown(rows[i][2], chance);
});

test("an audit shows each rule's verdict, and rates by pity count", async () => {
  const { page, result } = await openPage(["gacha", "audit", BANNER, "fixtures/gacha/pulls.csv"]);
  const rows = await rowsOf(page, "Rules");
  expect(rows.map((row) => [row[1], Number(row[2]), row[6].slice(2)])).toEqual(
    result.rules.map(({ rule, trials, outcome }) => [rule, trials, outcome]),
  );
  expect(await page.getByRole("img", { name: /^Observed and expected/ }).count()).toBe(2);
});
