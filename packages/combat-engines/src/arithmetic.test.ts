import fc from "fast-check";
import { expect, test } from "vitest";
import { chart, damage, tableAt } from "./index.ts";
import * as literal from "./testing/literal.ts";

test("each temperament beats the next two, and loses to the two before it", () => {
  const defenders = ["lazy", "playful", "curious", "sassy", "shy", "chaotic", null];
  expect(defenders.map((defender) => chart("shy", defender))).toEqual([1, 0, -1, -1, 0, 1, 0]);
});

test("damage equals unbounded integer arithmetic over all of int32", () => {
  const size = fc.oneof(fc.nat(300), fc.nat(1e6), fc.nat(2 ** 31 - 1));
  fc.assert(
    fc.property(size, size, fc.constantFrom(-1, 0, 1), fc.boolean(), (...args) => {
      expect(damage(...args)).toBe(literal.damage(...args));
    }),
    { numRuns: 1000 },
  );
});

test.each([-1, 1.5, 2 ** 31, Number.NaN])("damage refuses %d", (value) => {
  expect(() => damage(value, 64, 0, false)).toThrow(RangeError);
  expect(() => damage(0, value, 0, false)).toThrow(RangeError);
});

test("a table is flat beyond its ends, and rounds down where it falls", () => {
  const table = [
    [0, 10],
    [3, 0],
  ];
  expect([-5, 0, 1, 2, 3, 9].map((x) => tableAt(table, x))).toEqual([10, 10, 6, 3, 0, 0]);
});
