import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import { scratch, tickwork } from "../../../cli/src/testing/cli.ts";

export { ROOT, scratch, tickwork, tickworkJson } from "../../../cli/src/testing/cli.ts";

/** Long enough for a busy machine. No test measures time. */
export const SOON = { timeout: 60_000 };

const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
afterAll(() => browser.close());

/** Opens a file. The test fails on any console error, dialog or request for something else. */
export function openFile(file, options) {
  return openUrl(pathToFileURL(file).href, options);
}

/** The same for an address. Console messages that match `expected` are no faults. */
export async function openUrl(url, { allowed = "blob:", expected = /^$/, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, ...options });
  const page = await context.newPage();
  page.setDefaultTimeout(SOON.timeout);
  const faults = [];
  page.on(
    "console",
    (message) =>
      ["error", "warning"].includes(message.type()) &&
      !expected.test(message.text()) &&
      faults.push(message.text()),
  );
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("dialog", (dialog) => faults.push(`dialog ${dialog.message()}`) && dialog.dismiss());
  page.on(
    "request",
    (request) =>
      request.url() === url ||
      ["blob:", allowed].some((start) => request.url().startsWith(start)) ||
      faults.push(request.url()),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

/** Runs a command with `--html` and `--json`, and gives its page and its result. */
export async function openPage(args, { cwd, exit = 0, ...options } = {}) {
  const file = join(scratch(), "page.html");
  const { code, stdout, stderr } = await tickwork(
    [...args, "--html", file, "--json"],
    cwd && { cwd },
  );
  expect(code, stderr).toBe(exit);
  const page = await openFile(file, options);
  await settled(page);
  return { page, file, result: JSON.parse(stdout) };
}

export async function settled(page) {
  await page.waitForFunction(
    () => document.querySelector("h1") && !document.querySelector("[aria-busy=true]"),
  );
}

/** Types into a field, or picks from a list, and waits for the page's answer. */
export async function enter(page, label, value) {
  const field = page.getByLabel(label, { exact: true });
  if (await field.evaluate((element) => element.tagName === "SELECT"))
    await field.selectOption(value);
  else await field.fill(String(value)).then(() => field.press("Enter"));
  await settled(page);
}

export function rowsOf(page, name) {
  return page
    .getByRole("table", { name, exact: true })
    .evaluate((table) =>
      Array.from(table.tBodies[0].rows, (row) => Array.from(row.cells, (cell) => cell.textContent)),
    );
}

/** The headline figures within a locator, by name. */
export function figuresOf(within) {
  return within
    .locator(".figures div")
    .evaluateAll((items) =>
      Object.fromEntries(
        items.map(({ children: [name, value] }) => [name.textContent, value.textContent]),
      ),
    );
}

/** That `text` is `value`, rounded to the digits that it shows. A percentage is of 1. */
export function expectShown(text, value) {
  const scaled = text.endsWith("%") ? 100 * value : value;
  const digits = text.replace(/[,%+]/g, "");
  const unit = 10 ** -(digits.split(".")[1]?.length ?? 0);
  expect(Math.abs(Number(digits) - scaled), `${text} for ${value}`).toBeLessThanOrEqual(
    unit / 2 + 1e-9,
  );
}

/** Presses a button, and gives the path of the file that it downloads. */
export async function downloaded(page, button) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: button }).click(),
  ]);
  const path = join(scratch(), file.suggestedFilename());
  await file.saveAs(path);
  return path;
}
