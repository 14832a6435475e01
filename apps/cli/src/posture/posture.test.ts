import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, tickwork, tickworkJson } from "../testing/cli.ts";

const check = (name, animationHelper) =>
  `posture check --qvm fixtures/qvm/${name}.qvm --helper 20 --animation-helper ${animationHelper}`.split(
    " ",
  );

test("eval gives the outcome, the branch and the reasons", async () =>
  expect(
    await tickworkJson([
      "posture",
      "eval",
      "--up",
      "-127",
      "--resource",
      "16777219",
      "--vx",
      "0.1",
    ]),
  ).toMatchObject({
    branch: "crouch",
    input: { vx: { bits: "0x3dcccccd" } },
    outcome: { resource: 16774220 },
    reasons: expect.arrayContaining([expect.stringContaining("up is -127")]),
  }));

test.each(["probes", "bridges"])("%s prints the golden bytes", async (name) =>
  expect((await tickwork(["posture", name, "--json"])).stdout).toBe(
    readFileSync(join(ROOT, `fixtures/posture/golden/${name}.json`), "utf8"),
  ),
);

test("check exits 0 for agreement", async () =>
  expect(await tickworkJson(check("posture", 503))).toMatchObject({ probes: 420, mismatches: [] }));

test("check exits 1 for mismatches, each with a command that shows the expected value", async () => {
  const { code, stdout } = await tickwork(check("posture-faulty", 501));
  const commands = Array.from(stdout.matchAll(/tickwork (posture eval .*)/g), (match) => match[1]);
  expect([code, commands.length]).toEqual([1, 10]);
  expect(await tickworkJson(commands[9].split(" "))).toMatchObject({
    input: { vy: { bits: "0x436fffff" } },
    outcome: { eflags: 5 },
  });
});

test.each([
  [["--", process.execPath, "-p", "'nonsense'"], "not one line of JSON"],
  [[], "either --qvm FILE, or a command"],
  [["--helper", "20", "--", "port"], "--helper goes with --qvm"],
])("check %j exits 2", async (args, message) =>
  expect(await tickwork(["posture", "check", ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  }),
);
