import { join } from "node:path";
import { expect, test } from "vitest";
import { openFile, scratch } from "./testing/browser.ts";
import { digestsJob } from "./testing/digests.ts";
import { digestsOf } from "./testing/goldens.ts";

test("every pure package gives Node's digests in Chromium", async () => {
  const { files, script } = await digestsJob();
  const page = await openFile(join(scratch({ "blank.html": "<!doctype html>" }), "blank.html"));
  await page.addScriptTag({ content: script });
  const inChromium = await page.evaluate((given) => goldens.digestsOf(given), files);
  expect(inChromium).toEqual(await digestsOf(files));
  expect(Object.keys(inChromium)).toEqual(
    expect.arrayContaining(["loop/rpg.yaml", "loop/launch.yaml run", "loop/wishes.yaml"]),
  );

  const vectors = JSON.parse(atob(files["combat/vectors/combat-replays.json"]));
  for (const { name, expected } of [...vectors.replays, ...vectors.bot_matches])
    expect(inChromium[name], name).toBe(expected.log_hash);
});
