import { ProblemError } from "@tickwork/documents";
import fc from "fast-check";
import { expect, test } from "vitest";
import { checkQvm, describeQvm, disassemble, loadQvm, Qvm } from "../index.ts";
import { assemble, fixture } from "../testing/bytecode.ts";
import { LIBRARY } from "./host.ts";
import { isBranch, OPCODES } from "./opcodes.ts";

const FILES = ["opcodes.qvm", "vectors/opcodes-v2.qvm", "posture.qvm", "posture-faulty.qvm"];
const EDGES = [
  0,
  1,
  -1,
  4,
  8,
  255,
  65_535,
  2 ** 31 - 1,
  -(2 ** 31),
  0x3f800000,
  0x7fa00001,
  0x7f800000,
  0x4f000000,
];
const word = fc.oneof(fc.constantFrom(...EDGES), fc.integer());

/** A file with some bytes changed, and now and then a header word or its length. */
function mutants(names, bytesMax = 7000) {
  const rarely = (arbitrary) =>
    fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(bytesMax)), fc.nat(64)), {
    minLength: 1,
    maxLength: 4,
  });
  return fc
    .tuple(
      fc.constantFrom(...names),
      edits,
      rarely(fc.tuple(fc.nat(8), word)),
      rarely(fc.nat(7000)),
    )
    .map(([name, changes, header, length]) => {
      const bytes = fixture(`qvm/${name}`);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      if (header) bytes.writeInt32LE(header[1], 4 * header[0]);
      return bytes.subarray(0, length);
    });
}

function unlessRefused(work) {
  try {
    return work();
  } catch (error) {
    expect(error).toBeInstanceOf(ProblemError);
    return null;
  }
}

/** The result of each of several calls, the memory that they left, and what ran. */
function behaviour(image, calls, budget, compileAfter) {
  const machine = new Qvm(image, { host: { ...LIBRARY, [-1]: () => 0 }, compileAfter });
  const endings = calls.map((args) => machine.call(args, { budget, copyBytes: 2 ** 20 }));
  const { memory } = machine;
  return {
    endings,
    memory: memory
      .written()
      .map((address) => `${address}=${memory.readWord(address)}`)
      .join(),
    ran: Array.from(image.opcodes, (_, i) => Number(machine.hasRun(i))).join(""),
  };
}

function expectBoundedAndAlike(image, calls, budget, compileAfter) {
  const interpreted = behaviour(image, calls, budget, Number.POSITIVE_INFINITY);
  expect(behaviour(image, calls, budget, compileAfter)).toEqual(interpreted);
  for (const { result, fault, instructions } of interpreted.endings) {
    expect(instructions).toBeLessThanOrEqual(budget);
    expect(fault === null ? result === (result | 0) : typeof fault.code === "string").toBe(true);
  }
  return interpreted.endings.map(({ fault }) => fault?.code ?? "result");
}

test("a damaged file is refused, or runs to a result or a typed fault, compiled or not", () => {
  const seen = new Set();
  fc.assert(
    fc.property(mutants(FILES), fc.nat(4), (bytes, command) => {
      const image = unlessRefused(() => loadQvm(bytes, { memoryBytes: 2 ** 22 }));
      if (image === null) return void seen.add("refused");
      expect([...disassemble(image)]).toHaveLength(describeQvm(image).header.instructionCount);
      for (const ending of expectBoundedAndAlike(image, [[command, 2]], 30_000, 4000))
        seen.add(ending);
    }),
    { numRuns: 500 },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining(["refused", "result", "budget-exhausted", "operand-stack-underflow"]),
  );
});

test("the checker gives a report or a problem for a damaged helper", () => {
  fc.assert(
    fc.property(mutants(["posture.qvm"], 1700), (bytes) => {
      const check = () =>
        checkQvm(loadQvm(bytes, { memoryBytes: 2 ** 22 }), { helper: 20, animationHelper: 503 });
      expect(unlessRefused(check)?.probes ?? 420).toBe(420);
    }),
    { numRuns: 60 },
  );
});

test("compiled and interpreted code agree on every opcode, as arguments change under it", () => {
  // Each step takes its operands from the arguments, the stack or a constant, so faults come late.
  const operand = fc.oneof(
    word.map((value) => [`CONST ${value}`]),
    fc.nat(2).map((i) => [`LOCAL ${8 + 4 * i}`, "LOAD4"]),
    fc.constant([]),
  );
  const step = fc.tuple(
    fc.noBias(fc.nat(59)),
    operand,
    operand,
    fc.constantFrom(0, 0, 0, 4, -4, 1, 2),
  );
  const calls = fc.array(fc.tuple(word, word, word), { minLength: 5, maxLength: 5 });
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 6 }), calls, (steps, args) => {
      const lines = ["PUSH", "PUSH", "PUSH"];
      for (const [opcode, a, b, k] of steps) {
        lines.push(...a, ...b);
        lines.push(`${OPCODES[opcode].name} ${isBranch(opcode) ? lines.length + 2 : k}`, "IGNORE");
        lines.push(`ARG ${20 + 4 * (lines.length % 8)}`, "PUSH");
      }
      expectBoundedAndAlike(loadQvm(assemble([...lines, "LEAVE 0"])), args, 300, 0);
    }),
    { numRuns: 1500 },
  );
});

test("compiled and interpreted code agree on a straight run that is cut with operands waiting", () => {
  const lines = [...Array(200).fill(["LOCAL 8", "LOAD4"]).flat(), ...Array(199).fill("ADD")];
  const image = loadQvm(assemble([...lines, "LEAVE 0"]));
  const calls = [[1], [2], [3], [4]];
  expectBoundedAndAlike(image, calls, 1000, 0);
  const { endings } = behaviour(image, calls, 1000, 0);
  expect(endings.map(({ result }) => result)).toEqual([200, 400, 600, 800]);
});

test("code beyond the limit of compiles is interpreted to the same result", () => {
  const regions = 1100;
  const lines = Array.from({ length: regions }, (_, i) => [
    ...["CONST 1", "ADD", `CONST ${512 * (i + 1) + 1}`, "JUMP"],
    ...Array(508).fill("UNDEF"),
  ]);
  const image = loadQvm(assemble(["CONST 0", ...lines.flat(), "LEAVE 0"]));
  const machine = new Qvm(image, { compileAfter: 0 });
  for (let call = 0; call < 3; call++)
    expect(machine.call([])).toMatchObject({ result: regions, instructions: 4 * regions + 2 });
});
