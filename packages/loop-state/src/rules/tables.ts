// Tables as a model holds them, and from a sheet to that form.
import {
  type DecimalMark,
  type Path,
  type Problem,
  ProblemError,
  quote,
  type Sheet,
  tableOf,
} from "@tickwork/documents";
import { numberOf } from "../expression/parse.ts";
import { isIdentifier } from "../expression/syntax.ts";
import { asObject, type Json } from "../graph/json.ts";
import { grouped, LIMITS } from "../limits.ts";
import type { Key, Table } from "./script.ts";

/** `XP to next` is `xp_to_next`. */
export function nameOfHeading(heading: string): string {
  return heading
    .normalize("NFC")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, "_")
    .replace(/^_|_$/g, "");
}

const TOTALS =
  /^((grand |sub ?)?totals?|sum(me)?|gesamt|totale?|итого|合計|合计|总计|總計|합계):?$/i;

/** A last row that only adds up the others is no item. One that is called a total but does not add up is refused. */
function withoutTotals(sheet: Sheet, decimalMark?: DecimalMark): Sheet {
  const { file, header, rows, isText, numbers } = tableOf(sheet, { decimalMark });
  const at = rows.findIndex(([key]) => TOTALS.test(key.text));
  if (at < 0) return sheet;
  const addsUp = (column: number): boolean => {
    if (rows[at][column].text === "") return true;
    if (isText(column)) return false;
    const cells = numbers(column).map((cell = 0) => cell);
    const sum = cells.slice(0, at).reduce((total, cell) => total + cell, 0);
    return Math.abs(sum - cells[at]) <= 1e-9 * Math.abs(sum);
  };
  const [{ text, line, column }] = rows[at];
  if (at > 1 && at === rows.length - 1 && header.every((_, i) => i === 0 || addsUp(i)))
    return { ...sheet, rows: sheet.rows.filter((row) => row.line !== line) };
  const message = `${quote(text)} looks like a row of totals, but is not the sum of all the others. Delete it, or if it is an item, give it another key.`;
  throw new ProblemError({ code: "bad-table", message, file, line, column });
}

/** A sheet as rows by key, which is how a model holds it. */
export function rowsOfSheet(sheet: Sheet, decimalMark?: DecimalMark): Json {
  const table = tableOf(withoutTotals(sheet, decimalMark), { decimalMark });
  const { header, rows, file } = table;
  const problems: Problem[] = [];
  const complain = (message: string, { line, column }: (typeof header)[number]): void => {
    if (problems.length < 200) problems.push({ code: "bad-table", message, file, line, column });
  };
  const names = header.map(({ text }) => nameOfHeading(text));
  const seen = new Map<string, string>();
  for (const [at, name] of names.entries()) {
    const { text } = header[at];
    if (seen.has(name))
      complain(
        `${quote(seen.get(name))} and ${quote(text)} would both be called ${quote(name)}. Rename one.`,
        header[at],
      );
    else if (!isIdentifier(name) && (at > 0 || text !== ""))
      complain(
        `The heading ${quote(text)} must start with a letter, to serve as a name. Does the sheet lack its row of headings?`,
        header[at],
      );
    seen.set(name, text);
  }
  if (rows.length === 0) complain("The sheet has headings, but no rows.", header[0]);
  const columns = header.map((_, at): (Key | undefined)[] => {
    try {
      return table.isText(at) ? rows.map((row) => row[at].text || undefined) : table.numbers(at);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      for (const problem of error.problems) problems.push(problem);
      return rows.map((_row, i) => i);
    }
  });
  const lines = new Map<Key, number>();
  for (const [i, key] of columns[0].entries()) {
    const [cell] = rows[i];
    if (key === undefined) complain("This row has no key in its first column.", cell);
    else if (lines.has(key))
      complain(`The key ${quote(key)} is on line ${lines.get(key)} too.`, cell);
    else lines.set(key, cell.line);
  }
  if (problems.length > 0) throw new ProblemError(problems);
  const rowAt = (i: number): Json =>
    Object.fromEntries(
      names.flatMap((name, at) => (name === "" ? [] : [[name, columns[at][i] ?? null]])),
    );
  return Object.fromEntries(columns[0].map((key, i) => [key, rowAt(i)]));
}

/** The key that an object's key stands for. JavaScript has turned a number into text. */
export function keyOf(text: string): Key {
  return text.trim() !== "" && Number.isFinite(Number(text)) && /^[-+.\d]/.test(text)
    ? Number(text)
    : text;
}

/** Checks a table that is written in place. */
export function readTable(id: string, given: unknown, problems: Problem[]): Table | undefined {
  const before = problems.length;
  const complain = (message: string, ...at: Path): undefined => {
    problems.push({ code: "bad-table", message, path: ["tables", id, ...at] });
  };
  if (typeof given === "string")
    return complain(
      `The file ${quote(given)} was not read. Give loadModel a readSheet that supplies it.`,
    );
  const entries: { key: Key; at: Key; value: unknown }[] = Array.isArray(given)
    ? given.map((value, at) => ({ key: at + 1, at, value }))
    : Object.entries(asObject(given)).map(([at, value]) => ({ key: keyOf(at), at, value }));
  if (entries.length === 0)
    return complain('Expected a file such as "levels.csv", rows by key, or a list of numbers.');
  const odd = entries.find(({ key }) => typeof key !== typeof entries[0].key);
  if (odd)
    return complain(
      `Keys are all numbers or all text, but here are ${quote(entries[0].key)} and ${quote(odd.key)}.`,
      odd.at,
    );
  if (typeof entries[0].key === "number")
    entries.sort((a, b) => (a.key as number) - (b.key as number));

  const isRow = ({ value }: (typeof entries)[number]): boolean => asObject(value) === value;
  const hasRows = entries.some(isRow);
  const stray = hasRows
    ? entries.find((entry) => !isRow(entry) && entry.value !== null)
    : undefined;
  if (stray)
    return complain(`Expected a row like the others, not ${quote(stray.value)}.`, stray.at);
  const headings = hasRows
    ? [...new Set(entries.flatMap(({ value }) => Object.keys(asObject(value))))]
    : [""];
  if (headings.length * entries.length > LIMITS.tableCells)
    return complain(`The table is over the limit of ${grouped(LIMITS.tableCells)} cells.`);

  const columns = new Map<string, (Key | null)[]>();
  for (const heading of headings) {
    const name = isIdentifier(heading) ? heading : nameOfHeading(heading);
    const pathOf = ({ at }: (typeof entries)[number]): Path => (hasRows ? [at, heading] : [at]);
    const cells = entries.map(({ value }) => {
      const row = asObject(value);
      return cellOf(!hasRows ? value : Object.hasOwn(row, heading) ? row[heading] : null);
    });
    const type = hasRows && !cells.some((cell) => typeof cell === "number") ? "string" : "number";
    const wrong = cells.findIndex((cell) => cell !== null && typeof cell !== type);
    const first =
      entries[
        Math.max(
          0,
          cells.findIndex((cell) => cell !== null),
        )
      ];
    if (hasRows && (!isIdentifier(name) || columns.has(name)))
      complain(
        `${quote(heading)} cannot name a column: a name starts with a letter, and differs from the others.`,
        ...pathOf(first),
      );
    else if (wrong >= 0)
      complain(
        `Expected ${type === "number" ? "a number such as 1500, 0.5 or 5%" : "text"}${hasRows ? `, like the rest of ${quote(heading)}` : ""}${cells[wrong] === undefined ? "" : `, not ${quote(cells[wrong])}`}.`,
        ...pathOf(entries[wrong]),
      );
    columns.set(name, cells as (Key | null)[]);
  }
  return problems.length > before
    ? undefined
    : { id, keys: entries.map(({ key }) => key), columns };
}

/** Undefined for what no cell can hold. */
function cellOf(value: unknown): Key | null | undefined {
  if (value === null || value === "") return null;
  if (typeof value === "boolean") return Number(value);
  return numberOf(value) ?? (typeof value === "string" ? value : undefined);
}
