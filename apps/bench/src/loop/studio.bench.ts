// Studio in Chromium. The times are taken inside the page, from a key press to what is then drawn.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeYaml } from "@tickwork/documents";
import { chromium, type Page } from "playwright-core";
import { report } from "../measure.ts";

const folder = "apps/bench/dist/studio";
mkdirSync(folder, { recursive: true });
for (const name of ["rpg.yaml", "levels.csv"])
  cpSync(join("fixtures/loop", name), join(folder, name));

const chains = Array.from({ length: 100 }, (_, i) => i);
const each = (name: string, value: unknown): object =>
  Object.fromEntries(chains.map((i) => [`${name}${i}`, value]));
const flows = chains.flatMap((i) => [
  `mine${i} -> ore${i}`,
  `ore${i} -> forge${i}`,
  `forge${i} -> bar${i}`,
  `bar${i} -> wear${i}`,
]);
writeFileSync(
  join(folder, "big.yaml"),
  writeYaml({
    sources: each("mine", null),
    converters: each("forge", null),
    drains: each("wear", null),
    pools: { ...each("ore", 0), ...each("bar", 0) },
    flows: Object.fromEntries(flows.map((ends, i) => [ends, ["3-7", 2, 3, 1][i % 4]])),
  }),
);

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});

const settled = (page: Page): Promise<unknown> =>
  page.waitForFunction(
    'document.querySelector(".live") && !document.querySelector("[aria-busy=true]")',
    null,
    { timeout: 0 },
  );

async function inStudio(file: string, use: (page: Page) => Promise<number[]>): Promise<number[]> {
  const server = spawn(process.execPath, [
    "apps/cli/dist/main.js",
    "studio",
    join(folder, file),
    "--port",
    "0",
    "--no-open",
  ]);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  try {
    await page.goto(String((await once(server.stdout, "data"))[0]).trim());
    await settled(page);
    return (await use(page)).sort((a, b) => a - b);
  } finally {
    await page.close();
    server.kill();
  }
}

const quantile = (sorted: readonly number[], q: number): number =>
  sorted[Math.ceil(q * sorted.length) - 1];

/** Lists in `times` how long each key waits until `isShown` holds, and a frame has been drawn. */
const timeKeys = (page: Page, isShown: string): Promise<unknown> =>
  page.evaluate(`window.times = [];
    addEventListener("keydown", ({ timeStamp }) => {
      const shown = () => document.querySelector(".figures dd")?.textContent;
      const before = shown();
      const look = () => (${isShown}) ? setTimeout(() => times.push(performance.now() - timeStamp)) : requestAnimationFrame(look);
      requestAnimationFrame(look);
    }, true)`);

const answers = await inStudio("rpg.yaml", async (page) => {
  await page.locator(".cm-line", { hasText: "fight_xp: 30" }).click();
  for (const key of [
    "Home",
    ...Array.from("parameters: { fight_xp: 3", () => "ArrowRight"),
    "Shift+ArrowLeft",
  ])
    await page.keyboard.press(key);
  await timeKeys(page, 'before !== shown() && !document.querySelector(".live.stale")');
  for (const [i, digit] of [..."456789245"].entries()) {
    await page.keyboard.press(digit);
    await page.waitForFunction(`times.length > ${i}`);
    await page.evaluate('getSelection().modify("extend", "backward", "character")');
    await settled(page);
  }
  return page.evaluate("times");
});
report(
  "rpg.yaml: from a typed digit to the first results, median",
  quantile(answers, 0.5),
  "ms",
  "300 or less",
);
report("  slowest of 9", quantile(answers, 1), "ms");

/** Words at 8 keys a second, with pauses long enough for the model to be read, drawn and run again. */
async function typing(page: Page): Promise<number[]> {
  await page.getByLabel("The model's text").press("Control+End");
  await page.keyboard.type("name: ");
  await timeKeys(page, "true");
  for (const word of "one two three four five six seven eight nine ten eleven twelve".split(" ")) {
    await page.keyboard.type(`${word} `, { delay: 120 });
    await page.waitForTimeout(500);
  }
  return page.evaluate("times");
}

writeFileSync(join(folder, "small.yaml"), "pools: { gold: 0 }\n");
const [small, big] = [await inStudio("small.yaml", typing), await inStudio("big.yaml", typing)];
report("500 nodes: from a key to its frame, median", quantile(big, 0.5), "ms");
report("  p95", quantile(big, 0.95), "ms", "50 or less");
report("  slowest", quantile(big, 1), "ms");
report("  p95 / that of a model with one node", quantile(big, 0.95) / quantile(small, 0.95), "x");
await browser.close();
