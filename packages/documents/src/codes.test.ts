import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const found = (file, pattern) =>
  Array.from(readFileSync(new URL(file, import.meta.url), "utf8").matchAll(pattern), (it) => it[1]);

test("docs/errors.md gives one meaning for each ProblemCode, and lists no other", () => {
  const union = ["codes.ts", "circuit-codes.ts"].flatMap((file) => found(file, /^ {2}\| "(.+)"/gm));
  const page = found("../../../docs/errors.md", /^\| `([\w-]+)` +\| [A-Z`\d][^|]+\|$/gm);
  expect(union).toContain("bad-field");
  expect(page.toSorted()).toEqual([...new Set(union)].sort());
});
