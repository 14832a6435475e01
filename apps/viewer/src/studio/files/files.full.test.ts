import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { downloaded, enter, rowsOf, SOON, scratch, settled } from "../../testing/browser.ts";
import { openStudio, startStudio } from "../../testing/studio.ts";

const modelWith = (wage) => `run: { steps: 10 }
parameters: { wage: ${wage} } # a day
tables: { bonus: bonus.csv }
pools: { gold: 0 }
rules:
  work:
    gain:
      gold: wage + bonus[1].gold
`;
const folder = (model = modelWith(5)) =>
  scratch({ "m.yaml": model, "bonus.csv": "day,gold\n1,0\n" });
const expectGold = (page, gold) =>
  expect.poll(async () => (await rowsOf(page, "Final values"))[0][1], SOON).toBe(gold);

test("a change on disk shows up live, and a clash with unsaved edits asks", async () => {
  const cwd = folder();
  const { page, press, save, read, button } = await openStudio("m.yaml", cwd);
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  write("m.yaml", modelWith(6));
  await expectGold(page, "60");
  write("bonus.csv", "day,gold\n1,1\n");
  await expectGold(page, "70");

  await enter(page, "wage", 9);
  write("m.yaml", modelWith(7));
  await page.keyboard.press("Control+s");
  expect(await page.getByRole("alertdialog").textContent()).toMatch(/wage: 9.*wage: 7/);
  expect(await button("Save").isEnabled()).toBe(false);
  expect(read()).toBe(modelWith(7));
  await press("Take the disk's");
  await expectGold(page, "80");
  await press("Undo");
  await expectGold(page, "100");
  write("m.yaml", modelWith(8));
  await press("Keep mine");
  await save();
  expect(read()).toBe(modelWith(9));

  rmSync(join(cwd, "m.yaml"));
  await page.getByText("Unsaved").waitFor();
  await save();
  expect(read()).toBe(modelWith(9));
  expect(readdirSync(cwd).sort()).toEqual(["bonus.csv", "m.yaml"]);
});

test("edits survive a reload, Back and a stopped server, and keep the file's line ends", async () => {
  const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
  const cwd = folder(windows(modelWith(5)));
  const { page, press, save, read, stop } = await openStudio("m.yaml", cwd, {
    expected: /Failed to load resource/,
  });
  await enter(page, "wage", 8);
  await press("bonus");
  await enter(page, "Row 2, column 2", 1);
  await page.reload();
  await expectGold(page, "90");
  await page.goto("about:blank");
  await page.goBack();
  await expectGold(page, "90");

  await stop();
  await page.getByText("The server has stopped").waitFor();
  await enter(page, "wage", 9);
  await expectGold(page, "100");
  expect(await downloaded(page, "Download m.yaml")).toMatch(/m\.yaml$/);
  await page.goto("about:blank");
  await page.goto((await startStudio(["m.yaml", "--no-open"], { cwd })).address);
  await expectGold(page, "100");
  await save();
  expect([read(), read("bonus.csv")]).toEqual([windows(modelWith(9)), "day,gold\n1,1\n"]);
  await page.reload();
  await settled(page);
  expect(await page.getByLabel("State of the files").textContent()).toBe("Saved");
});

test("a second tab leaves the first one's edits alone", async () => {
  const { page, address } = await openStudio("m.yaml", folder());
  await enter(page, "wage", 8);
  const second = await page.context().newPage();
  await second.goto(address);
  await expectGold(second, "50");
  await second.close();
  await page.reload();
  await expectGold(page, "80");
});

test("edits to different lines, here and on disk, are both kept, even after a reload", async () => {
  const csv = (first, last) => `day,gold\r\n1,${first}\r\n2,0\r\n3,${last}\r\n`;
  const cwd = scratch({ "m.yaml": modelWith(5), "bonus.csv": csv(0, 0) });
  const { page, press, save, read, button } = await openStudio("m.yaml", cwd);
  const richer = (wage) => modelWith(wage).replace("gold: 0", "gold: 100");
  await enter(page, "wage", 9);
  writeFileSync(join(cwd, "m.yaml"), modelWith(7));
  await page.getByRole("alertdialog").waitFor();
  expect(await button("Keep both").count()).toBe(0);
  writeFileSync(join(cwd, "m.yaml"), richer(5));
  await page.reload();
  await press("Keep both");
  await press("bonus");
  await enter(page, "Row 2, column 2", 1);
  writeFileSync(join(cwd, "bonus.csv"), csv(0, 3));
  await press("Keep both");
  await expectGold(page, "200");
  await save();
  expect([read(), read("bonus.csv")]).toEqual([richer(9), csv(1, 3)]);
});
