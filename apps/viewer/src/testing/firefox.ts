// Playwright drives only its own build of Firefox, so Debian's is driven over WebDriver BiDi.
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { afterAll, expect, onTestFinished } from "vitest";

const firefox = await launch({
  browser: "firefox",
  executablePath:
    process.env.FIREFOX ?? execFileSync("which", ["firefox-esr"], { encoding: "utf8" }).trim(),
  timeout: 120_000,
  protocolTimeout: 600_000,
  // Left to itself, a new profile fetches lists and add-ons. No test needs the network.
  extraPrefsFirefox: { "network.dns.disabled": true },
});
afterAll(() => firefox.close());

/** Opens a file. The test fails on any error that the page throws or logs. */
export async function openInFirefox(file, viewport = { width: 1280, height: 900 }) {
  const context = await firefox.createBrowserContext();
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.setViewport(viewport);
  await page.goto(pathToFileURL(file).href);
  return page;
}
