import { describe, expect, test, vi } from "vitest";
import { loadQvm, Qvm, runQvm } from "../index.ts";
import { assemble, fixture } from "../testing/bytecode.ts";

const text = (name) => fixture(`qvm/vectors/${name}`).toString();
const opcodes = loadQvm(fixture("qvm/opcodes.qvm"));

describe.each([
  ["interpreted", Number.POSITIVE_INFINITY],
  ["compiled", 0],
])("%s", (_, compileAfter) => {
  const run = (image, args, options) => runQvm(image, args, { compileAfter, ...options });
  const runSource = (source, layout) =>
    run(loadQvm(assemble(source, layout)), [], { budget: 10_000 });

  describe.each(["opcodes.qvm", "vectors/opcodes-v2.qvm"])("%s", (name) => {
    test.each([
      [[0], 1234, 2_305_913, text("opcodes.expected.txt")],
      [[1], 0, 2314, text("nan.expected.txt")],
      [[2], 0, 8788, text("cvfi.expected.txt")],
      [[3, 10], -1347308006, 7_527_242, ""],
    ])("%j returns %i after %i instructions", (args, result, instructions, output) =>
      expect(run(loadQvm(fixture(`qvm/${name}`)), args)).toEqual({
        result,
        instructions,
        output,
        fault: null,
      }),
    );
  });

  test("posture.qvm prints its 2,000 rows", () =>
    expect(run(loadQvm(fixture("qvm/posture.qvm")), [0, 2000])).toEqual({
      result: 2000,
      instructions: 19_912_578,
      output: text("posture.expected.csv"),
      fault: null,
    }));

  test.each(
    [
      "division-by-zero",
      "division-overflow",
      "budget-exhausted",
      "operand-stack-overflow",
      "block-out-of-range",
      "call-out-of-range",
      "unhandled-host-call",
      "program-stack-overflow",
    ].map((code, which) => [which, code]),
  )("fault %i is %s", (which, code) =>
    expect(run(opcodes, [4, which], { budget: 500_000 })).toMatchObject({
      result: null,
      fault: { code },
    }),
  );

  test("a budget of exactly the count is enough, and one less is not", () => {
    expect(run(opcodes, [3, 10], { budget: 7_527_242 }).fault).toBeNull();
    expect(run(opcodes, [3, 10], { budget: 7_527_241 })).toMatchObject({
      instructions: 7_527_241,
      fault: { code: "budget-exhausted" },
    });
  });

  const pushes = (count) => "PUSH; ".repeat(count);
  test.each([
    ["UNDEF", "undefined-instruction", 0],
    ["PUSH; ADD", "operand-stack-underflow", 1],
    [`${pushes(256)}PUSH`, "operand-stack-overflow", 256],
    [`${pushes(256)}LEAVE 0`, "unbalanced-result", 256],
    ["LEAVE 0", "unbalanced-result", 0],
    ["ENTER 2", "program-stack-misaligned", 0],
    ["ENTER 65480", "program-stack-overflow", 0],
    ["LEAVE 60", "program-stack-underflow", 0],
    ["CONST 2; JUMP", "jump-out-of-range", 1],
    ["IGNORE; BREAK", "jump-out-of-range", 1],
    ["LOCAL 0; CONST -2; STORE4; LEAVE 0", "return-out-of-range", 3],
    ["PUSH; PUSH; MODU", "division-by-zero", 2],
    ["CONST -2147483648; CONST -1; MODI", "division-overflow", 2],
    ["CONST 65532; PUSH; BLOCK_COPY 4", "block-out-of-range", 2],
    ["PUSH; CONST -4; BLOCK_COPY 8", "block-out-of-range", 2],
    ["PUSH; PUSH; BLOCK_COPY -1", "block-out-of-range", 2],
  ])("case %# faults", (source, code, instruction) =>
    expect(runSource(source).fault).toMatchObject({ code, instruction }),
  );

  test.each([
    [
      "a word at the last address does not wrap",
      "CONST -1; CONST 0x01020304; STORE4; CONST 0; LOAD4; CONST -1; LOAD4; ADD",
      0x05050505,
    ],
    [
      "an overlapping copy acts as memmove",
      "CONST 1; CONST 0; BLOCK_COPY 3; CONST 0; LOAD4",
      0x03020101,
    ],
    [
      "a copy may end at the mask",
      "CONST 65531; CONST 0; BLOCK_COPY 4; CONST 65531; LOAD4",
      0x04030201,
    ],
    ["the stack may fill its 65,536 bytes", "ENTER 65476; LOCAL 0; ENTER -65476", 0],
    ["arithmetic gives one NaN on every processor", "PUSH; PUSH; DIVF", 0x7fc00000],
    ["NEGF keeps a NaN's other bits", "CONST 0x7fa00001; NEGF", 0xffa00001 | 0],
    [
      "a host call writes its number at sp+4",
      "ENTER 16; CONST -107; CALL; POP; LOCAL 4; LOAD4; ENTER -16",
      106,
    ],
    [
      "memset fills",
      "ENTER 20; CONST 1; ARG 8; CONST 9; ARG 12; CONST 2; ARG 16; CONST -101; CALL; LOAD4; ENTER -20",
      0x04090901,
    ],
    [
      "memcpy copies",
      "ENTER 20; CONST 0; ARG 8; CONST 2; ARG 12; CONST 2; ARG 16; CONST -102; CALL; LOAD4; ENTER -20",
      0x04030403,
    ],
  ])("%s", (_name, source, result) =>
    expect(runSource(`${source}; LEAVE 0`, { data: [1, 2, 3, 4] }).result).toBe(result),
  );
});

test("memory too small for the entry frame is a fault", () =>
  expect(runQvm(loadQvm(assemble("PUSH; LEAVE 0", { bss: 0 }))).fault.code).toBe(
    "program-stack-overflow",
  ));

test("endless copying and endless printing meet their limits", () => {
  const copier = loadQvm(assemble("PUSH; PUSH; BLOCK_COPY 1000; PUSH; JUMP"));
  expect(runQvm(copier, [], { copyBytes: 3000 })).toMatchObject({
    instructions: 18,
    fault: { code: "copy-limit" },
  });
  const printer = assemble("ENTER 12; PUSH; ARG 8; CONST -1; CALL; POP; CONST 1; JUMP", {
    data: Buffer.alloc(2 ** 15, "x"),
  });
  const { fault, output } = runQvm(loadQvm(printer));
  expect([fault.code, output.length]).toEqual(["output-limit", 2 ** 24]);
});

test("the 13th argument arrives, and a 14th is refused", () => {
  const image = loadQvm(assemble("LOCAL 56; LOAD4; LEAVE 0"));
  expect(runQvm(image, [...Array(12).fill(0), -5]).result).toBe(-5);
  expect(() => runQvm(image, Array(14).fill(0))).toThrow("at most 13");
});

test("an intercepted function is answered by the host and never runs", () => {
  const image = loadQvm(assemble("ENTER 12; CONST 20; ARG 8; CONST 6; CALL; LEAVE 12; UNDEF"));
  const machine = new Qvm(image, { host: { 6: (argument) => argument(0) + 1 } });
  expect(machine.call()).toEqual({ result: 21, instructions: 6, fault: null });
  expect([machine.hasRun(5), machine.hasRun(6)]).toEqual([true, false]);
});

test("memory lasts between calls until it is undone", () => {
  const machine = new Qvm(
    loadQvm(assemble("CONST 3; CONST 3; LOAD4; CONST 257; ADD; STORE4; CONST 3; LOAD4; LEAVE 0")),
  );
  expect([machine.call().result, machine.call().result]).toEqual([257, 514]);
  machine.memory.undo();
  expect(machine.call().result).toBe(257);
});

test("where code may not be generated, the interpreter does it all", () => {
  const forbidden = vi.fn(function Forbidden() {
    throw new EvalError("Refused by policy");
  });
  const machine = new Qvm(opcodes);
  machine.call([1], { budget: 0 });
  vi.stubGlobal("Function", forbidden);
  const { result } = machine.call([3, 10]);
  vi.unstubAllGlobals();
  expect([result, forbidden.mock.calls.length]).toEqual([-1347308006, 1]);
});
