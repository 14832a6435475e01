import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { enter, openPage, ROOT, rowsOf, SOON, tickworkJson } from "../testing/browser.ts";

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

test("a debug pulse releases the vault, which the remote cannot, and a host with no receiver is offered none", async () => {
  const { page } = await openPage(RUN);
  await enter(page, "Host", "vault");
  await page.getByRole("button", { name: "Debug pulse" }).press("Enter");
  await page.getByLabel("tick", { exact: true }).fill("4");
  expect(await latches(page)).toEqual(["released", "released"]);
  await page.getByRole("button", { name: "Reset" }).click();
  expect(await latches(page)).toEqual(["released", "engaged"]);
  expect(
    await page.getByLabel("Host", { exact: true }).locator("option").allTextContents(),
  ).toEqual(["cargo-bay", "vault"]);
});

const EXAMPLES = [
  ...readdirSync(join(ROOT, "fixtures/circuit")).filter((name) => name.endsWith(".yaml")),
  "own-part/fuse.yaml --handlers fixtures/circuit/own-part/handlers.mjs",
];

test.each(EXAMPLES)(
  "%s steps to its end and back, with the CLI's wires, levels and supplies",
  async (example) => {
    const { page, result } = await openPage(`circuit run fixtures/circuit/${example}`.split(" "));
    const { boards, parts, supplies, tick: last } = result;
    const shown = () =>
      page.evaluate(() => Array.from(document.querySelectorAll("table"), (it) => it.textContent));
    const seen = [];
    await page.getByLabel("Previous tick").click();
    for (let tick = 0; tick < last; tick++) {
      seen.push(await shown());
      await page.getByLabel("Next tick").dispatchEvent("click");
    }

    const levels = parts.flatMap(({ part_id, outputs }) =>
      outputs.map(({ port_id, level }) => [`${part_id}.${port_id}`, level]),
    );
    const high = boards
      .flatMap(({ wires }) => wires)
      .filter((it) => new Map(levels).get(`${it.first_module}.${it.first_port}`));
    await expect.poll(() => page.locator(".arrow.high").count(), SOON).toBe(high.length);
    const waves = (await rowsOf(page, "Waveforms")).map((row) => row.slice(0, 2));
    for (const [port, level] of levels)
      expect(waves).toContainEqual([port, { true: "on", false: "off" }[level] ?? `${level}`]);
    if (supplies.length > 0)
      expect((await rowsOf(page, "Supplies"))[0][3]).toBe(
        supplies[0].granted_mw.toLocaleString("en"),
      );

    while (seen.length > 0) {
      await page.getByLabel("Previous tick").dispatchEvent("click");
      expect(await shown()).toEqual(seen.pop());
    }
  },
);
