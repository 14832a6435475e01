// What a small screen or a long list would hide must be in view, or the page must say that it is left out.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openPage, ROOT, rowsOf, scratch } from "./testing/browser.ts";
import { smallGates } from "./testing/gates.ts";

const PHONE = { viewport: { width: 360, height: 740 } };

/** The text of each of these elements that reaches past the side of the screen, or of its table's box. */
const offScreen = (locator) =>
  locator.evaluateAll((all) =>
    all.length === 0
      ? ["Nothing was found."]
      : all.flatMap((each) => {
          const box = (each.closest(".scroll") ?? document.body).getBoundingClientRect();
          const edge = Math.min(innerWidth, box.right) + 1;
          return each.getBoundingClientRect().right > edge ? each.textContent : [];
        }),
  );
const cellsOf = (page, name) => page.getByRole("table", { name, exact: true }).locator("th, td");

test("on a phone the gates' verdicts and marks are in view, and a cut list says how long it is", async () => {
  const cwd = smallGates(14);
  const { page, result } = await openPage(["combat", "gates", "gates.json"], {
    cwd,
    exit: 1,
    ...PHONE,
  });
  expect(await offScreen(page.locator(".badge"))).toEqual([]);
  expect(await offScreen(cellsOf(page, "Verdicts"))).toEqual([]);

  const { loadouts } = result.engines.find(({ pass }) => !pass);
  const shown = (await rowsOf(page, "Loadouts")).length;
  expect(shown).toBeLessThan(loadouts.length);
  await page
    .getByRole("button", { name: `Show more of the ${loadouts.length} rows` })
    .first()
    .click();
  expect((await rowsOf(page, "Loadouts")).map(([name]) => name.split(" ✗")[0].trim())).toEqual(
    loadouts.map(({ name }) => name),
  );
});

test("on a phone a story's endings and their paths are in view", async () => {
  const { page } = await openPage(
    "story explore fixtures/story/kite_fair --runs 30".split(" "),
    PHONE,
  );
  expect(await offScreen(page.locator(".badge"))).toEqual([]);
  expect(await offScreen(cellsOf(page, "Endings"))).toEqual([]);
});

test("on a phone a circuit's failed expectation and results are in view, and cut waveforms say so", async () => {
  const cwd = scratch({
    "door.yaml": readFileSync(`${ROOT}/fixtures/circuit/radio-door.yaml`, "utf8").replace(
      "released",
      "engaged",
    ),
  });
  const { page, result } = await openPage("circuit run door.yaml --ticks 100".split(" "), {
    cwd,
    exit: 1,
    ...PHONE,
  });
  const failed = result.verdicts.filter(({ status }) => status === "failed");
  expect(await page.locator(".problem").allTextContents()).toEqual(
    failed.map(
      (it) => `At tick ${it.tick}, ${it.what}: expected ${it.expected}, got ${it.actual}.`,
    ),
  );
  expect(await page.getByRole("region", { name: "Waveforms" }).textContent()).toContain(
    "Ticks 0 to 39 are shown.",
  );
  await page.getByLabel("tick", { exact: true }).fill("100");
  expect(await offScreen(page.locator(".badge, .problem"))).toEqual([]);
  expect(await offScreen(cellsOf(page, "Events"))).toEqual([]);
  expect(await offScreen(cellsOf(page, "Devices"))).toEqual([]);
});
