import { readdirSync, readFileSync } from "node:fs";
import { readSheet } from "@tickwork/documents/sheets";
import { run } from "@tickwork/loop-state";
import { describe, expect, test } from "vitest";
import { loadWith } from "../read.ts";
import { add, connect, place, remove, rename, setField, tidy } from "./actions.ts";
import { hasName, itemsOf, modelIn } from "./items.ts";
import { editSheet, editTable, markOf, pasteAt, pasted } from "./tables.ts";
import { deleteIn, move, setIn } from "./yaml-text.ts";

const FIXTURES = new URL("../../../../../fixtures/loop/", import.meta.url);
const NAMES = readdirSync(FIXTURES).filter((name) => name.includes("."));
const FILES = new Map(NAMES.map((name) => [name, readFileSync(new URL(name, FIXTURES))]));
const MODELS = NAMES.filter((name) => /\.(yaml|json)$/.test(name) && name !== "character.yaml");

describe("an edit leaves every other character", () => {
  const text =
    "# top\npools:   # wallet\n  a:    1   # one\n\n  b: {initial: 2,capacity: 3}\n  c: # none\nrules: {}\n";
  test.each([
    [["pools", "a"], 5, "a:    1", "a:    5"],
    [["pools", "b", "capacity"], "max(1, 2)", "capacity: 3", 'capacity: "max(1, 2)"'],
    [["pools", "b", "label"], "true", "3}", '3, label: "true"}'],
    [["pools", "c"], 4, "c: #", "c: 4 #"],
    [["pools", "d"], 0, "none\n", "none\n  d: 0\n"],
    [["pools", "__proto__"], 0, "none\n", "none\n  __proto__: 0\n"],
    [["rules", "r", "pay", "x[1]"], 1, "{}", '{ r: { pay: { "x[1]": 1 } } }'],
    [["run", "steps"], 9, "pools:", "run: { steps: 9 }\npools:"],
    [["expect", 0], "a > 0", "{}\n", "{}\nexpect:\n  - a > 0\n"],
  ])("setting %j", (path, value, old, fresh) =>
    expect(setIn(text, path, value)).toBe(text.replace(old, fresh)),
  );

  test("deleting and moving", () => {
    expect(deleteIn(text, ["pools", "a"])).toBe(text.replace("  a:    1   # one\n", ""));
    expect(deleteIn(text, ["pools", "b", "initial"])).toBe(text.replace("initial: 2,", ""));
    expect(deleteIn("rules:\n  r:\n    pay:\n      a: 1\n", ["rules", "r", "pay", "a"], 2)).toBe(
      "rules:\n  r:\n",
    );
    const [a, b] = ["  # first\n  a:\n    if:  x\n", "  b: { if: y } # second\n"];
    expect(move(`rules:\n${a}${b}`, ["rules", "b"], -1)).toBe(`rules:\n${b}${a}`);
  });

  test("what an alias shares, or what does not parse, is refused", () => {
    expect(() => setIn("a: &x { b: 1 }\nc: *x\n", ["c", "b"], 2)).toThrow(/alias/);
    expect(() => setIn("a: [", ["b"], 2)).toThrow(/mistake/);
  });
});

test("a bare value, or a list of names, grows into a map only when it must", () => {
  expect(setField("pools:\n  a: 1 # x\n", ["pools", "a"], "initial", 2)).toBe(
    "pools:\n  a: 2 # x\n",
  );
  expect(setField("pools:\n  a: 1 # x\n", ["pools", "a"], "capacity", 2)).toBe(
    "pools:\n  a: { initial: 1, capacity: 2 } # x\n",
  );
  expect(modelIn(setField("gates: [a, b]\n", ["gates", 1], "if", "x")).gates).toEqual({
    a: null,
    b: { if: "x" },
  });
  expect(() => add("pools: [a]", "rule", "a")).toThrow(/already/);
  expect(() => add("", "pool", "my gold")).toThrow(/cannot be a name/);
});

test("a renaming passes over columns, calls, texts and the grammar's own words", () => {
  const model = (name) => `pools: { ${name}: 0 } # end
tables:
  t: { end: { end: 1 } }
rules:
  r:
    if: t["end"].end > ${name} and not ${name}
    do:
      - ${name} += 1
      - if ${name} > 1: end
report: { end: end() + ${name} }
`;
  expect(rename(model("end"), ["pools", "end"], "goal")).toBe(model("goal"));
});

test.each(MODELS)(
  "in %s, renaming everything and back changes nothing, and a placing is tidied away",
  (name) => {
    const text = FILES.get(name).toString();
    const items = itemsOf(modelIn(text)).filter(({ kind }) => hasName(kind) || kind === "profile");
    const some = items.filter((_, i) => i % Math.ceil(items.length / 12) === 0);
    const renamed = some.reduce((rest, { path, id }) => rename(rest, path, `${id}_new`), text);
    const [before, after] = [text, renamed].map((each) =>
      run(loadWith(modelIn(each), { named: FILES }), { steps: 1 }),
    );
    expect(Object.keys(after.values).map((id) => id.replace("_new", ""))).toEqual(
      Object.keys(before.values),
    );
    expect(renamed.split("\n")).toHaveLength(text.split("\n").length);
    const pathOf = ({ path, id }) =>
      typeof path.at(-1) === "number" ? path : path.with(-1, `${id}_new`);
    expect(some.reduce((rest, item) => rename(rest, pathOf(item), item.id), renamed)).toBe(text);
    if (name.endsWith(".yaml"))
      expect(tidy(place(text, items.find(({ kind }) => kind === "pool").id, { x: 1, y: 2 }))).toBe(
        text,
      );
  },
);

test("deleting a Pool takes its edges and amounts along", () => {
  const base = "pools:\n  b: 0\nsources: [s]\nrules:\n  r:\n";
  const joins = [
    ["s", "a"],
    ["a", "r"],
    ["r", "a"],
  ];
  const joined = joins.reduce(
    (text, ends) => connect(text, ...ends).text,
    add(base, "pool", "a").text,
  );
  expect(modelIn(joined)).toMatchObject({
    flows: { "s -> a": 1 },
    rules: { r: { pay: { a: 1 }, gain: { a: 1 } } },
  });
  expect(remove(joined, ["pools", "a"])).toBe(base);
});

describe("tables", () => {
  const text =
    "tables:\n  t:\n    low: { rate: 70%,  dust: 5 } # usual\n    top: { rate: 30%, dust: 9 }\n  l: [1, 2, 3]\n";
  const edited = (id, edit) => editTable(text, ["tables", id], modelIn(text).tables[id], edit);
  test("in the model", () => {
    expect(edited("t", { row: 1, column: 2, cells: [["6"]] })).toBe(
      text.replace("dust: 5", "dust: 6"),
    );
    expect(edited("t", { row: 1, column: 0, cells: [["mid"]] })).toBe(text.replace("low", "mid"));
    expect(edited("t", { row: 3, column: 0, cells: [["new", "1%", "2"]] })).toBe(
      text.replace("9 }\n", "9 }\n    new: { rate: 1%, dust: 2 }\n"),
    );
    expect(edited("l", { row: 4, column: 1, cells: [["4"]] })).toBe(text.replace("3]", "3, 4]"));
    const long = Array.from({ length: 99 }, (_, i) => `    ${i + 1}: 0 # row\n`).join("");
    const cells = Array(99).fill(["7"]);
    const table = `tables:\n  t:\n${long}`;
    expect(
      editTable(table, ["tables", "t"], modelIn(table).tables.t, { row: 1, column: 1, cells }),
    ).toBe(table.replaceAll("0 #", "7 #"));
    expect(edited("l", { removed: 1 })).toBe(text.replace("1, 2, 3", "2, 3"));
    expect(
      modelIn(edited("l", { row: 0, column: 0, cells: pasted("Level\tXP\n1\t5\n2\t6\n3\t7", ".") }))
        .tables.l[3],
    ).toEqual({ XP: 7 });
    expect(() => edited("t", { row: 1, column: 0, cells: [["top"]] })).toThrow(/twice/);
  });

  test("in a CSV file, as it is spelled", () => {
    const csv = '\uFEFFCosts\r\n\r\nid;note;price\r\n1;"two\r\nlines";0,5\r\n2; b ;1,25\r\n';
    const sheet = readSheet("a.csv", new TextEncoder().encode(csv));
    const cells = pasted("a;b\t1,234.5", markOf(sheet));
    expect(editSheet(csv, sheet, { row: 2, column: 1, cells })).toBe(
      csv.replace('"two\r\nlines";0,5', '"a;b";1234,5'),
    );
    expect(editSheet(csv, sheet, { removed: 3 })).toBe(csv.replace("2; b ;1,25\r\n", ""));
    expect(() => editSheet(csv, sheet, { row: 2, column: 1, cells: [["=cmd()"]] })).toThrow(
      /formula/,
    );
  });

  test("a sheet pasted on the first row of values puts its headings above", () => {
    const sheet = pasted("Item\tCost\nDagger\t5\n", ".");
    const grid = [
      ["key", "value"],
      ["1", "0"],
    ];
    expect(pasteAt(grid, 1, 0, sheet).row).toBe(0);
    expect(pasteAt(grid, 1, 0, sheet.slice(1)).row).toBe(1);
    expect(pasteAt(grid, 1, 0, pasted("a\trare\nb\tcommon", ".")).row).toBe(1);
    expect(pasteAt([["Costs"], ["Item", "Cost"]], 1, 0, sheet).row).toBe(1);
  });

  test("a paste keeps its empty cells, and is refused if a number could be read two ways", () => {
    expect(pasted("1\n\n3\n", ".")).toEqual([["1"], [""], ["3"]]);
    expect(pasted("1,125\t0,5\t2,25", ".")).toEqual([["1.1250", "0.5", "2.25"]]);
    expect(() => pasted("1,500\t2", ".")).toThrow(/could be 1500 or 1.5/);
  });
});

test("a new Report line starts with the Pool that its name speaks of", () => {
  const metricOf = (name) =>
    modelIn(add("pools: { ore: 0, gold: 0 }\n", "report", name).text).report[name];
  expect([metricOf("Gold at the end"), metricOf("Wealth")]).toEqual(["gold", "ore"]);
});
