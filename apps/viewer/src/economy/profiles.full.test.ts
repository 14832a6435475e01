import { readFileSync } from "node:fs";
import { parseDocument } from "@tickwork/documents";
import { expect, test } from "vitest";
import {
  downloaded,
  enter,
  expectShown,
  figuresOf,
  openPage,
  rowsOf,
  SOON,
  scratch,
  tickworkJson,
} from "../testing/browser.ts";

const SEASON = "fixtures/loop/season.yaml";
const sim = (...flags) => ["loop", "sim", SEASON, "--runs", "300", "--track", "legends", ...flags];

async function expectProfiles(page, { profiles }) {
  const rows = await rowsOf(page, "Final values");
  expect(rows.map(([, name]) => name)).toEqual(Object.keys(profiles));
  for (const [, name, mean] of rows) expectShown(mean, profiles[name].final.legends.summary.mean);
}

test.each([
  [[]],
  [["--set", "daily_gems=10"]],
  [["--params", "fixtures/loop/season-profiles.csv"]],
])("with %j, a changed Parameter holds for every profile, as --set does", async (flags) => {
  const { page, result } = await openPage(sim(...flags));
  await expectProfiles(page, result);
  await enter(page, "daily_gems", 300);
  const changed = await tickworkJson(sim(...flags, "--set", "daily_gems=300"));
  expect(changed.profiles).not.toEqual(result.profiles);
  await expectProfiles(page, changed);
  if (flags.length > 0) return;
  await expectProfiles(
    page,
    await tickworkJson(sim().with(2, await downloaded(page, "Download model"))),
  );
});

test("a profile's page names it, and its download keeps the model's own values", async () => {
  const { page, result } = await openPage(sim("--profile", "whale"));
  expect(await page.locator(".lead").textContent()).toContain("whale");
  expect(await page.getByLabel("weekly_gems", { exact: true }).inputValue()).toBe("6880");
  expectShown((await rowsOf(page, "Final values"))[0][1], result.final.legends.summary.mean);
  const { value } = parseDocument(readFileSync(await downloaded(page, "Download model"), "utf8"));
  expect(value.parameters).toEqual({ daily_gems: 150, weekly_gems: 400, pull_cost: 160 });
  expect(value.profiles.whale).toEqual({ daily_gems: 240, weekly_gems: 6880 });
});

test("a mix has everyone, and the share of runs that end", async () => {
  const { page, result } = await openPage([
    "loop",
    "sim",
    "fixtures/loop/launch.yaml",
    "--runs",
    "500",
  ]);
  const figures = await figuresOf(page);
  for (const name of ["everyone", "whale"])
    expectShown(figures[`runs that end, ${name}`], result.profiles[name].endedShare);
});

test("a setting changes both sides of a diff", async () => {
  const diff = [
    "loop",
    "diff",
    SEASON,
    "fixtures/loop/season-kinder.yaml",
    "--runs",
    "200",
    "--metric",
    "mean(pulls)",
  ];
  const { page } = await openPage(diff);
  await enter(page, "pull_cost", 80);
  const [{ before, after }] = (await tickworkJson([...diff, "--set", "pull_cost=80"])).differences;
  const [row] = await rowsOf(page, "Paired differences");
  expectShown(row[1], before.value);
  expectShown(row[2], after.value);
});

test("a flow is typed as the diagram shows it, and a value that stops the run takes the results away", async () => {
  const { page } = await openPage(sim("--profile", "free"));
  await enter(page, "Node or edge", { label: "gems → buy (resource)" });
  expect(await page.getByLabel("flow", { exact: true }).inputValue()).toBe("pull_cost");
  await enter(page, "flow", "pull_cost / 2");
  await page.locator(".arrow text", { hasText: "pull_cost / 2" }).waitFor();
  const { final } = await tickworkJson(sim("--profile", "free", "--set", "pull_cost=80"));
  expectShown((await rowsOf(page, "Final values"))[0][1], final.legends.summary.mean);
  await enter(page, "daily_gems", -5);
  expect(await page.locator(".live").textContent()).toMatch(/negative/);
  expect(await page.getByRole("table", { name: "Final values" }).count()).toBe(0);
});

test("a tooltip names whole values, and no share passes 100%", async () => {
  const { page } = await openPage(sim("--steps", "22"));
  const chart = page.getByRole("img", { name: "Histogram of legends" });
  await chart.hover();
  await expect
    .poll(() => chart.locator("div div").allTextContents(), SOON)
    .toContainEqual(expect.stringMatching(/^\d+$/));
  const shares = (await chart.locator("text").allTextContents()).filter((text) =>
    text.endsWith("%"),
  );
  expect(Math.max(...shares.map(Number.parseFloat))).toBe(100);
});

test("a sweep shows its notes", async () => {
  const model = `parameters: { wage: 1 }
pools: { gold: 0 }
rules: { work: { gain: { gold: wage } } }
profiles: { low: {}, high: { wage: 5 } }
population: { mix: { low: 50%, high: 50% } }
`;
  const { page } = await openPage(
    ["loop", "sweep", "m.yaml", "--runs", "20", "--vary", "wage=1..2:1", "--metric", "mean(gold)"],
    { cwd: scratch({ "m.yaml": model }) },
  );
  expect(await page.getByText("Some profiles have their own wage.").count()).toBe(1);
});
