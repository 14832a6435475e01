import { expect, test } from "vitest";
import { initialState, readRegisters } from "../index.ts";
import { graphOf } from "../testing/graphs.ts";
import { NESTING_MAX, OPERATIONS_MAX, parseExpression } from "./parse.ts";

function valueOfText(expr) {
  const graph = graphOf({ x: { kind: "pool", initial: 2 }, r: { kind: "register", expr } });
  const { r } = readRegisters(graph, { ...initialState(graph), step: 7 });
  return r.value ?? r;
}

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
  ["1.15 ^ 5", 1.15 * 1.15 * (1.15 * 1.15) * 1.15],
  ["2 ^ 3 ^ 2", 512],
  ["3 * x ^ 2", 12],
  ["4 ^ -0.5 + pow(2, -1) + 9 ^ 1.5", 28],
  ["-(x ^ 2) + (-x) ^ 3", -12],
  ["log10(1000) + log(8, x) + ln(1) + exp(0) + sqrt(16)", 11],
  ["6.5%", 0.065],
  ["(0 and 1 / 0) + (1 or 1 / 0)", 1],
  ["sum(n * n for n in 1..x + 1)", 14],
  ["sum(6 / n for n in 0..3 if n > 0)", 11],
  ["product(n for n in 1..5) + count(n > 2 for n in 1..5)", 123],
  ["sum(n for n in 3..2) + any(1 for n in 3..2) + 10 * all(0 for n in 3..2)", 10],
  ["any(1 / (2 - n) > 0 for n in 1..3)", 1],
  ["lowest(abs(n - 3.5) for n in 1..9) + 10 * highest(mod(n, 3) for n in 1..9)", 23],
  ["min(n * n for n in -2..2) + max(n * n for n in -3..2)", 9],
])("%s is %d", (text, value) => expect(valueOfText(text)).toBe(value));

test.each([
  ["1 / 0", "EVAL_DIV_ZERO"],
  ["mod(1, 0)", "EVAL_DIV_ZERO"],
  ["1 and 1 / 0", "EVAL_DIV_ZERO"],
  ["1 / (1e308 * 10)", "EVAL_NOT_FINITE"],
  ["pow(-2, 0.5)", "EVAL_NOT_FINITE"],
  ["0 ^ -1", "EVAL_NOT_FINITE"],
  ["exp(710)", "EVAL_NOT_FINITE"],
  ["ln(0)", "EVAL_NOT_FINITE"],
  ["sqrt(-1)", "EVAL_NOT_FINITE"],
  ["min(n for n in 3..2)", "EVAL_NOT_FINITE"],
])("%s is the fault %s", (text, detail) => expect(valueOfText(text)).toMatchObject({ detail }));

test.each([
  [" ", "EXPR_EMPTY", 1],
  ["1 +", "EXPR_SYNTAX", 4],
  ["1 < 2 < 3", "EXPR_SYNTAX", 7],
  ["2 * mod(1)", "EXPR_SYNTAX", 5],
  ["1 + -x ^ 2", "EXPR_SYNTAX", 5],
  ["log(x)", "EXPR_SYNTAX", 1],
  ["2 * (1 + 2", "EXPR_UNCLOSED_PAREN", 5],
  ["1 + @{a", "EXPR_UNCLOSED_REF", 5],
  ["@{a\\n}", "EXPR_BAD_ESCAPE", 4],
  ["1e999", "EXPR_NUMBER_RANGE", 1],
  ["1 $ 2", "EXPR_BAD_TOKEN", 3],
])("%j gives %s at column %d", (text, code, column) => {
  expect(parseExpression(text, "full").fault).toMatchObject({ code, column });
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
