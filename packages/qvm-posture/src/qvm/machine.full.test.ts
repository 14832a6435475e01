import { expect, test } from "vitest";
import { loadQvm, runQvm } from "../index.ts";
import { fixture } from "../testing/bytecode.ts";

test("1,000 rounds of the benchmark give the result and count of the other engines", () =>
  expect(runQvm(loadQvm(fixture("qvm/opcodes.qvm")), [3, 1000])).toMatchObject({
    result: -891870215,
    instructions: 752_719_052,
  }));
