import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage, ROOT, tickwork } from "./testing/browser.ts";

const COMMANDS = [
  "loop sim fixtures/loop/season.yaml --runs 100",
  "loop diff fixtures/loop/season.yaml fixtures/loop/season-kinder.yaml --runs 100",
  "gacha odds fixtures/gacha/character.yaml",
  "gacha plan fixtures/gacha/plan.yaml",
  "gacha audit fixtures/gacha/character.yaml fixtures/gacha/pulls.csv",
  "combat match --catalog fixtures/combat/catalog.json",
  "combat match --catalog fixtures/combat/catalog.json --engine lane",
  "story explore fixtures/story/kite_fair --runs 10",
  "circuit run fixtures/circuit/airlock.yaml",
];

test.each(COMMANDS)(
  "%s fits a phone, follows the colour scheme, and is all reached by Tab",
  async (command) => {
    const { page } = await openPage(command.split(" "), {
      viewport: { width: 360, height: 740 },
      colorScheme: "dark",
    });
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    const redness = () =>
      page.evaluate(() =>
        Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)),
      );
    expect(await redness()).toBeLessThan(50);
    await page.emulateMedia({ colorScheme: "light" });
    expect(await redness()).toBeGreaterThan(200);

    const controls = page.locator(":is(button, input, select):enabled");
    await page.evaluate(() =>
      addEventListener("focusin", ({ target }) => target.setAttribute("data-reached", "")),
    );
    for (let presses = 10 + (await controls.count()); presses > 0; presses--)
      await page.keyboard.press("Tab");
    expect(await controls.and(page.locator(":not([data-reached])")).count()).toBe(0);
  },
);

test("each page is under 2 MB without its data", () => {
  const dir = join(ROOT, "apps/cli/dist/pages");
  expect(Math.max(...readdirSync(dir).map((name) => statSync(join(dir, name)).size))).toBeLessThan(
    2_000_000,
  );
});

test("--html refuses the name of a model, which it would replace", async () => {
  const result = await tickwork(["loop", "run", "model.yaml", "--html", "model.yaml"]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("result.html") });
});
