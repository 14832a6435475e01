import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseDocument } from "@tickwork/documents";
import { initialState, loadBanner, pullBatch, seeded } from "@tickwork/gacha-pity";
import { expect, test } from "vitest";
import { ROOT, scratch, tickwork, tickworkJson } from "../testing/cli.ts";

const at = (name) => join(ROOT, "fixtures/gacha", name);
const CHARACTER = at("character.yaml");

test("odds gives pulls and rates from any start", async () => {
  const args = ["gacha", "odds", CHARACTER, "--copies", "2"];
  const result = await tickworkJson([...args, "--pity", "60", "--guarantee"]);
  expect(result).toMatchObject({
    pulls: { mean: expect.closeTo(110.354727, 6), p50: 98, p90: 173, p99: 180 },
    cost: { worst: 210 * 160 },
    rates: { five: expect.closeTo(0.01605205, 8), four: expect.closeTo(0.13056657, 8) },
  });
  expect(await tickworkJson([...args, "--state", at("formats/state-1.json")])).toEqual(result);
});

test("odds says when a wait is unbounded, and when a start cannot be reached", async () => {
  const endless = await tickwork(["gacha", "odds", at("headhunting.yaml"), "--copies", "2"]);
  expect(endless.stdout).toMatch(/^pulls .* unbounded$/m);
  const { code, stderr } = await tickwork(["gacha", "odds", at("weapon.yaml"), "--pity", "77"]);
  expect(code).toBe(2);
  expect(stderr).toMatch(
    /weapon.yaml:12:5 .* Hard pity 80 never fires.*\n.* 77 misses cannot be reached/,
  );
});

test("sim gives the same on any number of threads", async () => {
  const sim = (threads) =>
    tickworkJson([
      "gacha",
      "sim",
      CHARACTER,
      "--pulls",
      "180",
      "--runs",
      "30000",
      "--threads",
      threads,
    ]);
  const result = await sim("1");
  expect(await sim("2")).toEqual(result);
  expect(result.copies.distribution[0]).toEqual([1, expect.closeTo(0.513315, 2)]);
});

test("plan finds its banners beside it", async () => {
  expect(
    (await tickworkJson(["gacha", "plan", at("plan.yaml"), "--spend", "all"])).all,
  ).toBeCloseTo(0.408465, 6);
});

test.each(["odds.md", "odds.csv"])(
  "disclose --check passes a fresh %s and fails a stale one",
  async (file) => {
    const cwd = scratch({
      "later.yaml": readFileSync(CHARACTER, "utf8").replace("from: 74", "from: 75"),
    });
    await tickwork(["gacha", "disclose", CHARACTER, "--out", file], { cwd });
    expect((await tickwork(["gacha", "disclose", CHARACTER, "--check", file], { cwd })).code).toBe(
      0,
    );
    const { code, stdout } = await tickwork(["gacha", "disclose", "later.yaml", "--check", file], {
      cwd,
    });
    expect(code).toBe(1);
    expect(stdout).toMatch(/odds\.\w+:\d+ {2}no longer holds: .*74 \| 6.6%/);
  },
);

test("audit reads a long log backwards, and lists an impossible pull by its line", async () => {
  // Oldest first: one hit, then one miss more than the hard pity allows, then hits.
  const tiers = ["a", "b", "b", "b", ...Array.from({ length: 70_000 }, (_, i) => "ab"[i % 2])];
  const rows = tiers.map((tier, i) => `${i + 1};=p;${tier}`).reverse();
  const cwd = scratch({
    "banner.yaml": "tiers: [{ id: a, rate: 50%, hardPity: 3 }, { id: b }]",
    "log.csv": ['"Export\r\nof pulls"', "", "Seq;User;Stars", ...rows].join("\r\n"),
  });
  const { code, stdout } = await tickwork(["gacha", "audit", "banner.yaml", "log.csv", "--csv"], {
    cwd,
  });
  expect(code).toBe(1);
  expect(stdout.split("\n").slice(1, -1)).toEqual([expect.stringMatching(/^70005,'=p,hard pity,/)]);
});

test("audit passes the example log, and says what it had to assume", async () => {
  expect(await tickworkJson(["gacha", "audit", CHARACTER, at("pulls.csv")])).toMatchObject({
    passed: true,
    pulls: 800,
    players: 4,
    order: "newest",
  });
  const cwd = scratch({ "log.csv": readFileSync(at("pulls.csv"), "utf8").replace("time", "note") });
  expect((await tickwork(["gacha", "audit", CHARACTER, "log.csv"], { cwd })).stderr).toMatch(
    "passes with --order newest",
  );
  for (const [content, message] of [
    ["tier\n5\n6\n", /log.csv:3 {2}The banner has no tier "6"/],
    [`tier\n${"6\n".repeat(99)}`, /^[^\n]*log.csv:2 [^\n]*\n$/],
    ['tier\n"5\n', /log.csv:\d+ {2}This is not CSV/],
    [Buffer.from("\ufefftier\n5\n", "utf16le"), /not UTF-8/],
  ]) {
    writeFileSync(join(cwd, "log.csv"), content);
    expect(await tickwork(["gacha", "audit", CHARACTER, "log.csv"], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(message),
    });
  }
});

test("audit takes a folder as a player for each file, and gives their luck and pity", async () => {
  const [header, ...rows] = readFileSync(at("pulls.csv"), "utf8").trim().split("\n");
  const of = (uid) =>
    [header, ...rows.filter((row) => row.startsWith(uid))]
      .map((row) => row.slice(row.indexOf(",") + 1))
      .join("\n");
  const cwd = scratch({ "a.csv": of("1001"), "b.csv": of("1002"), ".DS_Store": "" });
  const { code, stdout } = await tickwork(
    ["gacha", "audit", CHARACTER, ".", "a.csv", "--per-player", "--csv", "--strict"],
    { cwd },
  );
  expect([
    code,
    ...stdout
      .trim()
      .split("\n")
      .map((row) => row.split(",").slice(0, 2).join()),
  ]).toEqual([0, "player,pulls", "a.csv,200", "b.csv,200"]);
});

test("loop exact on a banner's graph agrees with gacha odds", async () => {
  const cwd = scratch();
  await tickwork(["gacha", "graph", CHARACTER, "--out", "banner.yaml"], { cwd });
  const { final } = await tickworkJson(["loop", "exact", "banner.yaml", "--strict"], { cwd });
  expect(final.copies.distribution.slice(0, 2)).toEqual([
    [1, expect.closeTo(0.513315, 6)],
    [2, expect.closeTo(0.391184, 6)],
  ]);
});

test("a banner inside a season gives the answers of a plain script", async () => {
  const wishes = at("../loop/wishes.yaml");
  const ask = ["loop", "exact", wishes, "--track", "copies", "--metric", "mean(gems)", "--strict"];
  const { final, metrics } = await tickworkJson(ask);
  expect(final.copies.distribution).toEqual(
    [0.30155, 0.562175, 0.127007, 0.008807, 0.000461].map((p, i) => [i, expect.closeTo(p, 6)]),
  );
  expect(metrics[0].value).toBeCloseTo(597.825, 3);
  const richer = ["loop", "sim", wishes, "--set", "daily=400", "--runs", "20000", "--threads", "1"];
  const sampled = await tickworkJson([
    ...richer,
    "--metric",
    "mean(copies)",
    "--metric",
    "mean(gems)",
  ]);
  for (const [i, exact] of [2.226826, 3732.855].entries()) {
    const { value, low, high } = sampled.metrics[i];
    // About four standard errors.
    expect(Math.abs(value - exact)).toBeLessThan(high - low);
  }
});

test("pull lists what the library draws, and goes on from the state that it ends with", async () => {
  const cwd = scratch();
  const banner = loadBanner(parseDocument(readFileSync(at("step-up.yaml"), "utf8")).value);
  const first = pullBatch(banner, initialState(banner), seeded(7));
  const second = pullBatch(banner, first.state, seeded(7));
  const args = ["gacha", "pull", at("step-up.yaml"), "--seed", "7"];
  const listed = await tickworkJson(args);
  expect(listed).toMatchObject({ drops: first.drops, cost: 1500, state: first.state });
  writeFileSync(join(cwd, "state.json"), JSON.stringify(listed.state));
  const resumed = await tickworkJson([...args, "--state", "state.json"], { cwd });
  expect(resumed).toMatchObject({ drops: second.drops, state: second.state });
  const other = await tickwork(["gacha", "pull", CHARACTER, "--state", "state.json"], { cwd });
  expect(other).toMatchObject({ code: 2, stderr: expect.stringContaining("state.json") });
});
