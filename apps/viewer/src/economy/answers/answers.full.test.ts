import { expect, test } from "vitest";
import { enter, expectShown, figuresOf, openPage, rowsOf } from "../../testing/browser.ts";

const [RPG, LAUNCH] = ["rpg", "launch"].map((name) => `fixtures/loop/${name}.yaml`);
const OBSERVED = ["--observed", "fixtures/loop/launch-observed.csv", "--runs", "5000"];
const shown = (text) => text.split(" ")[0];

test("the report leads the page, and goes when the model is edited", async () => {
  const { page, result } = await openPage(["loop", "sim", RPG, "--runs", "200"]);
  const [first] = await rowsOf(page, "Report");
  expectShown(shown(first[1]), result.metrics[0].value);
  await enter(page, "fight_xp", 60);
  expect(await page.getByRole("table", { name: "Report" }).count()).toBe(0);
});

test("milestones mark their walls, and a ledger lists its lines", async () => {
  const { page, result } = await openPage([
    "loop",
    "sim",
    RPG,
    "--runs",
    "200",
    "--milestones",
    "level",
    "--ledger",
    "gold",
  ]);
  expect(await page.getByText(/^wall at/).allTextContents()).toEqual(["wall at 19", "wall at 39"]);
  const [fight] = await rowsOf(page, "Totals of gold");
  expect(
    Number(shown(fight[2]).replaceAll(",", "")) / result.ledger.accounts[0].sources.total.value,
  ).toBeCloseTo(1, 3);
});

test("a forecast has its curves", async () => {
  const { page } = await openPage(["loop", "forecast", LAUNCH, "--runs", "2000"]);
  expect((await figuresOf(page)).installs).toBe("30,000");
  await enter(page, "Pool", "pass_xp");
  expect(await page.getByRole("img", { name: "LTV in pass_xp" }).count()).toBe(1);
});

test("a tornado is in the order of the effects", async () => {
  const { page, result } = await openPage([
    "loop",
    "sensitivity",
    RPG,
    "--runs",
    "100",
    "--steps",
    "150",
  ]);
  expect((await rowsOf(page, "Effects")).map(([id]) => id)).toEqual(
    result.parameters.map(({ id }) => id),
  );
});

test("real figures part from the model, until it is fitted", async () => {
  const before = await openPage(["loop", "sim", LAUNCH, ...OBSERVED]);
  expect(await before.page.getByText("parts ways at day 2").count()).toBe(1);
  const after = await openPage([
    "loop",
    "solve",
    LAUNCH,
    "--vary",
    "day_one=0.1..0.6",
    ...OBSERVED,
  ]);
  expect(await after.page.getByText("agrees at every point").count()).toBe(1);
});

test("a loop is listed with what ends it", async () => {
  const { page } = await openPage(["loop", "arbitrage", "fixtures/loop/market.yaml"], { exit: 1 });
  expect((await rowsOf(page, "What ends it"))[0]).toEqual(["gem_price", "90", "82 or less", ""]);
});
