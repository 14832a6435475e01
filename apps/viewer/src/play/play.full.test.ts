import { cpSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { says, standIn, streams } from "../../../../packages/turn-pipeline/src/testing/stand-in.ts";
import { openFile, ROOT, SOON, scratch, tickwork } from "../testing/browser.ts";

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };

/** The example in a folder of another name, exported and opened. */
async function exported(options, edits = []) {
  const cwd = scratch();
  const file = join(cwd, "game.html");
  cpSync(join(ROOT, "fixtures/story/kite_fair"), join(cwd, "My game"), { recursive: true });
  const publish = async (...changes) => {
    for (const [name, from, to] of changes) {
      const path = join(cwd, "My game", name);
      writeFileSync(path, readFileSync(path, "utf8").replaceAll(from, to));
    }
    const env = { OPENAI_API_KEY: "sk-of-the-author" };
    const { code, stderr } = await tickwork(
      ["story", "export", "My game", "--html", file, "--seed", "1"],
      { cwd, env },
    );
    expect(code, stderr).toBe(0);
  };
  await publish(...edits);
  const page = await openFile(file, options);
  const press = async (...names) => {
    for (const name of names)
      await page
        .getByRole("button", { name, exact: typeof name === "string" })
        .first()
        .click();
  };
  const shows = (selector, text) =>
    expect.poll(() => page.locator(selector).last().innerText(), SOON).toContain(text);
  return { cwd, file, page, publish, press, shows };
}

test("kite_fair is played to an ending on a phone, with a reload on the way", async () => {
  const { page, press, shows } = await exported(PHONE);
  await press(
    "Begin",
    "Carry her toolbag to the workshop",
    "Take Willow spars",
    "Go to The Green",
    "Go to The Chandlery",
  );
  await press("Buy or sell", "Buy Red paper for £4.00", "Buy Twine for £3.00");
  await shows("#Shop", "You have £5.00.");
  await press("Buy Oilskin for £5.00", "Buy Twine for £3.00");
  await shows("[role=status]", "You cannot afford £3.00.");
  await press("Undo");
  await shows("#Shop", "You have £5.00.");

  await page.reload();
  await shows("article", "money -£3.00, Twine +1");
  await press(
    "Places",
    "Go to Odile's Workshop",
    "Places",
    "Build your kite",
    "Put the day behind you, and sleep",
    "Wait",
  );
  await press(
    "Places",
    "Go to Windle Hill",
    "Places",
    "Give the judges your name",
    "Keep it low and steady",
  );
  await shows("article", "Your kite goes up, stays up and comes down whole.");
  await shows("article", "The end.");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test("the keyboard alone plays, the focus follows the story, and the terminal says the same", async () => {
  const { cwd, page, shows } = await exported();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await shows("article:focus", "The bus leaves you");
  await page.keyboard.press("1");
  await shows("article:focus", "A Kite by Sunday");
  const { stdout } = await tickwork(["story", "play", "My game"], { cwd, input: "1\n" });
  const passages = await page.locator("article > *").allTextContents();
  expect(passages.length).toBeGreaterThan(8);
  passages.reduce((from, text) => {
    expect(stdout.slice(from)).toContain(text);
    return stdout.indexOf(text, from) + text.length;
  }, 0);
});

test("a story that is too long to show whole says so", async () => {
  const { page, press, shows } = await exported();
  await press("Begin", ...Array(10).fill("Wait"));
  expect(await page.locator("main").innerText()).not.toContain("Earlier turns");
  await page.reload();
  await shows("main", "Earlier turns are not shown.");
});

test("slots outlive a new export with a renamed item, and files pass to the CLI and back", async () => {
  const { cwd, page, publish, press, shows } = await exported();
  await press(
    "Begin",
    "Saves",
    "Save in a new slot",
    "Carry her toolbag to the workshop",
    "Save in a new slot",
  );
  const [download] = await Promise.all([page.waitForEvent("download"), press("Download a file")]);
  const save = join(cwd, "save.json");
  await download.saveAs(save);
  const played = await tickwork(["story", "play", "My game", "--save", save], {
    cwd,
    input: "take spars\n",
  });
  expect(played.stdout).toContain("Resumed after turn 2.\n");

  await publish(
    ["things.yaml", "id: shell,", "id: whelk, was: shell,"],
    ["people.yaml", "shell", "whelk"],
    ["places.yaml", "shell", "whelk"],
  );
  await page.reload();
  await shows("[role=status]", "The game has changed");
  await press("Saves", /^Load Off the Bus, turn 1/, "Items");
  await shows("#Items", "Whelk shell ×2");
  await press("Saves");
  await page
    .getByLabel("Open a file")
    .setInputFiles({ name: "cat.json", mimeType: "text/plain", buffer: Buffer.from("cat") });
  await shows("[role=status]", "cat.json is not a saved game.");
  await page.getByLabel("Open a file").setInputFiles(save);
  await shows("[role=status]", "Loaded.");
  await press("Items");
  await shows("#Items", "Willow spars");
});

test("an autosave that cannot be opened is kept, and a full store is reported", async () => {
  const { page, press, shows } = await exported();
  await page.evaluate(() => localStorage.setItem("tickwork-story/1/kite_fair/auto", "{cut"));
  await page.reload();
  await shows("[role=status]", "is kept under Saves");
  await press("Begin");
  expect(await page.evaluate(() => Object.values(localStorage).join())).toContain("{cut");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("Full.");
    };
  });
  await press("Wait");
  await shows("[role=status]", "not keeping your game");
});

test("a player's model tells the story, and no key reaches the page, its storage or a save", async () => {
  const key = "sk-of-the-player";
  const { baseUrl, requests } = await standIn(
    streams(["<think>Hm.</think>", "Gulls <b>wheel</b>."]),
    says('{"safety": {"ok": true}, "meters": {"pip.trust": 5}}'),
  );
  const { file, page, press, shows } = await exported({ allowed: baseUrl });
  await press("Begin", "Model");
  for (const [label, value] of Object.entries({ Address: baseUrl, Model: "m", Key: key }))
    await page.getByRole("textbox", { name: label, exact: true }).fill(value);
  await press("Attach");
  await page.getByLabel("Your own words").fill("Hello");
  await press("Say");
  await shows("article", "You say: 'Hello'\n\nGulls <b>wheel</b>.\n\nPip's trust +5");
  expect(requests[0].headers.authorization).toBe(`Bearer ${key}`);
  const kept = await page.evaluate(() =>
    JSON.stringify([localStorage, sessionStorage, document.documentElement.outerHTML]),
  );
  expect(kept + readFileSync(file, "utf8")).not.toContain("sk-of-the");
});

test("an author's text stays text, and the page is under 300 KB without its game", async () => {
  const title = "</script><img src=x onerror=alert(1)>";
  const { shows } = await exported(undefined, [["game.yaml", "The Kite Fair", title]]);
  await shows("h1", title);
  expect(statSync(join(ROOT, "apps/cli/dist/pages/play.html")).size).toBeLessThan(300_000);
});
