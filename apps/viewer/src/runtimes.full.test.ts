import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { openFile, ROOT, scratch } from "./testing/browser.ts";
import { digestsOf } from "./testing/goldens.ts";

test("every pure package gives Node's digests in Chromium", async () => {
  const fixtures = join(ROOT, "fixtures");
  const files = Object.fromEntries(
    readdirSync(fixtures, { recursive: true })
      .filter((path) => statSync(join(fixtures, path)).isFile())
      .map((path) => [path, readFileSync(join(fixtures, path), "base64")]),
  );
  // The build fails if a main entry needs anything of Node's.
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "testing/goldens.ts")],
    bundle: true,
    write: false,
    globalName: "goldens",
    conditions: ["@tickwork/source"],
  });
  const page = await openFile(join(scratch({ "blank.html": "<!doctype html>" }), "blank.html"));
  await page.addScriptTag({ content: outputFiles[0].text });
  const inChromium = await page.evaluate((given) => goldens.digestsOf(given), files);
  expect(inChromium).toEqual(await digestsOf(files));
  expect(Object.keys(inChromium)).toEqual(
    expect.arrayContaining(["loop/rpg.yaml", "loop/launch.yaml run", "loop/wishes.yaml"]),
  );

  const vectors = JSON.parse(atob(files["combat/vectors/combat-replays.json"]));
  for (const { name, expected } of [...vectors.replays, ...vectors.bot_matches])
    expect(inChromium[name], name).toBe(expected.log_hash);
});
