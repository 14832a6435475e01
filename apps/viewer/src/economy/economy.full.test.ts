import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  downloaded,
  enter,
  expectShown,
  figuresOf,
  openPage,
  ROOT,
  rowsOf,
  SOON,
  scratch,
  settled,
  tickworkJson,
} from "../testing/browser.ts";

const PITY = "fixtures/loop/hard-pity.yaml";
const graphFile = () =>
  JSON.parse(readFileSync(join(ROOT, "fixtures/loop/hard-pity.json"), "utf8"));
const shownIn = (page, title) => page.locator(`.symbol[title^="${title} ("] b`).textContent();
const status = async (page) =>
  (await page.locator("footer").textContent()) +
  (await page.getByRole("complementary").getByRole("status").textContent());
const inspect = (page, label) => enter(page, "Node or edge", { label });

async function expectFinals(page, { final, pools }) {
  const rows = await rowsOf(page, "Final values");
  expect(rows).toHaveLength(pools.length);
  for (const [title, mean, , ...rest] of rows) {
    const { summary } = final[pools.find(({ id, label }) => [id, label].includes(title)).id];
    for (const [i, key] of ["mean", "min", "p10", "p50", "p90", "max"].entries())
      expectShown([mean, ...rest][i], summary[key]);
  }
}

test("a run plays, steps and scrubs by keyboard, with the CLI's values, flows and firings", async () => {
  const { page, result } = await openPage(["loop", "run", PITY, "--seed", "7", "--trace"]);
  const expectStep = async (step) => {
    expect(await page.locator(".player output").textContent()).toBe(`step ${step} of 100`);
    for (const [id, values] of Object.entries(result.values))
      expectShown(await shownIn(page, id), values[step]);
    const { fired, events } = result.reports[step - 1];
    expect((await page.locator(".symbol.fired span").allTextContents()).sort()).toEqual(
      fired.toSorted(),
    );
    expect(await page.locator(".arrow.active:not(.dashed)").count()).toBe(events.length);
  };
  await page.getByLabel("Next step").press("Enter");
  await expectStep(2);
  await page.keyboard.press("Tab");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await expectStep(99);
  await page.getByRole("button", { name: "Play" }).press("Space");
  await page.getByText("step 100 of 100").waitFor();
  await expectStep(100);

  await enter(page, "Seed", 8);
  const other = await tickworkJson(["loop", "run", PITY, "--seed", "8"]);
  expect(other.values.ssr[100]).not.toBe(result.values.ssr[100]);
  expectShown(await shownIn(page, "ssr"), other.values.ssr[100]);
});

test("the timeline marks a label that did not apply differently from one that did", async () => {
  const { page, result } = await openPage(["loop", "run", PITY, "--trace"]);
  const [, ...marks] = (await rowsOf(page, "Timeline")).find(([title]) =>
    title.startsWith("ssr_hit → pity"),
  );
  const applied = result.reports
    .slice(0, 20)
    .map(({ stateEvents }) => stateEvents.find(({ from }) => from === "ssr_hit").effect.applied);
  expect(marks).toEqual(applied.map((did) => (did ? "●" : "○")));
  expect(new Set(marks).size).toBe(2);
});

test("a changed Parameter gives the CLI's numbers, and so does the downloaded short form", async () => {
  const sim = ["--runs", "3000", "--seed", "5"];
  const { page, result } = await openPage(["loop", "sim", PITY, ...sim]);
  await expectFinals(page, result);
  expect(
    await page
      .getByRole("img", { name: /^Percentile bands/ })
      .locator("path")
      .count(),
  ).toBeGreaterThan(4);
  await enter(page, "ceiling", 5);
  const changed = await tickworkJson(["loop", "sim", PITY, ...sim, "--set", "ceiling=5"]);
  expect(changed.digest).not.toBe(result.digest);
  await expectFinals(page, changed);
  const file = await downloaded(page, "Download model");
  expect(file).toMatch(/hard-pity\.yaml$/);
  expect((await tickworkJson(["loop", "sim", file, ...sim])).digest).toBe(changed.digest);
  await page.getByText("Reset").click();
  await expectFinals(page, result);
});

test("the page answers while a long simulation runs, and a new request ends it", async () => {
  const { page } = await openPage(["loop", "sim", PITY, "--runs", "100"]);
  await enter(page, "Steps", 20_000);
  await page.getByLabel("Runs", { exact: true }).fill("10000000");
  await page.keyboard.press("Enter");
  await page.getByLabel("Next step").click();
  await page.getByText(/^step 2 of/).waitFor();
  expect(await page.locator(".live").getAttribute("aria-busy")).toBe("true");
  await enter(page, "Runs", 10);
  await expectFinals(
    page,
    await tickworkJson(["loop", "sim", PITY, "--runs", "10", "--steps", "20000"]),
  );
});

test("the Inspector edits timing and when, reads the edge back, and shows diagnostics and the digest", async () => {
  const model = { ...graphFile(), scribbles: { kept: [1, null] } };
  model.nodes[0].data.colour = "teal";
  const cwd = scratch({ "model.json": model });
  const sim = ["loop", "sim", "--runs", "500"];
  const { page } = await openPage([...sim, "model.json"], { cwd });
  const sentence = () => page.locator(".sentence").textContent();

  await page.locator('.symbol[title^="Tickets"]').click();
  await enter(page, "label", "Passes");
  expect(await status(page)).toContain("digest unchanged");
  await enter(page, "capacity", 5);
  expect(await status(page)).toMatch(/Edit refused.*\[initial-over-capacity]/);
  expect(await page.locator(".live").getAttribute("class")).toContain("stale");
  expect(await page.locator(".settings .problem").textContent()).toContain("capacity");
  await enter(page, "capacity", "");

  await inspect(page, "SSR hit → Pity (state)");
  expect(await sentence()).toBe("After the pulls, if SSR hit fired in this step, set Pity to 0.");
  await enter(page, "when", "");
  expect(await sentence()).toBe("This edge does nothing.");
  expect(await status(page)).toMatch(/digest changed.*\[label-when]/);
  await enter(page, "timing", "phase0");
  expect(await status(page)).toContain("[label-source]");
  await enter(page, "timing", "afterPull");
  expect(await status(page)).toContain("digest unchanged");
  await enter(page, "expr", "=1");

  const file = await downloaded(page, "Download model");
  model.nodes[0].data.label = "Passes";
  model.edges.find(({ source, target }) => source === "ssr_hit" && target === "pity").data.expr =
    "=1";
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(model);
  await expectFinals(page, await tickworkJson([...sim, file]));
});

test("exact, sweep and diff show the CLI's numbers, before and after a change", async () => {
  const questions = [
    [
      ["exact", PITY, "--track", "ssr", "--metric", "chance(ssr > 30)"],
      async (page, { final, metrics }) => {
        expectShown((await rowsOf(page, "Exact values"))[0][1], final.ssr.mean);
        expectShown((await figuresOf(page))["chance(ssr > 30)"], metrics[0].value);
      },
    ],
    [
      ["sweep", PITY, "--runs", "300", "--vary", "ceiling=2..4:1", "--metric", "mean(ssr)"],
      async (page, { points }) => {
        const rows = await rowsOf(page, "Points");
        for (const [i, { estimates }] of points.entries())
          expectShown(rows[i][1], estimates[0].value);
      },
    ],
    [
      [
        "diff",
        "fixtures/loop/season.yaml",
        "fixtures/loop/season-kinder.yaml",
        "--runs",
        "300",
        "--metric",
        "mean(pity)",
      ],
      async (page, { differences: [{ before, after, change }] }) => {
        const [row] = await rowsOf(page, "Paired differences");
        for (const [i, { value }] of [before, after, change].entries())
          expectShown(row[i + 1], value);
      },
    ],
  ];
  for (const [args, expectResult] of questions) {
    const { page, result } = await openPage(["loop", ...args]);
    await expectResult(page, result);
    await enter(page, "Steps", 70);
    await expectResult(page, await tickworkJson(["loop", ...args, "--steps", "70"]));
  }
});

test("markup in a label is text, and Korean and Japanese labels fit", async () => {
  const labels = [
    "</script><img src=x onerror=alert(1)><!--",
    "프리미엄 픽업 천장 카운터",
    "ピックアップ確定の天井カウント",
    "{a|b} $& __proto__",
  ];
  const model = { ...graphFile(), name: labels[0] };
  for (const [i, label] of labels.entries()) model.nodes[6 + i].data.label = label;
  const { page } = await openPage(["loop", "sim", "model.json", "--runs", "50"], {
    cwd: scratch({ "model.json": model }),
  });
  expect(await page.locator("h1").textContent()).toBe(labels[0]);
  await page.getByRole("img", { name: "Values by step" }).hover();
  await expect
    .poll(
      () => page.getByRole("img", { name: "Values by step" }).locator("div span").allTextContents(),
      SOON,
    )
    .toEqual(expect.arrayContaining(labels));
  expect(await page.locator("img").count()).toBe(0);
  for (const label of labels.slice(1)) {
    const caption = page.locator(".symbol span", { hasText: label });
    expect(
      await caption.evaluate((it) =>
        [it.scrollWidth - it.clientWidth, it.scrollHeight - it.clientHeight].every(
          (over) => over <= 2,
        ),
      ),
    ).toBe(true);
  }
});

test("a million runs make no larger page than a thousand, but for their digits", async () => {
  const size = async (runs) =>
    statSync((await openPage(["loop", "sim", PITY, "--runs", runs, "--steps", "20"])).file).size;
  expect((await size("1000000")) - (await size("1000"))).toBeLessThan(2000);
});

test("a diagram of 500 nodes is laid out, stepped and inspected", async () => {
  const chains = Array.from({ length: 100 }, (_, i) => i);
  const each = (name, value) => Object.fromEntries(chains.map((i) => [`${name}${i}`, value]));
  const flows = chains.flatMap((i) => [
    `mine${i} -> ore${i}`,
    `ore${i} -> forge${i}`,
    `forge${i} -> bar${i}`,
    `bar${i} -> wear${i}`,
  ]);
  const model = {
    sources: each("mine", null),
    converters: each("forge", null),
    drains: each("wear", null),
    pools: { ...each("ore", 0), ...each("bar", 0) },
    flows: Object.fromEntries(flows.map((ends, i) => [ends, [5, 2, 3, 1][i % 4]])),
  };
  const { page, result } = await openPage(["loop", "run", "big.json"], {
    cwd: scratch({ "big.json": model }),
  });
  expect(await page.locator(".symbol").count()).toBe(500);
  await page.getByLabel("step", { exact: true }).fill("40");
  await inspect(page, "bar73 (pool)");
  await settled(page);
  expectShown(await shownIn(page, "bar73"), result.values.bar73[40]);
  await expect
    .poll(async () => (await page.locator(".face.chosen").boundingBox()).width, SOON)
    .toBeGreaterThan(40);
});
