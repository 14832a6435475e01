import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  enter,
  expectShown,
  figuresOf,
  openPage,
  ROOT,
  rowsOf,
  scratch,
  settled,
  tickwork,
  tickworkJson,
} from "../testing/browser.ts";

const at = (name) => join(ROOT, "fixtures/gacha", name);
const BANNER = at("character.yaml");
const PHONE = { viewport: { width: 375, height: 700 } };

const squeezed = (text) =>
  text
    .replace(/[✓✗△]|[█-▏]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** That the command prints each row of these tables, and the page shows each of its sentences and warnings. */
async function expectAsPrinted(page, args, tables) {
  const { stdout, stderr } = await tickwork(args);
  const lines = stdout.split("\n");
  for (const name of tables) {
    const rows = await rowsOf(page, name);
    expect(rows.length).toBeGreaterThan(0);
    for (const row of rows) expect(lines.map(squeezed)).toContain(squeezed(row.join(" ")));
  }
  const text = squeezed(await page.locator("main").innerText());
  const isShownOtherwise = /: copies.* Exact\.$|every goal is met|^The rows stop|^--csv| {2}/;
  for (const line of lines.filter((each) => each.endsWith(".") && !isShownOtherwise.test(each)))
    expect(text).toContain(squeezed(line));
  for (const [, message] of stderr.matchAll(/^warning: (?:.* {2})?(.*) \[[\w-]+\]$/gm))
    expect(text).toContain(squeezed(message));
}

async function expectOdds(page, odds) {
  for (const of of ["pulls", "cost"]) {
    const figures = await figuresOf(page.getByRole("region", { name: `Chance by ${of}` }));
    for (const key of ["mean", "p10", "p50", "p90", "p99"])
      expectShown(figures[key], odds[of][key]);
    expectShown(figures["worst case"], odds[of].worst);
  }
}

/** That a column of a table can be read without scrolling sideways. */
async function expectOnScreen(page, table, column) {
  const heading = page
    .getByRole("table", { name: table })
    .getByRole("columnheader", { name: column, exact: true });
  const { x, width } = await heading.boundingBox();
  expect(x + width).toBeLessThanOrEqual(PHONE.viewport.width - 20);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(
    PHONE.viewport.width,
  );
}

test("odds follow the copies, the starting pity and the guarantee, as in the CLI", async () => {
  const { page, result } = await openPage(["gacha", "odds", BANNER, "--pity", "10"], PHONE);
  await expectOdds(page, result);
  await enter(page, "Copies", 3);
  await enter(page, "Starting pity", 60);
  await page.getByLabel("sure to be featured").press("Space");
  await settled(page);
  const start = ["gacha", "odds", BANNER, "--pity", "60", "--guarantee"];
  await expectOdds(page, await tickworkJson([...start, "--copies", "3"]));
  await expectAsPrinted(page, [...start, "--copies", "3"], ["Long-run rates"]);

  await enter(page, "Counted in", "currency");
  await enter(page, "Budget", 28_800);
  const budget = [...start, "--budget", "28800"];
  await expectAsPrinted(page, budget, ["Copies for a budget"]);
  const { distribution } = (await tickworkJson(budget)).copies;
  const atLeast = distribution.reduce((all, [copies, chance]) => all + (copies >= 3) * chance, 0);
  expectShown((await figuresOf(page))["at least 3 copies"], atLeast);
  await expectOnScreen(page, "Copies for a budget", "at least");

  await enter(page, "Starting pity", 500);
  expect(await page.getByRole("alert").first().textContent()).toContain("500");
});

test.each([
  ["weapon.yaml", "--fate-points", "Fate points", 1, 0],
  ["spark.yaml", "--pulls-made", "Pulls made", 150, 390],
])("the odds of %s show %s, and follow it", async (file, flag, label, first, second) => {
  const args = (value) => ["gacha", "odds", at(file), flag, `${value}`];
  const { page } = await openPage(args(first));
  expect(await page.getByLabel(label).inputValue()).toBe(`${first}`);
  await expectAsPrinted(page, args(first), ["Long-run rates"]);
  await enter(page, label, second);
  const { mean } = await figuresOf(page.getByRole("region", { name: "Chance by pulls" }));
  expectShown(mean, (await tickworkJson(args(second))).pulls.mean);
});

test("a plan follows its wallet, and shows each entry's own policy and counts", async () => {
  const file = join(scratch(), "plan.json");
  const banners = [
    { banner: BANNER, spend: "untilGoal", losses: 1 },
    { banner: BANNER, income: 9000 },
  ];
  writeFileSync(file, JSON.stringify({ wallet: 16_000, banners }));
  const { page, result } = await openPage(["gacha", "plan", file], PHONE);
  expectShown((await figuresOf(page))["every goal is met"], result.all);
  await enter(page, "Wallet", 12_000);
  await enter(page, "Spend", "all");
  const changed = ["gacha", "plan", file, "--wallet", "12000", "--spend", "all"];
  await expectAsPrinted(page, changed, ["Goals"]);
  const text = await page.locator("main").innerText();
  expect(text).toContain('Goal 1 starts with the guarantee, and has a "spend" of its own');
  expectShown((await rowsOf(page, "Goals"))[1][1], (await tickworkJson(changed)).goals[1].chance);
  await expectOnScreen(page, "Goals", "chance");
});

test("an audit shows each rule's verdict, and a base rate on a scale of its own", async () => {
  const args = ["gacha", "audit", BANNER, at("pulls.csv")];
  const { page, result } = await openPage(args, PHONE);
  expect((await rowsOf(page, "Rules")).map((row) => [row[1], row[2].slice(2)])).toEqual(
    result.rules.map(({ rule, outcome }) => [rule, outcome]),
  );
  await expectAsPrinted(page, args, ["Rules", "Luck"]);
  await expectOnScreen(page, "Rules", "outcome");
  await expectOnScreen(page, "Luck", "luck");
  const chart = page.getByRole("img", { name: "Base rate of four" });
  expect(await chart.textContent()).not.toContain("100%");
});

test("a failed audit says where, with the command's warnings", async () => {
  const cwd = scratch();
  const file = join(cwd, "kinder.yaml");
  const kinder = readFileSync(BANNER, "utf8").replace("from: 9, add: 51%", "from: 4, add: 30%");
  writeFileSync(file, kinder);
  const args = ["gacha", "audit", file, at("pulls.csv")];
  const { page, result } = await openPage(args, { exit: 1 });
  await expectAsPrinted(page, args, ["Rules", "Luck"]);
  const text = await page.getByRole("region", { name: "Verdict" }).innerText();
  const { worst } = result.rules.find(({ tier, rule }) => tier === "four" && rule === "ramp");
  expect(text).toContain(`on pull ${worst} since the last hit`);
  expect(text).toContain("never fires");
  expect((await rowsOf(page, "Impossible pulls"))[0][0]).toBe(result.impossible[0].message);
});
