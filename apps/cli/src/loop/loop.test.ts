import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { MAIN, ROOT, scratch, start, tickwork, tickworkJson } from "../testing/cli.ts";

const PITY = join(ROOT, "fixtures/loop/hard-pity.json");

const faucet = (flow, label = "Gold") => ({
  schema: "loop-studio/graph/2",
  nodes: [
    { id: "s", type: "source" },
    { id: "__proto__", type: "pool", data: { label } },
    { id: "rate", type: "parameter", data: { label: "Daily rate", value: 2 } },
  ],
  edges: [{ id: "e", source: "s", target: "__proto__", data: { kind: "resource", flow } }],
});

test("run gives each Pool by step, and --trace says what happened", async () => {
  const args = ["loop", "run", PITY, "--steps", "7", "--seed", "729"];
  expect((await tickworkJson(args)).values.pity).toEqual([0, 1, 2, 0, 1, 0, 1, 2]);
  expect((await tickwork([...args, "--trace"])).stdout).toMatch(
    /Step 3\n +moved +tickets -> forced_ssr: 1.*applied +pity -2/s,
  );
});

test("--set and --track take an id or a label", async () => {
  const cwd = scratch({ "a.json": faucet("@rate") });
  const { values } = await tickworkJson(
    ["loop", "run", "a.json", "--steps", "2", "--set", "daily rate=5", "--track", "gold"],
    { cwd },
  );
  expect(Object.entries(values)).toEqual([["__proto__", [0, 5, 10]]]);
});

test("sim takes the file's settings, and threads change no byte", async () => {
  const [one, two] = await Promise.all(
    ["1", "2"].map((n) =>
      tickwork(["loop", "sim", PITY, "--steps", "2000", "--json", "--threads", n]),
    ),
  );
  expect(two.stdout).toBe(one.stdout);
  expect(JSON.parse(one.stdout).config).toMatchObject({ runs: 100_000, baseSeed: 1 });
});

test("sim gives the three CSV exports and the full result, and a label stays text", async () => {
  const cwd = scratch({ "a.json": faucet("2", '=1+"x",\u001b') });
  const sim = async (...flags) =>
    (await tickwork(["loop", "sim", "a.json", "--runs", "1", "--steps", "1", ...flags], { cwd }))
      .stdout;
  const label = `"'=1+""x"",\\u001b"`;
  expect(await sim("--csv")).toBe(`pool,p10,p50,p90,mean,min,max\n${label},2,2,2,2,2,2\n`);
  expect(await sim("--csv", "--series")).toBe(
    `step,pool,p10,p50,p90,mean,min,max\n0,${label},0,0,0,0,0,0\n1,${label},2,2,2,2,2,2\n`,
  );
  expect(await sim("--per-run")).toBe(`run,seed,${label}\n0,1119822658,2\n`);
  expect(JSON.parse(await sim("--full"))).toMatchObject({
    spec: "loop-mc/1",
    runSeeds: [1119822658],
  });
  expect(await sim()).toContain('=1+"x",\\u001b');
});

test("check warns once of a flow 2,5, and fails under --strict", async () => {
  const cwd = scratch({ "a.json": faucet("2,5") });
  const { code, stderr } = await tickwork(["loop", "check", "a.json", "--strict"], { cwd });
  expect(stderr).toMatch(
    /^warning: a\.json:\d+:\d+ {2}edges\[0\]\.data\.flow {2}.*"2,5".*counts as 1.*\n$/,
  );
  expect(code).toBe(1);
});

test.each(["run", "sim"])("%s refuses a flow 2,5", async (command) => {
  const cwd = scratch({ "a.json": faucet("2,5") });
  const { code, stdout, stderr } = await tickwork(["loop", command, "a.json"], { cwd });
  expect(stderr).toMatch(
    /^error: a\.json:\d+:\d+ {2}edges\[0\]\.data\.flow {2}.*"2,5".*with a point.*\n$/,
  );
  expect([code, stdout]).toEqual([2, ""]);
});

test("sim reports what only running reveals, and how to replay a failed run", async () => {
  const doubling = {
    id: "x",
    source: "__proto__",
    target: "__proto__",
    data: { kind: "state", mode: "label", expr: "+S" },
  };
  const negative = { ...faucet("=1 - step()"), schema: "loop-state/graph" };
  const cwd = scratch({
    "a.json": negative,
    "b.json": { ...faucet("1"), edges: [...faucet("1").edges, doubling] },
  });
  expect((await tickwork(["loop", "sim", "a.json"], { cwd })).stderr).toContain("[flow-value]");
  const failed = await tickwork(["loop", "sim", "b.json", "--steps", "2000"], { cwd });
  expect(failed.stderr).toMatch(
    /tickwork loop run b\.json --seed 1119822658 --steps 2000\n.*\[overflow\]/,
  );
});

test.each([
  ["cut short", readFileSync(PITY, "utf8").slice(0, 900), [], /cut short/],
  ["empty", "", [], /is empty/],
  ["wrongly typed", { ...faucet("1"), edges: 5 }, [], /edges {2}Expected a list/],
  ["deeply nested", "[".repeat(100_000), [], /nested over the limit/],
  ["oversized", " ".repeat(33 << 20), [], /over the limit of 32 MiB/],
  ["not UTF-8", Buffer.from("{}", "utf16le").fill(255, 0, 1), [], /not UTF-8/],
  ["run 0 times", faucet("1"), ["--runs", "0"], /--runs.*from 1 to/],
  ["run for 1e12 steps", faucet("1"), ["--steps", "1e12"], /--steps.*from 1 to 10,000,000/],
  ["tracked by a typo", faucet("1"), ["--track", "Glod"], /Did you mean "Gold"/],
  [
    "written to no folder",
    faucet("1"),
    ["--out", "no/such.csv"],
    /folder for this file does not exist/,
  ],
])("a file that is %s gets one clear error", async (_, content, flags, message) => {
  const { code, stdout, stderr } = await tickwork(["loop", "sim", "a.json", ...flags], {
    cwd: scratch({ "a.json": content }),
  });
  expect(stderr).toMatch(message);
  expect({ code, stdout, lines: stderr.trim().split("\n").length }).toEqual({
    code: 2,
    stdout: "",
    lines: 1,
  });
});

test.runIf(process.platform !== "win32")(
  "Ctrl-C stops the workers and leaves the old file",
  async () => {
    const cwd = scratch({ "out.csv": "old" });
    const args = [
      "loop",
      "sim",
      PITY,
      "--runs",
      "1e6",
      "--steps",
      "1e6",
      "--csv",
      "--out",
      "out.csv",
    ];
    const { child, finished } = start(process.execPath, [MAIN, ...args], { cwd });
    await setTimeout(2500);
    child.kill("SIGINT");
    const { code, signal } = await finished;
    // A shell shows 130 too for a process that the signal ended while it was still starting.
    expect(signal === "SIGINT" ? 130 : code).toBe(130);
    expect([readdirSync(cwd).sort(), readFileSync(join(cwd, "out.csv"), "utf8")]).toEqual([
      ["out.csv"],
      "old",
    ]);
  },
);

test("a closed pipe is no error", async () => {
  const { child, finished } = start(process.execPath, [MAIN, "loop", "sim", PITY, "--per-run"]);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await finished).toMatchObject({ code: 0, stderr: "" });
});
