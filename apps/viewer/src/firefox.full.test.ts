// The other tests hold each page in Chromium to the CLI's result. These hold Firefox to Chromium.
import { join } from "node:path";
import { expect, test } from "vitest";
import { openPage, ROOT, SOON, scratch, tickwork } from "./testing/browser.ts";
import { digestsJob } from "./testing/digests.ts";
import { openInFirefox } from "./testing/firefox.ts";
import { smallGates } from "./testing/gates.ts";
import { digestsOf } from "./testing/goldens.ts";

const PHONE = { width: 360, height: 740 };

test("every pure package gives Node's digests in Firefox", async () => {
  const { files, script } = await digestsJob();
  const dir = scratch({
    "goldens.js": script,
    "page.html": '<!doctype html><meta charset="utf-8"><script src="goldens.js"></script>',
  });
  const page = await openInFirefox(join(dir, "page.html"));
  const inFirefox = await page.evaluate((given) => goldens.digestsOf(given), files);
  expect(inFirefox).toEqual(await digestsOf(files));
}, 600_000);

/** Runs in a page: its words and figures, and how much is drawn. Null while it is at work. */
function contents() {
  if (!document.querySelector("h1") || document.querySelector("[aria-busy=true]")) return null;
  const all = (selector) => [...document.querySelectorAll(selector)];
  return {
    text: all("h1, h2, p, li, dt, dd, th, td, .gauge, .player").map((each) => each.textContent),
    charts: all("[_echarts_instance_] :is(svg, canvas)").length,
    nodes: all(".react-flow__node").length,
    arrows: all(".arrow").length,
  };
}

const type = (selector, text) => async (page) => {
  await page.focus(selector);
  await page.$eval(selector, (field) => field.select());
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
};
const click = (label) => (page) => page.click(`[aria-label="${label}"]`);
const FIRST_FIELD = ".field input:not([type=range], [type=checkbox])";
const MATCH = "combat match --catalog fixtures/combat/catalog.json";

async function expectAlike(args, act, options) {
  const { page: chromium, file } = await openPage(args, { viewport: PHONE, ...options });
  const firefox = await openInFirefox(file, PHONE);
  const before = await chromium.evaluate(contents);
  await expect.poll(() => firefox.evaluate(contents), SOON).toEqual(before);
  expect(await firefox.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    PHONE.width,
  );
  if (!act) return;
  await act(chromium);
  await act(firefox);
  await expect.poll(() => chromium.evaluate(contents), SOON).not.toBeOneOf([null, before]);
  const after = await chromium.evaluate(contents);
  await expect.poll(() => firefox.evaluate(contents), SOON).toEqual(after);
}

test.each([
  ["loop sim fixtures/loop/season.yaml --runs 100", type(FIRST_FIELD, "20")],
  ["loop diff fixtures/loop/season.yaml fixtures/loop/season-kinder.yaml --runs 100"],
  ["loop run fixtures/loop/hard-pity.json"],
  ["gacha odds fixtures/gacha/character.yaml", type(FIRST_FIELD, "2")],
  ["gacha plan fixtures/gacha/plan.yaml", type(FIRST_FIELD, "20")],
  ["gacha audit fixtures/gacha/character.yaml fixtures/gacha/pulls.csv"],
  [MATCH, click("Next round")],
  [`${MATCH} --engine lane`, click("Next tick")],
  ["story explore fixtures/story/kite_fair --runs 10", (page) => page.click("td button")],
  ["circuit run fixtures/circuit/airlock.yaml", click("Next tick")],
])("%s reads the same in Firefox, fits a phone, and answers alike", (command, act) =>
  expectAlike(command.split(" "), act),
);

test("the gates' page reads the same in Firefox", () => {
  const cwd = smallGates();
  return expectAlike(["combat", "gates", "gates.json"], null, { cwd, exit: 1 });
});

test("a story plays in Firefox as in the terminal, and keeps its place over a reload", async () => {
  const [game, cwd] = [join(ROOT, "fixtures/story/kite_fair"), scratch()];
  await tickwork(["story", "export", game, "--html", "game.html", "--seed", "1"], { cwd });
  const page = await openInFirefox(join(cwd, "game.html"), PHONE);
  const passages = () => page.$$eval("article > *", (all) => all.map((it) => it.textContent));
  await page.locator("button::-p-text(Begin)").click();
  await page.locator("button::-p-text(Carry her toolbag to the workshop)").click();
  await expect.poll(async () => (await passages()).join(), SOON).toContain("A Kite by Sunday");

  const read = await passages();
  const { stdout } = await tickwork(["story", "play", game], { cwd, input: "1\n" });
  expect(read.length).toBeGreaterThan(8);
  for (const text of read) expect(stdout).toContain(text);
  await page.reload();
  await expect.poll(passages, SOON).toEqual(read);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(
    PHONE.width,
  );
});
