import { expect, test } from "vitest";
import { enter, openPage, rowsOf, tickworkJson } from "../testing/browser.ts";

const RUN = ["circuit", "run", "fixtures/circuit/radio-door.yaml"];
const latches = async (page) =>
  (await rowsOf(page, "Devices")).map((row) => row[4]).filter(Boolean);

test("each tick, forwards or back, has the CLI's counters and latches", async () => {
  const { page } = await openPage(RUN);
  expect(await page.locator(".arrow").count()).toBe(4);
  for (const tick of ["3", "1", "2"]) {
    await page.getByLabel("tick", { exact: true }).fill(tick);
    const { hosts, devices, timeline } = await tickworkJson([...RUN, "--ticks", tick]);
    expect(await rowsOf(page, "Counters")).toEqual(
      hosts.map((it) =>
        [it.host_id, it.power, it.delivered, it.dropped, it.rejected, it.pending_deliveries].map(
          String,
        ),
      ),
    );
    expect(await latches(page)).toEqual(
      devices.flatMap(({ actuators }) => actuators.map((it) => it.latch_state)),
    );
    expect(await rowsOf(page, "Events")).toHaveLength(timeline.length);
    expect(await page.locator(".arrow.active").count()).toBe(1);
  }
});

test("a debug pulse releases the vault, which the remote cannot, and one with no receiver says why it failed", async () => {
  const { page } = await openPage(RUN);
  await enter(page, "Host", "vault");
  await page.getByRole("button", { name: "Debug pulse" }).press("Enter");
  await page.getByLabel("tick", { exact: true }).fill("4");
  expect(await latches(page)).toEqual(["released", "released"]);
  await page.getByRole("button", { name: "Reset" }).click();
  expect(await latches(page)).toEqual(["released", "engaged"]);
  await enter(page, "Host", "remote");
  await page.getByRole("button", { name: "Debug pulse" }).click();
  await page.getByLabel("Next tick").click();
  expect((await rowsOf(page, "Events"))[0]).toEqual([
    "4",
    "remote",
    "debug pulse",
    expect.stringMatching(/^failed: \w+\. ./),
  ]);
});
