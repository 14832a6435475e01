import { expect, test } from "vitest";
import { describeQvm, disassemble, functionsOf, loadQvm } from "../index.ts";
import { assemble, fixture } from "../testing/bytecode.ts";

test.each([
  ["opcodes.qvm", 0x12721444, 2062, 300, 132, 74_024, 0],
  ["vectors/opcodes-v2.qvm", 0x12721445, 2062, 300, 132, 74_024, 32],
  ["posture.qvm", 0x12721444, 1405, 524, 204, 66_536, 0],
])(
  "%s has its known header",
  (name, magic, instructionCount, dataLength, litLength, bssLength, jtrgLength) =>
    expect(describeQvm(loadQvm(fixture(`qvm/${name}`)))).toMatchObject({
      header: { magic, instructionCount, dataLength, litLength, bssLength, jtrgLength },
      memoryBytes: 131_072,
    }),
);

test("a function runs from an ENTER to the next", () => {
  const image = loadQvm(fixture("qvm/posture.qvm"));
  expect(functionsOf(image)[1]).toEqual({ first: 20, last: 502 });
  expect([...disassemble(image, { first: 501, last: 502 })]).toEqual([
    { index: 501, name: "PUSH" },
    { index: 502, name: "LEAVE", operand: 160 },
  ]);
});

function withWord(offset, value, name = "qvm/vectors/opcodes-v2.qvm") {
  const bytes = fixture(name);
  bytes.writeInt32LE(value, offset);
  return bytes;
}

test.each([
  ["an empty file", "truncated", new Uint8Array()],
  ["a cut header", "truncated", fixture("qvm/vectors/opcodes-v2.qvm").subarray(0, 35)],
  ["a placeholder", "native-placeholder", Buffer.from("NTVE")],
  ["another magic", "bad-magic", withWord(0, 0x12721446)],
  ["no instructions", "empty-code", withWord(4, 0)],
  ["more instructions than code", "truncated", withWord(4, 2 ** 31 - 1)],
  ["a cut operand", "truncated", withWord(12, 5000)],
  ["code past the end", "bad-section", withWord(8, 2 ** 31 - 1)],
  ["a negative section", "bad-section", withWord(28, -1)],
  ["jump targets past the end", "bad-section", withWord(32, 36)],
  ["a cut lit section", "bad-section", fixture("qvm/opcodes.qvm").subarray(0, -1)],
  ["opcode 60", "bad-opcode", withWord(36, 60)],
  ["a branch past the code", "bad-branch", assemble("EQ 1")],
  ["a branch before the code", "bad-branch", assemble("GEF -1")],
  ["memory of 256 MiB and a byte", "too-much-memory", assemble("PUSH", { bss: 2 ** 28 + 1 })],
  ["a file of 32 MiB and a byte", "too-large", new Uint8Array(2 ** 25 + 1)],
])("%s is refused as %s", (_, code, bytes) =>
  expect(() => loadQvm(bytes)).toThrow(expect.objectContaining({ code })),
);

test("the memory limit is inclusive and can be moved", () => {
  expect(loadQvm(assemble("PUSH", { bss: 2 ** 28 })).memoryBytes).toBe(2 ** 28);
  expect(
    loadQvm(assemble("PUSH", { bss: 2 ** 28 + 1 }), { memoryBytes: 2 ** 29 }).memoryBytes,
  ).toBe(2 ** 29);
});

test("the length of the jump targets is rounded down to a word", () =>
  expect(loadQvm(withWord(32, 35)).opcodes).toHaveLength(2062));
