import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { startStudio } from "../../../cli/src/testing/studio.ts";
import { enter, openUrl, ROOT, SOON, scratch, settled } from "./browser.ts";

export { startStudio };

/** A folder that holds the example models, and these files. */
export function examples(files) {
  const cwd = scratch(files);
  cpSync(join(ROOT, "fixtures/loop"), cwd, { recursive: true, force: false });
  return cwd;
}

export async function openStudio(file, cwd, options) {
  const server = await startStudio([...(file ? [file] : []), "--no-open"], { cwd });
  const page = await openUrl(server.address, {
    allowed: new URL(server.address).origin,
    viewport: { width: 1440, height: 900 },
    ...options,
  });
  await settled(page);
  const button = (name) => page.getByRole("button", { name, exact: true });
  return {
    ...server,
    page,
    button,
    read: (name = file) => readFileSync(join(cwd, name), "utf8"),
    async press(name) {
      await button(name).click();
      await settled(page);
    },
    async tab(name) {
      await page.getByRole("tab", { name }).click();
      await settled(page);
    },
    async add(kind, name) {
      await enter(page, "Add a", { label: kind });
      await enter(page, kind === "Expectation" ? "that" : "called", name);
    },
    async save() {
      await page.keyboard.press("Control+s");
      await expect
        .poll(() => page.getByLabel("State of the files").textContent(), SOON)
        .toBe("Saved");
    },
  };
}

/** The lines of `after` that `before` lacks, and the other way round. */
export function changedLines(before, after) {
  const only = (a, b) =>
    a.split("\n").filter((line) => line !== "" && !b.split("\n").includes(line));
  return { added: only(after, before), removed: only(before, after) };
}
