import { expect, test } from "vitest";
import { numberReader, separatorOf } from "./index.ts";

test.each([
  ["a,b\n1,2\n", ","],
  ["Prices, spring\n\nname;free;whale\ngems;1,5;2,5\ncost;3,5;4\n", ";"],
  ['a\tb\n"1,5;"\t2\n', "\t"],
  ["sep=;\na,b\n", ";"],
])("the separator of %j is %j", (text, separator) => expect(separatorOf(text)).toBe(separator));

test.each([
  [
    ["1,5", "1.500", "1 234,50 €", "12,5 %"],
    [1.5, 1500, 1234.5, 0.125],
  ],
  [
    ["$4.99", "1,500", "12,34,567", "1'000.5", "1.5E+3", "−.5"],
    [4.99, 1500, 1234567, 1000.5, 1500, -0.5],
  ],
  [
    ["0,125", "１５０", "1\u202f000"],
    [0.125, 150, 1000],
  ],
])("%j reads as %j", (cells, numbers) => expect(cells.map(numberReader(cells))).toEqual(numbers));

test("a number that nothing settles is not guessed", () => {
  expect(numberReader(["1,500", "20"])("1,500")).toBe(
    '"1,500" could be 1500 or 1.5. Say which decimal mark the sheet uses.',
  );
  expect(numberReader(["1,500"], ",")("1,500")).toBe(1.5);
  expect(["", "%", "1,2,3", "n/a"].map((cell) => typeof numberReader([])(cell))).toEqual(
    Array(4).fill("string"),
  );
});
