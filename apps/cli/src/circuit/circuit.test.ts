import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, scratch, tickwork, tickworkJson } from "../testing/cli.ts";

const fixture = (name) => readFileSync(join(ROOT, "fixtures/circuit", name), "utf8");
const circuit = (cwd, ...args) => tickwork(["circuit", ...args], { cwd });

test("run gives the reason for a drop, and fails at the line of a missed expectation", async () => {
  const cwd = scratch({
    "cut.yaml": fixture("power-cut.yaml").replace("delivered: 3", "delivered: 4"),
  });
  const { code, stdout } = await circuit(cwd, "run", "cut.yaml");
  expect(stdout).toMatch(/2 +gate +delay -> latch.unlock .* dropped: pulse_path_unavailable/);
  expect(stdout).toMatch(/gate +powered +quiet +door +released +closed/);
  expect(stdout).toContain(
    "cut.yaml:25:19  expect[3].delivered  At tick 7, gate delivered: expected 4, got 3.",
  );
  expect(code).toBe(1);
});

test("run saves at a tick, check passes the save, and run resumes from it", async () => {
  const cwd = scratch({ "door.yaml": fixture("radio-door.yaml") });
  const json = (...args) => tickworkJson(["circuit", ...args], { cwd });
  const whole = await json("run", "door.yaml", "--save", "s.json", "--save-at", "1");
  expect(await json("check", "s.json")).toMatchObject({
    valid: true,
    version: 5,
    tick: 1,
    pending: 1,
    devices: 3,
  });
  const rest = await json("run", "door.yaml", "--resume", "s.json");
  expect(rest.timeline).toEqual(whole.timeline.filter(({ tick }) => tick > 1));
  const late = await circuit(cwd, "run", "door.yaml", "--save", "s.json", "--save-at", "9");
  expect(late).toMatchObject({ code: 2, stderr: expect.stringContaining("ticks 0 to 3") });
});

test("run places a typo, and suggests the name", async () => {
  const cwd = scratch({
    "a.yaml": fixture("airlock.yaml").replace("module: latch", "module: lacth"),
  });
  const { code, stderr } = await circuit(cwd, "run", "a.yaml");
  expect(stderr).toBe(
    'error: a.yaml:9:22  hosts[0].parts[1].module  There is no module "lacth". Did you mean "latch"? [unknown_module]\n',
  );
  expect(code).toBe(2);
});

test("check gives the code, line and path of each fault", async () => {
  const broken = fixture("old-save.json")
    .replace("0.75", "7.5")
    .replace('"due_tick": 41', '"due_tick": 42');
  const { code, stdout } = await circuit(
    scratch({ "s.json": broken }),
    "check",
    "s.json",
    "--json",
  );
  expect(JSON.parse(stdout).faults).toMatchObject([
    { code: "invalid_instance_integrity", path: ["circuit", "modules", 0, "integrity"], line: 23 },
    { code: "invalid_saved_pulse_time", path: ["circuit", "pending", 0, "due_tick"] },
  ]);
  expect(code).toBe(1);
});

test("migrate writes a copy, and will not write over the original", async () => {
  const cwd = scratch({ "old.json": fixture("old-save.json") });
  expect((await circuit(cwd, "migrate", "old.json", "--out", "new.json")).code).toBe(0);
  expect(await tickworkJson(["circuit", "check", "new.json"], { cwd })).toMatchObject({
    version: 5,
    parts: 3,
  });
  expect((await circuit(cwd, "migrate", "old.json", "--out", "./old.json")).code).toBe(2);
  expect(readFileSync(join(cwd, "old.json"), "utf8")).toBe(fixture("old-save.json"));
});

test.each([
  "run a.yaml --save s.json --out ./s.json",
  "run a.yaml --save s.out --html s.out",
  "migrate old.json --catalog a.yaml --out a.yaml",
])("%s is refused, since one file would replace another", async (command) => {
  const cwd = scratch({ "a.yaml": fixture("airlock.yaml"), "old.json": fixture("old-save.json") });
  expect(await circuit(cwd, ...command.split(" "))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("would replace"),
  });
});

test("a scenario's own part needs --handlers, and a handler's exception is shown where it was thrown", async () => {
  const handlers = fixture("own-part/handlers.mjs");
  const cwd = scratch({
    "fuse.yaml": fixture("own-part/fuse.yaml"),
    "good.mjs": handlers,
    "typo.mjs": handlers.replace('set("blown"', 'set("blwon"'),
    "broken.mjs": "export default {",
    "none.mjs": "export const fuse = {};",
  });
  const run = (file) => circuit(cwd, "run", "fuse.yaml", ...(file ? ["--handlers", file] : []));
  expect(await run()).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/fuse.yaml:12:\d+ .*no handler "fuse.v1".*--handlers/),
  });
  expect(await run("good.mjs")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/f +panel +blown=false +heat=0 rating=3/),
  });
  expect(await run("typo.mjs")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Did you mean "blown"\?.*typo\.mjs:11:/s),
  });
  for (const file of ["broken.mjs", "none.mjs", "gone.mjs"])
    expect(await run(file)).toMatchObject({ code: 2, stderr: expect.stringContaining(file) });
});
