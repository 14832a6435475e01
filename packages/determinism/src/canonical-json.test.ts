import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "./index.ts";

test("keys go in UTF-8 byte order, and -0 is written 0", () => {
  const value = { "😀": 1, "\uffff": 2, b: [-0, null], 10: "\n", 9: true, "": {} };
  expect(canonicalJson(value)).toBe('{"":{},"10":"\\n","9":true,"b":[0,null],"\uffff":2,"😀":1}');
});

test("any JSON value reads back the same", () => {
  fc.assert(
    fc.property(fc.json(), (text) => {
      const value = JSON.parse(text);
      expect(JSON.parse(canonicalJson(value))).toEqual(JSON.parse(JSON.stringify(value)));
    }),
  );
});

const cycle = [];
cycle.push(cycle);

test.each(
  [undefined, Number.NaN, 1 / 0, 1n, new Map(), new Date(0), () => 1, Array(1), cycle].map((v) => [
    v,
  ]),
)("%s is refused, with its place", (value) =>
  expect(() => canonicalJson({ a: [value] })).toThrow(/JSON cannot hold .* \$\.a\.0/),
);
