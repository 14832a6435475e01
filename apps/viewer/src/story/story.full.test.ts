import { expect, test } from "vitest";
import { expectShown, figuresOf, openPage, rowsOf } from "../testing/browser.ts";

test("the map and tables have the CLI's coverage, endings and paths", async () => {
  const { page, result } = await openPage([
    "story",
    "explore",
    "fixtures/story/kite_fair",
    "--runs",
    "30",
  ]);
  const { coverage, nodes, endings } = result;
  expect((await figuresOf(page)).choices).toBe(
    `${coverage.choices.reached} of ${coverage.choices.total}`,
  );
  const titles = (selector) => page.locator(`${selector} b`).allTextContents();
  expect(await titles(".scene")).toEqual(nodes.map(({ title }) => title));
  expect(await titles(".ending")).toEqual(endings.map(({ title }) => title));
  expect(await titles(".unreached")).toEqual(
    nodes.filter(({ runs }) => runs === 0).map(({ title }) => title),
  );
  const rows = await rowsOf(page, "Endings");
  for (const [i, { runs }] of endings.entries()) expectShown(rows[i][2], runs / 30);
  const reached = endings.find(({ scenario }) => scenario);
  await page.getByRole("button", { name: `Show the path to ${reached.title}` }).click();
  expect(await page.getByRole("listitem").allTextContents()).toEqual(
    reached.scenario.steps.map(({ name }) => name),
  );
});
