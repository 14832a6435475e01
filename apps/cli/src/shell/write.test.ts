import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAIN, ROOT, scratch, start, tickwork } from "../testing/cli.ts";
import { csvOf } from "./output.ts";

const BANNER = "tiers: [{ id: top, rate: 5% }, { id: rest }]";
const GAME = join(ROOT, "fixtures/story/kite_fair");
const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");

// Windows ends a process at once, with no signal that it could handle.
test.runIf(process.platform !== "win32").each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s during --out leaves the old file and no draft", async (signal, code) => {
  const cwd = scratch({ "out.csv": "old" });
  const model = join(ROOT, "fixtures/loop/hard-pity.yaml");
  const args = `loop sim ${model} --runs 500000 --steps 2 --threads 1 --per-run --out out.csv`;
  const { child, finished } = start(process.execPath, [MAIN, ...args.split(" ")], { cwd });
  const watcher = watch(cwd, () => {
    watcher.close();
    child.kill(signal);
  });
  expect((await finished).code).toBe(code);
  expect([readdirSync(cwd), read(cwd, "out.csv")]).toEqual([["out.csv"], "old"]);
});

test("a file that only another file names is not written over", async () => {
  const plan = { wallet: 10, banners: [{ banner: "b.yaml" }] };
  const cwd = scratch({ "b.yaml": BANNER, "plan.json": plan });
  const { code, stderr } = await tickwork(["gacha", "plan", "plan.json", "--out", "b.yaml"], {
    cwd,
  });
  expect([code, read(cwd, "b.yaml")]).toEqual([2, BANNER]);
  expect(stderr).toContain("would replace");
});

test.each([
  [`loop convert ${ROOT}fixtures/loop/hard-pity.json --out mine.yaml`, "mine.yaml"],
  ["gacha disclose b.yaml --out mine.md", "mine.md"],
  [`story explore ${GAME} --runs 20 --scenarios .`, undefined],
])("%s keeps a copy of edits, and of nothing else", async (command, name) => {
  const cwd = scratch({ "b.yaml": BANNER });
  const run = () => tickwork(command.split(" "), { cwd });
  await run();
  const file = name ?? readdirSync(cwd).find((each) => each.startsWith("ending-"));
  await run();
  writeFileSync(join(cwd, file), "# my notes");
  expect((await run()).stderr).toContain("is kept as");
  expect(readdirSync(cwd).filter((each) => each.endsWith(".bak"))).toEqual([`${file}.1.bak`]);
  expect(read(cwd, `${file}.1.bak`)).toBe("# my notes");
});

test.each([
  ["story", GAME],
  ["loop", join(ROOT, "fixtures/loop/shop.yaml")],
])(
  "a second `%s play` on one save is refused, until the first has ended in any way",
  async (group, file) => {
    const cwd = scratch();
    const args = [group, "play", file, "--save", "s.json"];
    const first = spawn(process.execPath, [MAIN, ...args], { cwd });
    await once(first.stdout, "data");
    const second = await tickwork(args, { cwd, input: "look\n" });
    first.kill("SIGKILL");
    await once(first, "exit");
    expect(second).toMatchObject({ code: 3, stderr: expect.stringContaining("s.json is in use") });
    expect((await tickwork(args, { cwd, input: "look\n" })).code).toBe(0);
    expect(readdirSync(cwd).filter((name) => !name.endsWith(".draft"))).toEqual(["s.json"]);
  },
);

test.each([
  "gacha odds b.yaml --copies 1 --copies 2",
  "gacha audit b.yaml log.csv --column tier=a --column tier=b",
  "story play game --save a.json --no-save",
  "worker --queue redis://:secret@127.0.0.1:1 --queue redis://:secret@127.0.0.1:1",
])("%s is refused", async (command) => {
  const { code, stderr } = await tickwork(command.split(" "), { cwd: scratch() });
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: --\w+ is given twice[^:]*$/)]);
});

test.runIf(process.platform === "linux")(
  "a full disk is named, and a closed stderr fails nothing",
  async () => {
    const cwd = scratch({ "b.yaml": BANNER, "odds.md": "old" });
    expect(
      await tickwork(["gacha", "odds", "b.yaml", "--out", "/dev/full"], { cwd }),
    ).toMatchObject({
      code: 3,
      stderr: "error: /dev/full cannot be written: the disk is full.\n",
    });
    const args = [MAIN, "gacha", "disclose", "b.yaml", "--out", "odds.md"];
    const { child, finished } = start(process.execPath, args, { cwd });
    child.stderr.destroy();
    expect((await finished).code).toBe(0);
  },
);

test("CSV cannot steer a terminal", () =>
  expect(csvOf([["\x1b[2Ja\x9b\rb", "two\r\nlines"]])).toBe(
    '\\u001b[2Ja\\u009b\\u000db,"two\r\nlines"\n',
  ));
