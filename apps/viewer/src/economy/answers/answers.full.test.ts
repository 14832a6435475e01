import { expect, test } from "vitest";
import {
  enter,
  expectShown,
  figuresOf,
  openPage,
  ROOT,
  rowsOf,
  settled,
  tickworkJson,
} from "../../testing/browser.ts";

const [RPG, LAUNCH] = ["rpg", "launch"].map((name) => `fixtures/loop/${name}.yaml`);
const OBSERVED = ["--observed", "fixtures/loop/launch-observed.csv", "--runs", "5000"];
const shown = (text) => text.split(" ")[0];

test("the report leads the page, and follows a slider with the CLI's numbers", async () => {
  const { page, result } = await openPage(["loop", "sim", RPG, "--runs", "200"]);
  const [first] = await rowsOf(page, "Report");
  expectShown(shown(first[1]), result.metrics[0].value);
  await enter(page, "fight_xp", 60);
  await page.getByLabel("Slider for fight_gold").press("ArrowRight");
  await settled(page);
  const set = ["--set", "fight_xp=60", "--set", "fight_gold=31"];
  const { metrics } = await tickworkJson(["loop", "sim", RPG, "--runs", "200", ...set]);
  expectShown(shown((await rowsOf(page, "Report"))[0][1]), metrics[0].value);
  expect(await page.locator("h2").first().textContent()).toBe("Report");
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

test.each([
  [
    `sim ${RPG} --runs 100 --steps 90 --milestones level --ledger gold,ore --by week`,
    "fight_xp",
    45,
  ],
  [`forecast ${LAUNCH} --runs 500 --track revenue`, "day_one", "55%"],
  [`sensitivity ${RPG} --runs 50 --steps 100 --metric mean(level)`, "fight_gold", 10],
  [`sim ${LAUNCH} ${OBSERVED.join(" ")}`, "day_one", "33%"],
  [`exact ${LAUNCH} --steps 1 --metric mean(revenue)`, "basket", 7],
  [`sweep ${LAUNCH} --runs 300 --vary day_one=0.2,0.4 --metric mean(revenue)`, "basket", 7],
  [
    `solve ${RPG} --runs 50 --steps 60 --vary fight_xp=10..90:10 --maximize mean(level)`,
    "fight_gold",
    10,
  ],
])(
  "after an edit of loop %s, the page is that of the command in its footnote",
  async (line, name, value) => {
    const { page } = await openPage(["loop", ...line.split(" ")]);
    const answers = (of) =>
      of.locator(".live :is(table, .figures, .badge, .note)").allTextContents();
    const before = await answers(page);
    await enter(page, name, value);
    const again = [];
    for (const command of await page.locator(".command").allTextContents()) {
      const words = command.split(" ").map((word) => word.replace(/^'|'$/g, ""));
      const other = await openPage(words.slice(1), { cwd: `${ROOT}/fixtures/loop` });
      again.push(...(await answers(other.page)));
    }
    expect(again).not.toEqual(before);
    expect(await answers(page)).toEqual(again);
  },
);
