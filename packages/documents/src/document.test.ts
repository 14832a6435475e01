import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod";
import { DOCUMENT_LIMITS, formatProblem, parseDocument, readDocument } from "./index.ts";

const shop = z.strictObject({
  name: z.string(),
  items: z.array(
    z.discriminatedUnion("kind", [
      z.strictObject({ kind: z.literal("sword"), price: z.int().min(1) }),
      z.strictObject({ kind: z.literal("potion"), doses: z.union([z.number(), z.array(z.int())]) }),
    ]),
  ),
});

function problemsOf(text, file = "shop.yaml") {
  try {
    readDocument(text, shop, { file });
  } catch (error) {
    return error.problems;
  }
}

test("every problem comes at once, with its line, path and the nearest name", () => {
  const text = `items:
  - { kind: sword, price: 0, prise: 2 }
  - kind: potoin
  - kind: potion
    doses: [1, two]
  - { kind: potion, doses: many }
`;
  expect(problemsOf(text).map(formatProblem)).toEqual([
    "shop.yaml:1:1  name  Missing: expected text.",
    "shop.yaml:2:20  items[0].price  Expected at least 1, not 0.",
    'shop.yaml:2:30  items[0].prise  Unknown key "prise". Did you mean "price"?',
    'shop.yaml:3:5  items[1].kind  Expected one of "sword", "potion", not "potoin". Did you mean "potion"?',
    'shop.yaml:5:16  items[2].doses[1]  Expected a number, not "two".',
    'shop.yaml:6:21  items[3].doses  Expected a number or a list, not "many".',
  ]);
});

test("JSON with a byte order mark, tabs and CRLF is located too", () => {
  const [problem] = problemsOf('\uFEFF{\r\n\t"items": [],\r\n\t"name": 5\r\n}', "shop.json");
  expect(problem).toMatchObject({ code: "bad-field", path: ["name"], line: 3, column: 2 });
});

test("any JSON text reads as JSON.parse reads it", () => {
  const values = fc.jsonValue({ stringUnit: "binary" });
  fc.assert(
    fc.property(values, fc.constantFrom("", "\t", "  "), (value, indent) => {
      const text = JSON.stringify({ value }, null, indent);
      expect(parseDocument(text, { file: "a.json" }).value).toEqual(JSON.parse(text));
    }),
    { numRuns: 500 },
  );
});

const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const laughs = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`);

test.each([
  ["empty", "an empty file", " \n# nothing\n", "a.yaml"],
  ["syntax", "a file cut short", '{"name": "x", "items": [', "a.json"],
  ["syntax", "a repeated key", '{"name": "x", "name": "y"}', "a.json"],
  ["syntax", "a missing comma in JSON", '{"items": [1 2]}', "a.json"],
  ["syntax", "two documents", "a: 1\n---\na: 2", "a.yaml"],
  ["too-deep", "one level too many", nested(DOCUMENT_LIMITS.depth + 1), "a.json"],
  ["too-deep", "a million levels", nested(1e6), "a.json"],
  ["too-deep", "an alias inside itself", "&a [*a]", "a.yaml"],
  ["too-large", "an alias bomb", ["a0: &a0 x", ...laughs].join("\n"), "a.yaml"],
  ["too-large", "an oversized text", " ".repeat(DOCUMENT_LIMITS.size + 1), "a.yaml"],
])("%s: %s", (code, _, text, file) => {
  expect(problemsOf(text, file)).toMatchObject([{ code, file }]);
});

test("nesting up to the limit is read", () => {
  expect(parseDocument(nested(DOCUMENT_LIMITS.depth)).value).toHaveLength(1);
});

test("__proto__ is a key like any other, and yes and dates stay text", () => {
  const { value } = parseDocument("__proto__: { a: yes, b: 2024-01-02 }");
  expect(Object.entries(value)).toEqual([["__proto__", { a: "yes", b: "2024-01-02" }]]);
});

test.each([
  ["```yaml\na: 1\n```", "Remove the lines of ```"],
  ["a:\u00a01\nb: 2", "no-break space"],
])("the cause of a pasting slip in %j is named", (text, cause) => {
  expect(() => parseDocument(text)).toThrow(cause);
});
