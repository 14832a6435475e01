import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "@tickwork/documents";
import { expect, test } from "vitest";
import {
  enter,
  expectShown,
  ROOT,
  rowsOf,
  SOON,
  scratch,
  settled,
  tickworkJson,
} from "../testing/browser.ts";
import { changedLines, examples, openStudio } from "../testing/studio.ts";

const figure = (page, title) => page.locator(`.react-flow__node:has(.symbol[title*="${title} ("])`);

async function drag(page, from, { x, y }) {
  await from.hover();
  await page.mouse.down();
  await page.mouse.move(x, y, { steps: 6 });
  await page.mouse.up();
  await settled(page);
}

async function connect(page, from, to) {
  const { x, y, width, height } = await figure(page, to).boundingBox();
  await figure(page, from).hover();
  await drag(page, figure(page, from).locator(".source"), { x: x + width / 2, y: y + height / 2 });
}

test("the tutorial's model is built from nothing, and the CLI gives the same numbers from its file", async () => {
  const cwd = scratch();
  const { page, press, add, save, tab, read } = await openStudio(undefined, cwd);
  await page.getByLabel("File name").fill("month");
  await page.getByText("Start from nothing").click();
  await page.getByText("Start with a Pool").waitFor();

  for (const pool of ["gems", "heroes"]) await add("Pool", pool);
  for (const [name, value] of Object.entries({ daily: 200, price: 160, rate: "5%" })) {
    await add("Parameter", name);
    await enter(page, "Value", value);
  }
  await add("Rule", "summon");
  await enter(page, "Happens", "repeat");
  await connect(page, "gems", "summon");
  await enter(page, "Pay: gems", "price");
  await enter(page, "Gain: another Pool", "heroes");
  await enter(page, "Gain: heroes", "roll(rate)");
  await add("Rule", "login");
  await connect(page, "login", "gems");
  await enter(page, "Gain: gems", "daily");
  await press("Move earlier");
  await add("Report line", "Players with no hero");
  await enter(page, "Metric", "chance(heroes == 0)");
  await add("Report line", "Day of the first hero");
  await enter(page, "Metric", "first(heroes >= 1)");
  await press("Title, time and runs");
  await enter(page, "Steps in a run", 30);
  await enter(page, "Runs", 20000);
  await enter(page, "A step is a", "day");
  await enter(page, "Steps in: another unit", "week");
  await enter(page, "Steps in: week", 7);
  await save();

  const [, tutorial] = /```yaml\n(# month\.yaml\n.*?)```/s.exec(
    readFileSync(join(ROOT, "docs/economies/tutorial.md"), "utf8"),
  );
  expect(JSON.stringify(parseDocument(read("month.yaml")).value)).toBe(
    JSON.stringify(parseDocument(tutorial).value),
  );
  const { metrics, final } = await tickworkJson(["loop", "sim", "month.yaml"], { cwd });
  const [none, first] = await rowsOf(page, "Report");
  expectShown(none[1].split(" ")[0], metrics[0].value);
  expectShown(first[3], metrics[1].spread.summary.p50);
  expectShown((await rowsOf(page, "Final values"))[0][1], final.heroes.summary.mean);

  // The tutorial goes on to tune and guard it.
  await tab("Solve");
  const search = {
    Vary: "daily",
    from: 200,
    to: 400,
    "in steps of": 5,
    "So that": "chance(heroes == 0)",
    this: "5%",
  };
  for (const [label, value] of Object.entries(search))
    await page.getByLabel(label, { exact: true }).fill(String(value));
  await page.getByLabel("Exactly").check();
  await press("Search");
  await press("Apply daily = 315");
  expect(await page.getByLabel("daily", { exact: true }).inputValue()).toBe("315");
  await add("Profile", "poor");
  await enter(page, "Differs in: another Parameter", "daily");
  await enter(page, "Differs in: daily", 100);
  await add("Profile", "usual");
  await add("Expectation", "chance(heroes == 0) <= 5%");
  await tab("Expectations");
  expect(await page.locator(".verdict .badge").allTextContents()).toEqual(["✗ Broken", "✓ Holds"]);
});

test("each view changes only its own lines, and one history undoes them all", async () => {
  const cwd = examples();
  const { page, press, save, read, button } = await openStudio("rpg.yaml", cwd);
  const original = [read(), read("levels.csv")];
  await page.getByLabel("Slider for fight_xp").focus();
  for (let i = 0; i < 2; i++) await page.keyboard.press("ArrowRight");
  await press("ore");
  await enter(page, "Name", "iron");
  const { x, y } = await figure(page, "iron").boundingBox();
  await drag(page, figure(page, "iron"), { x: x - 60, y: y + 20 });
  await press("levels");
  await enter(page, "Row 2, column 2", 77);
  await page.getByLabel("Row 3, column 2", { exact: true }).evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "1,500.5\t$40\r\n90\t50\r\n");
    input.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  });
  await page.getByLabel("The model's text").press("Control+End");
  await page.keyboard.type("# checked");
  await save();
  const { added, removed } = changedLines(original[0], read());
  expect(removed).toHaveLength(4);
  expect(added).toEqual([
    "parameters: { fight_xp: 32, fight_gold: 30 }",
    "  iron: 0",
    "          - iron += 2",
    "      iron: 3",
    "studio:",
    "  nodes:",
    expect.stringMatching(/^ {4}iron: { position: { x: -?\d+, y: -?\d+ } }$/),
    "# checked",
  ]);
  expect(changedLines(original[1], read("levels.csv")).added).toEqual([
    "1,77,26",
    "2,1500.5,40",
    "3,90,50",
  ]);
  await settled(page);
  const { metrics } = await tickworkJson(["loop", "sim", "rpg.yaml"], { cwd });
  expectShown((await rowsOf(page, "Report"))[0][1].split(" ")[0], metrics[0].value);

  await page.getByLabel("Slider for fight_xp").focus();
  while (await button("Undo").isEnabled()) {
    await page.keyboard.press("Control+z");
    await page.waitForSelector(".studio[aria-busy=false]");
  }
  await save();
  expect([read(), read("levels.csv")]).toEqual(original);
});

test("a Loop Studio file is edited and saved as itself", async () => {
  const cwd = examples();
  const { page, press, add, save, read } = await openStudio("hard-pity.json", cwd);
  const original = read();
  await press("Tickets");
  await enter(page, "Starts at", 50);
  await save();
  expect(changedLines(original, read()).added).toHaveLength(1);
  await add("Source", "gift");
  await enter(page, "Flow to", "Tickets");
  await enter(page, "flow", "2");
  await press("Pity");
  await press("Delete");
  await save();
  const saved = JSON.parse(read());
  expect(saved.schema).toBe(JSON.parse(original).schema);
  expect(saved.edges.at(-1)).toMatchObject({
    source: "gift",
    target: "tickets",
    data: { flow: "2" },
  });
  expect(JSON.stringify(saved)).not.toContain('"pity"');
  const { values } = await tickworkJson(["loop", "run", "hard-pity.json"], { cwd });
  // Without pity both Gates take a ticket in each step, and the gift makes up for them.
  expect(new Set(values.tickets)).toEqual(new Set([50]));
});

test("the text completes keys and names, and marks a mistake where it is", async () => {
  const model =
    "parameters: { income: 5 }\npools: { gold: 0 }\nrules:\n  work:\n    gain: { gold: 1 }\n";
  const { page, read, save } = await openStudio("m.yaml", scratch({ "m.yaml": model }));
  const completeTo = async (typed, wanted) => {
    await page.keyboard.type(typed);
    await expect
      .poll(
        () => page.locator(".cm-tooltip [aria-selected] .cm-completionLabel").textContent(),
        SOON,
      )
      .toBe(wanted);
    await page.getByRole("option", { name: wanted }).first().click();
  };
  await page.getByLabel("The model's text").press("Control+End");
  await completeTo("    acti", "activation");
  await completeTo("onS", "onStart");
  await page.keyboard.press("Enter");
  await completeTo("if: inc", "income");
  await page.keyboard.type(" > glod");
  await settled(page);
  expect(await page.locator(".cm-lintRange-error").textContent()).toBe("glod");
  expect(await page.getByLabel("Problems").textContent()).toMatch(/line 7.*"gold"/);
  expect(await page.locator(".live").first().getAttribute("class")).toContain("stale");
  await save();
  expect(read()).toBe(`${model}    activation: onStart\n    if: income > glod`);
});
