import { expect, test } from "vitest";
import { loadModel, profilesFromSheet } from "../index.ts";

const shop = loadModel({ parameters: { inc: 5, price: 1 }, pools: { a: 0 } });
const sheet = (text) =>
  profilesFromSheet(
    shop,
    text.split("\n").map((line, i) => ({ line: i + 1, cells: line.split("|") })),
  );

test.each([
  "Parameter|free|whale\nprice|0|R$ 500",
  "Parameter|free|whale\nprice| $-   |500",
  "Parameter|free|whale\n|per day|per week\nprice|0|500",
  "x|free|whale\nUnit|gems|gems\nprice|0|500",
  "|Players|\n|free|whale\nprice|0|500",
  "Season|spring|late\nParameter|free|whale\nprice|FALSE|500",
  "free|Parameter|whale\n0|price|500",
  "#|Parameter|free|whale|Notes\n1|price|0|500|2 a day",
  "profile|price|Notes\n|gems\nfree|0|most players\nwhale|500",
])("%j gives both profiles", (text) =>
  expect(sheet(text)).toEqual([
    { name: "free", values: { price: 0 } },
    { name: "whale", values: { price: 500 } },
  ]),
);

test.each([
  ["x|free|whale\nprice|1,500|12,00", "could be 1500 or 1.5"],
  ["x|free|whale\nprice|1|lots", '"lots" is not a number'],
  ["x|free|whale\nprice|1|-", '"-" is not a number'],
  ["x|free\nprice|1\nicn|five", 'Did you mean "inc"'],
  ["x|free\nprice|1\n|7", "belongs to no Parameter"],
  ["x|free\nprice|1|2", "belongs to no profile"],
  ["|free|whale\n|daily|weekly\nprice|1|2", 'Either "free" or "daily"'],
  [`x|price\n${Array.from({ length: 20_000 }, (_, i) => `p${i}|1`).join("\n")}`, "20000 profiles"],
])("sheet %# is refused", (text, message) => expect(() => sheet(text)).toThrow(message));
