import { expect, test } from "vitest";
import { evaluate } from "./evaluate.ts";
import { NESTING_MAX, OPERATIONS_MAX, parseExpression } from "./parse.ts";

const valueOfText = (text) =>
  evaluate(parseExpression(text, "extended").expression, { step: 7, read: () => 2 });

test.each([
  ["1 - 2 - 3 * -@x / 4", 0.5],
  ["not 1 > 2 and 0 or step() == 7", 1],
  ["not 0 and 0", 0],
  ["if(0, 1 / 0, 5)", 5],
  ["clamp(9, 1, 3) + min(4, 2, 3) + max(1, 2) + abs(-1)", 8],
  ["round(2.5) + round(-2.5)", 1],
  ["ceil(100 * 1.1)", 110],
  ["floor(0.29 * 100)", 29],
  ["floor(2.5) + ceil(2.5) + floor(-2.5)", 2],
  ["floor(1e13 + 0.25)", 1e13],
  ["mod(-1, 7) + mod(14, 7)", 6],
  ["pow(2, 10) + pow(0, 0)", 1025],
  ["pow(1.15, 5)", 1.15 * 1.15 * (1.15 * 1.15) * 1.15],
])("%s is %d", (text, value) => expect(valueOfText(text)).toBe(value));

test.each([
  ["1 / 0", "EVAL_DIV_ZERO"],
  ["mod(1, 0)", "EVAL_DIV_ZERO"],
  ["0 and 1 / 0", "EVAL_DIV_ZERO"],
  ["1 / (1e308 * 10)", "EVAL_NOT_FINITE"],
  ["pow(2, 0.5)", "EVAL_NOT_FINITE"],
  ["pow(2, -1)", "EVAL_NOT_FINITE"],
])("%s is the fault %s", (text, detail) => expect(valueOfText(text)).toMatchObject({ detail }));

test.each([
  [" ", "EXPR_EMPTY", 1],
  ["1 +", "EXPR_SYNTAX", 4],
  ["1 < 2 < 3", "EXPR_SYNTAX", 7],
  ["2 * min(1)", "EXPR_SYNTAX", 5],
  ["gems", "EXPR_SYNTAX", 1],
  ["2 * (1 + 2", "EXPR_UNCLOSED_PAREN", 5],
  ["1 + @{a", "EXPR_UNCLOSED_REF", 5],
  ["@{a\\n}", "EXPR_BAD_ESCAPE", 4],
  ["1e999", "EXPR_NUMBER_RANGE", 1],
  ["1 $ 2", "EXPR_BAD_TOKEN", 3],
])("%j gives %s at column %d", (text, code, column) => {
  expect(parseExpression(text, "extended").fault).toMatchObject({ code, column });
});

test("nesting and length are read up to their limits, and refused past them", () => {
  const nested = (depth) => `${"(".repeat(depth)}1${")".repeat(depth)}`;
  expect([nested(NESTING_MAX), `0${"+1".repeat(OPERATIONS_MAX)}`].map(valueOfText)).toEqual([
    1,
    OPERATIONS_MAX,
  ]);
  for (const text of [nested(NESTING_MAX + 1), `0${"+1".repeat(OPERATIONS_MAX + 1)}`]) {
    expect(parseExpression(text, "plain").fault.message).toContain("over the limit");
  }
});
