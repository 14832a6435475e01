import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { numberReader, separatorOf, tableOf } from "../index.ts";
import { CsvReader, readSheet } from "./read.ts";

const csv = (text, options) => tableOf(readSheet("a.csv", strToU8(text)), options);
const texts = ({ header, rows }) => [header, ...rows].map((row) => row.map(({ text }) => text));

test.each([
  ["a,b\n1,2\n", ","],
  ["Prices, spring\n\nname;free;whale\ngems;1,5;2,5\ncost;3,5;4\n", ";"],
  ['a\tb\n"1,5;"\t2\n', "\t"],
  ["sep=;\na,b\n", ";"],
])("the separator of %j is %j", (text, separator) => expect(separatorOf(text)).toBe(separator));

test.each(
  Object.entries({
    "1,5": 1.5,
    "1 234,50 €": 1234.5,
    "12,5 %": 0.125,
    "$4.99": 4.99,
    "12,34,567": 1234567,
    "1'000.5": 1000.5,
    "1.5E+3": 1500,
    "−.5": -0.5,
    "0,125": 0.125,
    "１５０": 150,
    "1\u202f000": 1000,
    "R$ 25": 25,
    "-$3": -3,
    "25 zł": 25,
    "CHF 7": 7,
    " $-   ": 0,
    " -   € ": 0,
    "(25)": -25,
    "($25.50)": -25.5,
    " $(25.50)": -25.5,
    TRUE: 1,
    false: 0,
  }),
)("%j reads as %d", (cell, number) => expect(numberReader([])(cell)).toBe(number));

test.each([
  "",
  "%",
  "1,2,3",
  "n/a",
  "-",
  "25k",
  "25 k€",
  "5M$",
  "50¢",
  "1$5",
  "10²",
  "(-5)",
  "1/2",
  "#REF!",
])("%j is no number", (cell) => expect(numberReader([])(cell)).toBeTypeOf("string"));

test("1,500 is read only where the caller, or the separator and the other cells, settle it", () => {
  for (const text of [
    'k,v\na,"1,500"\nb,20',
    'k,v\na,"1,500"\nb,"12,00"',
    'k,v\na,"1,500"\nb,"12,00"\nc,"13,00"',
    'k,v\na,"1,500"\nb,4.99',
    'k,v\na,"1,500"\nb,4.99\nc,9.99\nd,"1,5"',
  ])
    expect(() => csv(text).numbers(1)).toThrow(
      'a.csv:2:2  Under "v": "1,500" could be 1500 or 1.5',
    );
  expect(csv('k,v\na,"1,500"\nb,4.99\nc,9.99').numbers(1)).toEqual([1500, 4.99, 9.99]);
  expect(csv("k;v\na;1.500\nb;4,99\nc;9,99").numbers(1)).toEqual([1500, 4.99, 9.99]);
  expect(csv('k,v\na,"1,500"\nb,', { decimalMark: "," }).numbers(1)).toEqual([1.5, undefined]);
});

test.each([
  "level,xp,name\n1,100,a",
  "\uFEFFsep=;\r\nlevel;xp;name\r\n1;100;a\r\n;;\r\n",
  "Levels\nlevel,xp,name\r1,100,a",
  "Exported,2024\n\n,level,,xp,name\n\n,1,,100,a\n",
  'level, xp, "name"\n1, 100, "a"\nlevel,xp,name',
])("%j is the same table", (text) =>
  expect(texts(csv(text))).toEqual([
    ["level", "xp", "name"],
    ["1", "100", "a"],
  ]),
);

test("what might be data is not passed over", () => {
  expect(() => csv("level,xp\n1,100,7")).toThrow('a.csv:2:3  "7" has no heading');
  expect(texts(csv(",xp\n1,100"))).toEqual([
    ["", "xp"],
    ["1", "100"],
  ]);
  const table = csv("a,b,c\nx,1,#N/A\ny,lots,");
  expect([0, 1, 2].map(table.isText)).toEqual([true, false, false]);
  expect(() => table.numbers(1)).toThrow('a.csv:3:2  Under "b": "lots" is not a number.');
  expect(() => csv('a,b\n1,"2\n3,4')).toThrow("a.csv:2  This is not CSV");
  expect(() => readSheet("a.csv", Uint8Array.of(0xff, 0xfe, 97, 0))).toThrow('"CSV UTF-8"');
});

test("CSV gives the same rows however it is cut into pieces", () => {
  const bytes = strToU8('é,"two\r\nlines", "x,y"\r\n'.repeat(9000));
  for (const size of [1, 7, 70_001]) {
    const rows = [];
    const reader = new CsvReader("a.csv", (row) => rows.push(row));
    for (let at = 0; at < bytes.length; at += size) reader.write(bytes.subarray(at, at + size));
    reader.end();
    expect(rows.map(({ line, cells }) => `${line} ${cells.join("|")}`)).toEqual(
      Array.from({ length: 9000 }, (_, i) => `${2 * i + 1} é|two\nlines|x,y`),
    );
  }
});

/** A workbook as ECMA-376 spells one. Styles 1 to 3 are a percent, a date, and a date with a time. */
function workbook(sheets, { properties = "", extra = {} } = {}) {
  const [main, relations] = ["spreadsheetml/2006/main", "officeDocument/2006/relationships"].map(
    (path) => `http://schemas.openxmlformats.org/${path}`,
  );
  const names = Object.keys(sheets);
  const each = (write) => names.map((name, i) => write(i + 1, name)).join("");
  const type = (part, kind) =>
    `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml"/>`;
  const files = {
    "[Content_Types].xml": `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${type("workbook", "sheet.main")}${type("styles", "styles")}</Types>`,
    "xl/workbook.xml": `<workbook xmlns="${main}" xmlns:r="${relations}">${properties}<sheets>${each((i, name) => `<sheet name="${name}" sheetId="${i}" r:id="r${i}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((i) => `<Relationship Id="r${i}" Type="${relations}/worksheet" Target="worksheets/sheet${i}.xml"/>`)}</Relationships>`,
    "xl/styles.xml": `<styleSheet><cellXfs>${[0, 9, 14, 22].map((id) => `<xf numFmtId="${id}"/>`).join("")}</cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((name, i) => [
        `xl/worksheets/sheet${i + 1}.xml`,
        `<worksheet>${sheets[name]}</worksheet>`,
      ]),
    ),
    ...extra,
  };
  return zipSync(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])),
    { level: 1 },
  );
}

const column = (...cells) =>
  `<sheetData>${cells.map((cell, i) => `<row r="${i + 1}"><c r="A${i + 1}" ${cell}</c></row>`).join("")}</sheetData>`;
const HEADING = 't="inlineStr"><is><t>v</t></is>';

test("a workbook's numbers, percents and formulas are read by value", () => {
  const cells = ["><v>1.125</v>", 's="1"><v>0.05</v>', "><f>A2*8</f><v>9</v>", 't="b"><v>1</v>'];
  const bytes = workbook({ Empty: "<sheetData/>", Levels: column(HEADING, ...cells) });
  for (const name of ["b.xlsx", "b.xlsx#levels"])
    expect(tableOf(readSheet(name, bytes), { decimalMark: "," }).numbers(0)).toEqual([
      1.125, 0.05, 9, 1,
    ]);
  expect(() => readSheet("b.xlsx#Levles", bytes)).toThrow('Did you mean "Levels"?');
});

test("a workbook's dates are text, in either of its date systems", () => {
  const sheets = { A: column('s="2"><v>45352</v>', 's="3"><v>45352.395833333336</v>') };
  const read = (options) =>
    readSheet("b.xlsx", workbook(sheets, options)).rows.map(({ cells }) => cells[0]);
  expect(read()).toEqual(["2024-03-01", "2024-03-01 09:30:00"]);
  expect(read({ properties: '<workbookPr date1904="1"/>' })[0]).toBe("2028-03-02");
});

test.each([
  ["><f>1+1</f><v></v>", "has no saved value"],
  ["><f>1+1</f><v/>", "has no saved value"],
  ["><f>1+1</f>", "has no saved value"],
  ['t="e"><f>1/0</f><v>#DIV/0!</v>', "a spreadsheet's error"],
  ['s="2"><v>45352</v>', "is not a number"],
])("the cell %j is refused by its place", (cell, message) => {
  const table = tableOf(readSheet("b.xlsx", workbook({ A: column(HEADING, cell) })));
  expect(() => table.numbers(0)).toThrow(new RegExp(`^b.xlsx#A:2:1 .*${message}`));
});

test("a merged number holds for all that it covers", () => {
  const merged = `${column("><v>7</v>")}<mergeCells><mergeCell ref="A1:B2"/></mergeCells>`;
  expect(readSheet("b.xlsx", workbook({ A: merged })).rows.map(({ numbers }) => numbers)).toEqual([
    [7, 7],
    [7, 7],
  ]);
});

test("a workbook that is ambiguous, cut short or too large is refused", () => {
  const two = workbook({ A: column(HEADING), B: column(HEADING) });
  expect(() => readSheet("b.xlsx", two)).toThrow("Name one, as in b.xlsx#A.");
  expect(() => readSheet("b.xlsx", two.subarray(0, 900))).toThrow("not a whole .xlsx");
  const large = workbook(
    { A: column(HEADING) },
    { extra: { "xl/sharedStrings.xml": " ".repeat(65 << 20) } },
  );
  expect(() => readSheet("b.xlsx", large)).toThrow("over the limit of 64 MiB");
  // The same archive, declaring one byte for that part.
  const view = new DataView(large.buffer);
  for (let at = 0; at < large.length - 4; at++)
    if (view.getUint32(at, true) === 65 << 20) view.setUint32(at, 1, true);
  expect(() => readSheet("b.xlsx", large)).toThrow("over the limit of 64 MiB");
});
