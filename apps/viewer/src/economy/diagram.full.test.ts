import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage, ROOT, settled } from "../testing/browser.ts";

const MODELS = readdirSync(join(ROOT, "fixtures/loop")).filter(
  (name) => /\.(yaml|json)$/.test(name) && name !== "character.yaml",
);

/** The size of the smallest label on the screen, and each pair of labels or symbols that meet. */
function measure(page) {
  return page.evaluate(() => {
    const parts = [...document.querySelectorAll(".arrow text, .symbol, .symbol span")]
      .filter((part) => part.matches(".symbol") || part.textContent !== "")
      .map((part) => ({
        owner: part.closest(".arrow, .symbol"),
        text: part.textContent,
        box: part.getBoundingClientRect(),
      }));
    const meet = (a, b) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
    const zoom = new DOMMatrix(
      getComputedStyle(document.querySelector(".react-flow__viewport")).transform,
    ).a;
    return {
      count: parts.length,
      pixels:
        zoom *
        Number.parseFloat(
          getComputedStyle(document.querySelector(".arrow text") ?? document.body).fontSize,
        ),
      overlaps: parts.flatMap((a, i) =>
        parts
          .slice(0, i)
          .flatMap((b) =>
            a.owner !== b.owner && meet(a.box, b.box) ? `${a.text} | ${b.text}` : [],
          ),
      ),
    };
  });
}

test.each(MODELS)("%s opens at a readable size, and no label covers another", async (name) => {
  const { page } = await openPage(["loop", "run", `fixtures/loop/${name}`, "--steps", "5"]);
  for (const width of [1280, 380]) {
    await page.setViewportSize({ width, height: 800 });
    if (width < 1280) await page.reload();
    await settled(page);
    await page.locator(".symbol").first().waitFor();
    const { count, pixels, overlaps } = await measure(page);
    expect(count).toBeGreaterThan(1);
    expect(pixels).toBeGreaterThan(10);
    expect(overlaps).toEqual([]);
  }
});

test("rules are boxes and a family is one node, and one can be found, focused on and seen large", async () => {
  const { page } = await openPage(["loop", "run", "fixtures/loop/rpg.yaml", "--steps", "5"]);
  const names = async () =>
    (
      await page
        .locator(".symbol")
        .evaluateAll((all) => all.map(({ title }) => title.split(" (")[0]))
    ).sort();
  const rules = ["1. rest", "2. fight", "3. level_up", "4. upgrade"];
  expect(await names()).toEqual([...rules, "energy", "gold", "hero", "level", "ore", "xp"]);
  await page.getByLabel("Find in the diagram").fill("upgr");
  await page.keyboard.press("Enter");
  await page.getByLabel("Only its neighbours").check();
  await settled(page);
  expect(await names()).toEqual(["4. upgrade", "gold", "hero", "ore"]);
  await page.getByText("Full screen").click();
  expect((await page.locator(".model-diagram").boundingBox()).width).toBe(1280);
  await page.keyboard.press("Escape");
  expect((await page.locator(".model-diagram").boundingBox()).width).toBeLessThan(1000);
});
