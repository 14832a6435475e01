import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { itemsOf, modelIn } from "./edit/items.ts";
import { read } from "./read.ts";

const FIXTURES = new URL("../../../../fixtures/loop/", import.meta.url);
const names = readdirSync(FIXTURES).filter((name) => name.includes("."));
const named = new Map(names.map((name) => [name, readFileSync(new URL(name, FIXTURES))]));

test("a half-typed model either loads or has a problem, and never breaks the editor", () => {
  const files = fc.constantFrom(
    "rpg.yaml",
    "farm.yaml",
    "launch.yaml",
    "shop.yaml",
    "hard-pity.json",
  );
  const slips = fc.constantFrom("", "\n", "[]", "{}", "null", "- ", ": ", "1");
  fc.assert(
    fc.property(files, fc.nat(), fc.nat(20), slips, (file, place, length, slip) => {
      const whole = named.get(file).toString();
      const at = place % whole.length;
      const text = whole.slice(0, at) + slip + whole.slice(at + length);
      itemsOf(modelIn(text, file) ?? {});
      const { loaded, problems } = read({ file, text, named });
      expect(loaded === undefined).toBe(problems.some(({ isWarning }) => !isWarning));
    }),
    { numRuns: 150 },
  );
});

test("a table is read with the decimal mark that Studio was given", () => {
  const source = {
    file: "m.yaml",
    text: "tables: { t: t.csv }\npools: [a]",
    named: new Map([["t.csv", Buffer.from("k;v\n1;1,500\n")]]),
  };
  expect(read(source).problems[0].message).toContain("--decimal-mark");
  expect(read({ ...source, decimalMark: "," }).loaded.subject.model.tables.t[1].v).toBe(1.5);
});
