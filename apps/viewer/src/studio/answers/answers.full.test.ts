import { expect, test } from "vitest";
import {
  downloaded,
  enter,
  expectShown,
  openFile,
  openPage,
  rowsOf,
  scratch,
  settled,
  tickwork,
  tickworkJson,
} from "../../testing/browser.ts";
import { examples, openStudio } from "../../testing/studio.ts";

const numbersIn = (page) => page.locator(".live :is(table, .figures)").allTextContents();

test("each tab shows what its command does, after an edit and for a profile", async () => {
  const cwd = examples();
  const { page, press, tab, save } = await openStudio("launch.yaml", cwd);
  await press("Title, time and runs");
  await enter(page, "Runs", 3000);
  await enter(page, "day_one", "50%");
  await save();
  const expectSame = async (command, ...flags) => {
    const given = await openPage(["loop", command, "launch.yaml", ...flags], { cwd });
    const numbers = await numbersIn(given.page);
    expect(numbers).not.toEqual([]);
    expect(await numbersIn(page)).toEqual(numbers);
  };
  await expectSame("sim");
  await tab("Milestones");
  await expectSame("sim", "--milestones", "revenue");
  await tab("Forecast");
  await expectSame("forecast", "--track", "revenue");
  await tab("Sensitivity");
  await expectSame("sensitivity", "--metric", "mean(revenue)");
  await tab("Ledger");
  await enter(page, "For", "whale");
  await expectSame("sim", "--ledger", "revenue", "--profile", "whale");
});

test("a quick sample comes first, a baseline gives paired changes, and Share writes the offline page", async () => {
  const cwd = examples();
  const { page, press } = await openStudio("album.yaml", cwd);
  await press("Pin as baseline");
  await page.getByLabel("protect", { exact: true }).fill("1");
  const rough = page.locator(".live.rough .stamp").first().waitFor();
  await page.keyboard.press("Enter");
  await rough;
  await settled(page);
  const shared = await openFile(await downloaded(page, "Share"));
  await settled(shared);

  const { differences } = await tickworkJson(
    ["loop", "diff", `${examples()}/album.yaml`, "album.yaml", "--metric", "end()"],
    { cwd },
  );
  expectShown((await rowsOf(page, "Paired differences"))[0][3], differences[0].change.value);
  const command = await shared.locator(".command").textContent();
  expect(command).toBe("tickwork loop sim album.yaml --runs 20000 --steps 400 --seed 1");
  const given = await openPage(command.split(" ").slice(1), { cwd });
  expect(await numbersIn(shared)).toEqual(await numbersIn(given.page));
});

test("a run is stepped through with the CLI's values, and played by clicking", async () => {
  const model = `pools: { gold: 0, swords: 0 }
rules:
  work:
    gain:
      gold: between(10, 20)
  buy: { activation: interactive, pay: { gold: 25 }, gain: { swords: 1 } }
`;
  const cwd = scratch({ "m.yaml": model });
  const { page, tab, press } = await openStudio("m.yaml", cwd);
  const { gold } = (await tickworkJson(["loop", "run", "m.yaml"], { cwd })).values;
  const values = async () =>
    (await rowsOf(page, "The player's values")).map(([, now]) => Number(now));
  const buy = page.locator(".actions button");
  await tab("Play");
  expect(await buy.textContent()).toContain("short of 25 gold");
  await page.getByLabel("step", { exact: true }).fill("6");
  await settled(page);
  expect(await values()).toEqual([gold[6], 0]);
  await buy.click();
  await settled(page);
  await page.locator(".symbol.rule", { hasText: "buy" }).click();
  await press("Next step");
  expect(await values()).toEqual([gold[7] - 50, 2]);
  await press("Start again");
  expect(await values()).toEqual([0, 0]);
});

test("no arbitrage is judged, a fault in a run is marked, and markup stays text", async () => {
  const { page, add, tab, press } = await openStudio("market.yaml", examples());
  await add("Expectation", "no arbitrage");
  await tab("Expectations");
  expect(await page.locator(".verdict .badge").textContent()).toContain("Broken");
  await enter(page, "gem_price", 80);
  expect(await page.locator(".verdict .badge").textContent()).toContain("Holds");

  const markup = "<img src=x onerror=alert(1)></script>";
  await tab("Report");
  await add("Report line", markup);
  await add("Rule", "odd");
  await enter(page, "Label", markup);
  await enter(page, "If", "1 / (step() - 3) > 0");
  expect(await page.getByLabel("Problems").textContent()).toMatch(/line \d+.*step 3/i);
  await press("Undo");
  const shared = await openFile(await downloaded(page, "Share"));
  await settled(shared);
  for (const each of [page, shared]) {
    expect(await each.locator(".figures dt").first().textContent()).toBe(markup);
    expect(await each.locator("img[src=x]").count()).toBe(0);
  }
});

const MINE = `run: { steps: 10, runs: 200 }
parameters: { dig: 1, luck: 50% }
pools: { ore: 0, gems: 0, relics: 0 }
rules:
  mine:
    gain:
      ore: dig
      gems: roll(luck)
  find: { if: gems > 10 + ore, gain: { relics: "2 ^ relics" } }
report:
  Gems: mean(gems)
  Hoard: mean(floor(gems / 11))
  Relics: mean(relics)
profiles:
  keen: { dig: 3 } # daily
expect: [mean(gems) >= 6]
`;

test("figures and verdicts are in the CLI's words, and a baseline says whom it is for", async () => {
  const cwd = scratch({ "m.yaml": MINE });
  const { page, tab, press } = await openStudio("m.yaml", cwd);
  const printed = async (command) => (await tickwork(["loop", command, "m.yaml"], { cwd })).stdout;
  const rows = await rowsOf(page, "Report");
  // With none seen in 200 runs, the rule of three bounds it by 3 / 200.
  expect(rows[1]).toEqual(["Hoard", "keen", "0 (0 to 0.015), not seen in 200 runs"]);
  const sim = await printed("sim");
  for (const [, , value] of rows) expect(sim).toContain(value);

  await press("Pin as baseline");
  expect(await page.getByText("for a player with no profile").count()).toBe(1);
  await enter(page, "dig", 2);
  // No run finds a relic, and nothing bounds their number, so the change has no interval.
  expect((await rowsOf(page, "Paired differences"))[2].slice(1, 5)).toEqual(["0", "0", "0", ""]);

  await tab("Expectations");
  expect(await page.locator(".verdict").textContent()).toMatch(
    /Broken mean\(gems\) >= 6, for keenFound: 5 \(exact\)\. Seed \d+ shows it\./,
  );
  const tested = await printed("test");
  for (const text of ["Broken: mean(gems) >= 6, for keen.", "0 expectations held, and 1 did not."])
    expect(tested).toContain(text);
  expect(await page.getByText("0 expectations held, and 1 did not.").count()).toBe(1);
});

test("Apply writes a value that the chosen profile sets into that profile", async () => {
  const { page, tab, press, save, read } = await openStudio("m.yaml", scratch({ "m.yaml": MINE }));
  await tab("Solve");
  await enter(page, "For", "keen");
  const search = {
    Vary: "dig",
    from: 1,
    to: 9,
    "in steps of": 1,
    "So that": "mean(ore)",
    this: 70,
  };
  for (const [label, value] of Object.entries(search))
    await page.getByLabel(label, { exact: true }).fill(String(value));
  await page.getByRole("combobox", { name: "is", exact: true }).selectOption("at least");
  await press("Search");
  await press("Apply dig = 7");
  await save();
  expect(read()).toBe(MINE.replace("dig: 3", "dig: 7"));
});
