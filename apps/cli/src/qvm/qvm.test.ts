import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ROOT, scratch, tickwork, tickworkJson } from "../testing/cli.ts";

const OPCODES = "fixtures/qvm/opcodes.qvm";

test("run gives the result, the count and the output", async () => {
  expect(await tickworkJson(["qvm", "run", OPCODES, "1"])).toMatchObject({
    result: 0,
    instructions: 2314,
    output: expect.stringMatching(/^nan,1 /),
  });
  expect((await tickworkJson(["qvm", "run", OPCODES])).result).toBe(1234);
  expect((await tickworkJson(["qvm", "run", OPCODES, "-7"])).result).toBe(-1);
});

test("a fault exits 1 with its code", async () => {
  const { code, stdout } = await tickwork([
    "qvm",
    "run",
    OPCODES,
    "4",
    "2",
    "--budget",
    "1000",
    "--json",
  ]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    result: null,
    instructions: 1000,
    fault: { code: "budget-exhausted" },
  });
});

test("info and disasm describe a file", async () => {
  expect((await tickwork(["qvm", "info", OPCODES])).stdout).toContain("2,062 instructions");
  const { stdout } = await tickwork([
    "qvm",
    "disasm",
    "fixtures/qvm/posture.qvm",
    "--function",
    "25",
  ]);
  expect(stdout).toMatch(
    /^function 20\n +20 +ENTER +160\n.*as a float, -15\n.*host call sqrt\n.* 502 +LEAVE +160\n$/s,
  );
});

test.each([
  ["stub.qvm", 'stub.qvm  The file begins "NTVE"'],
  ["missing.qvm", "There is no such file"],
  [".", "This is a folder"],
])("%s exits 2 with the cause", async (file, message) =>
  expect(
    await tickwork(["qvm", "info", file], { cwd: scratch({ "stub.qvm": "NTVE" }) }),
  ).toMatchObject({ code: 2, stderr: expect.stringContaining(message) }),
);

test.each(["qvm disasm", "posture check --qvm"])(
  "%s will not write over the game's file",
  async (command) => {
    const args = [...command.split(" "), "game.qvm", "--out", "./game.qvm"];
    expect(await tickwork(args, { cwd: scratch({ "game.qvm": "" }) })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("would replace game.qvm"),
    });
  },
);

test("host calls are named, and answered, as the file's module numbers them", async () => {
  const bytes = readFileSync(`${ROOT}${OPCODES}`);
  const cwd = scratch({ "ui.qvm": bytes, "cgame.qvm": bytes });
  const run = async (line) => (await tickwork(line.split(" "), { cwd })).stdout;
  expect(await run("qvm info ui.qvm")).toMatch(/^ +-1 +error/m);
  expect(await run("qvm info cgame.qvm")).toMatch(/^ +-1 +print/m);
  expect(await run("qvm disasm cgame.qvm --module ui")).toContain("host call error");
  expect(await run("qvm run ui.qvm 1")).toContain("unhandled-host-call");
});
