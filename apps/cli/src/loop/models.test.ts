import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch, tickwork, tickworkJson } from "../testing/cli.ts";

const example = (name) => join(ROOT, "fixtures/loop", name);
const SEASON = example("season.yaml");

test("sim shows profiles side by side, from the model or from a German Excel's sheet", async () => {
  const cwd = scratch({
    "p.csv":
      "\uFEFFsep=;\r\nSaison 1;;\r\n;;\r\nParameter;arm;reich\r\ndaily_gems;0;1.600\r\nweekly_gems;0;0,00\r\n",
  });
  const pulls = async (...flags) => {
    const { profiles, final } = await tickworkJson(
      ["loop", "sim", SEASON, "--runs", "5", ...flags],
      { cwd },
    );
    return [
      final.pulls.summary.mean,
      ...Object.entries(profiles ?? {}).map(
        ([name, each]) => `${name} ${each.final.pulls.summary.mean}`,
      ),
    ];
  };
  expect(await pulls()).toEqual([218, "free 218", "pass 313", "whale 1285"]);
  expect(await pulls("--params", "p.csv", "--decimal-mark", ",")).toEqual([
    218,
    "arm 0",
    "reich 1690",
  ]);
  expect(await pulls("--profile", "pass")).toEqual([313]);
});

test("convert goes both ways with the same engine digest", async () => {
  const cwd = scratch();
  await tickwork(["loop", "convert", SEASON, "--out", "a.json"], { cwd });
  await tickwork(["loop", "convert", "a.json", "--out", "b.yaml"], { cwd });
  const checks = await Promise.all(
    [SEASON, "a.json", "b.yaml"].map((file) => tickworkJson(["loop", "check", file], { cwd })),
  );
  expect(new Set(checks.map(({ digests }) => digests.engine)).size).toBe(1);
  expect(readFileSync(join(cwd, "b.yaml"), "utf8")).toContain("gems -> buy: pull_cost");
});

test("check places a trap in the short file, and schema describes that form", async () => {
  const cwd = scratch({
    "a.yaml": "pools: { p: 1 }\ndrains:\n  d: { activation: passive }\nflows: { p -> d: 1 }",
  });
  expect((await tickwork(["loop", "check", "a.yaml"], { cwd })).stderr).toMatch(
    /^warning: a\.yaml:3:3 {2}drains\.d .*\[trap-never-acts\]\n$/,
  );
  expect(Object.keys(JSON.parse((await tickwork(["schema", "loop"])).stdout).properties)).toEqual(
    expect.arrayContaining(["pools", "flows", "expect"]),
  );
});

test("exact gives a mean and a distribution", async () => {
  const { final } = await tickworkJson([
    "loop",
    "exact",
    example("farm.yaml"),
    "--steps",
    "1",
    "--track",
    "coins",
  ]);
  expect(final.coins).toMatchObject({
    mean: expect.closeTo(20, 12),
    distribution: [
      [0, expect.closeTo(0.2, 12)],
      [25, expect.closeTo(0.8, 12)],
    ],
  });
});

test("test exits 1, names the broken expectation, and its replay command shows the failure", async () => {
  const { code, stdout } = await tickwork(["loop", "test", "fixtures/loop/farm.yaml"]);
  expect([code, stdout]).toEqual([
    1,
    expect.stringContaining("Broken: not ever(coins < seed_price)"),
  ]);
  const { values } = await tickworkJson(/tickwork (loop run .*)/.exec(stdout)[1].split(" "));
  expect(Math.min(...values.coins)).toBeLessThan(10);
});

test("a sweep is the same on one thread and on two, and solve exits 1 without an answer", async () => {
  const sweep = [
    "loop",
    "sweep",
    example("hard-pity.yaml"),
    "--vary",
    "ceiling=2..12:1",
    "--metric",
    "p90(ssr)",
    "--csv",
    "--threads",
  ];
  expect((await tickwork([...sweep, "2"])).stdout).toBe((await tickwork([...sweep, "1"])).stdout);
  const solved = await tickwork([
    "loop",
    "solve",
    example("idle.yaml"),
    "--vary",
    "growth=1.1..1.2",
    "--target",
    "owned = 1000",
  ]);
  expect([solved.code, solved.stdout]).toEqual([1, expect.stringContaining("Not found")]);
});
