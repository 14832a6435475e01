import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import {
  enter,
  expectShown,
  figuresOf,
  openPage,
  ROOT,
  rowsOf,
  scratch,
  tickwork,
} from "../testing/browser.ts";
import { smallGates } from "../testing/gates.ts";

const CATALOG = ["--catalog", "fixtures/combat/catalog.json"];
const gauges = async (page, name) =>
  (await page.locator(`[data-name=${name}] b`).allTextContents()).map((text) =>
    Number(text.replace(",", "")),
  );

test("a duel plays, steps and scrubs to the hp that the CLI's log has", async () => {
  const { page, result } = await openPage(["combat", "match", ...CATALOG, "--seed", "5"]);
  const [hp, active] = [await gauges(page, "hp"), [0, 0]];
  for (let round = 0; round <= result.at; round++) {
    for (const event of result.log.events.filter((each) => each.round === round)) {
      if (event.type === "entered") active[event.slot] = event.pet;
      if ("hp" in event) hp[3 * event.slot + active[event.slot]] = event.hp;
    }
    await page.getByLabel("Next round").click();
    expect(await gauges(page, "hp")).toEqual(hp);
  }
  expect((await rowsOf(page, "So far"))[0][1]).toBe(result.account.at(-1).lines.join(""));
  expect(await page.locator("code").textContent()).toBe(result.log_hash);
  await page.getByRole("button", { name: "Play" }).click();
  await page.getByText(/^round 1 of/).waitFor();
});

test("a stored lane log scrubs to each blow on a core", async () => {
  const file = `${scratch()}/lane.json`;
  await tickwork(["combat", "match", ...CATALOG, "--engine", "lane", "--seed", "7", "--out", file]);
  const { page, result } = await openPage(["combat", "replay", file, ...CATALOG]);
  const blows = result.ok.log.events.filter(({ type }) => type === "core_damaged");
  expect(blows).not.toEqual([]);
  for (const { tick, slot, hp } of blows) {
    await page.getByLabel("tick", { exact: true }).fill(String(tick + 1));
    expect((await gauges(page, "core"))[slot]).toBe(hp);
  }
});

test("a log that differs from its replay says so, and opens at the round", async () => {
  const file = `${scratch()}/duel.json`;
  await tickwork(["combat", "match", ...CATALOG, "--out", file]);
  const log = JSON.parse(readFileSync(file, "utf8"));
  const event = log.events.findLast(({ type }) => type === "damaged");
  event.amount = 9999;
  writeFileSync(file, JSON.stringify(log));
  const { page, result } = await openPage(["combat", "replay", file, ...CATALOG], { exit: 1 });
  expect(await page.locator("h1").textContent()).toContain("differs from its replay");
  const shown = await page.locator(".departure dd").allTextContents();
  expect(shown.map((text) => JSON.parse(text))).toEqual([event, result.difference.replayed]);
  expect(await page.getByLabel("round", { exact: true }).inputValue()).toBe(String(event.round));
});

test("the gates' page opens on the engine that failed, and marks the loadouts at fault", async () => {
  const config = {
    ...JSON.parse(readFileSync(`${ROOT}/fixtures/combat/gates.json`, "utf8")),
    catalog: `${ROOT}/fixtures/combat/formats/catalog-v1.json`,
    report: "report.json",
    seed: 7,
  };
  const cwd = scratch({ "gates.json": config });
  const { page, result } = await openPage(["combat", "gates", "gates.json"], { cwd, exit: 1 });
  const [duel, lane] = result.engines;
  expect([duel.pass, lane.pass]).toEqual([true, false]);
  expect(await page.getByLabel("Engine").inputValue()).toBe("lane");
  const marked = (await rowsOf(page, "Loadouts")).filter(([name]) => name.includes("over 65%"));
  expect(marked.map(([name]) => name.split(" ✗")[0])).toEqual([lane.loadouts[0].name]);
  expect((await rowsOf(page, "Pairs"))[0][0]).toContain(lane.pairs[0].name);
}, 300_000);

test("the gates' page has the CLI's verdicts, win rates and matchups", async () => {
  const cwd = smallGates();
  // So few teams have a clear best, and the page must say so.
  const { page, result } = await openPage(["combat", "gates", "gates.json"], { cwd, exit: 1 });
  const verdicts = result.engines.flatMap((each) => each.verdicts);
  for (const [i, row] of (await rowsOf(page, "Verdicts")).entries()) {
    expect(row[0]).toContain(verdicts[i].pass ? "pass" : "fail");
    expect(row[3].endsWith(" or more")).toBe(verdicts[i].orMore);
    expectShown(row[3].replace(" or more", ""), verdicts[i].value);
  }
  for (const { engine, members, loadouts, matchups } of result.engines) {
    await enter(page, "Engine", engine);
    const rows = await rowsOf(page, "Members");
    for (const [i, { rate }] of members.entries()) expectShown(rows[i][1], rate);
    const map = page.getByLabel("Heat map");
    const cell = (await map.boundingBox()).width / loadouts.length;
    await map.click({ position: { x: 5.5 * cell, y: 2.5 * cell } });
    const shown = (await figuresOf(page))["the row's win rate"];
    expectShown(shown, matchups[loadouts[2].index][loadouts[5].index]);
  }
});
