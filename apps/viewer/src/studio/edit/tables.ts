// A table as a grid of texts, and the edits of one: in the model's text, or in a CSV file.
import {
  type DecimalMark,
  isNumberCell,
  numberReader,
  type Path,
  quote,
  type Sheet,
} from "@tickwork/documents";
import { CsvReader } from "@tickwork/documents/sheets";
import { asObject, keyOf, spelled } from "@tickwork/loop-state/editing";
import { valueTyped } from "./actions.ts";
import { append, deleteIn, refuse, respell, setIn } from "./yaml-text.ts";

/** The first row holds the headings, and the first column the keys. */
export type Grid = readonly (readonly string[])[];

/** Cells written from a corner on, or else a row removed. */
export type GridEdit =
  | { readonly row: number; readonly column: number; readonly cells: Grid }
  | { readonly removed: number };

function applied(grid: Grid, edit: GridEdit): string[][] {
  const rows = grid.map((row) => [...row]);
  if ("removed" in edit) return rows.toSpliced(edit.removed, 1);
  for (const [i, cells] of edit.cells.entries())
    for (const [j, text] of cells.entries()) {
      rows[edit.row + i] ??= [];
      rows[edit.row + i][edit.column + j] = text.trim();
    }
  return Array.from(rows, (row = []) => Array.from(row, (text) => text ?? ""));
}

/** What a spreadsheet put on the clipboard, with each number plain and its decimal mark `mark`. `given` is the one that it came with, if known. */
export function pasted(text: string, mark: DecimalMark, given?: DecimalMark): Grid {
  const rows: string[][] = [];
  const reader = new CsvReader("the paste", ({ line, cells }) => {
    rows[line - 1] = [...cells];
  });
  reader.separator = "\t";
  reader.write(new TextEncoder().encode(text));
  reader.end();
  // The reader passes over empty lines, but in one column each is an empty cell.
  const all = rows.some((row) => row.length > 1)
    ? rows.filter(Boolean)
    : Array.from(rows, (row) => row ?? [""]);
  // A paste has no separator that tells its decimal mark, so its other numbers must.
  const readers = [",", ";"].map((separator) => numberReader(all.flat(), given, separator));
  const plain = (cell: string): string => {
    if (!isNumberCell(cell)) return cell;
    const readings = readers.map((read) => read(cell));
    const value = readings.find((each) => typeof each === "number") ?? readings[0];
    if (typeof value === "string")
      refuse(
        `${value.replace(/ Say which.*/, "")} Copy the numbers without thousands separators, or start Studio with --decimal-mark.`,
      );
    // One more 0 tells a number such as 1.125 from a thousand and more.
    return spelled(value, cell.endsWith("%") ? "%" : "")
      .replace(/^(-?[1-9]\d{0,2}\.\d{3})(%?)$/, "$10$2")
      .replace(".", mark);
  };
  return all.map((row) => row.map(plain));
}

/**
 * Where a paste goes. A whole sheet is often pasted on the first row of values, and its headings
 * then belong in the row above.
 */
export function pasteAt(grid: Grid, row: number, column: number, cells: Grid): GridEdit {
  const hasNumber = (each: readonly string[] = []): boolean => each.slice(1).some(isNumberCell);
  const [first = [], second] = cells;
  const hasHeadings = first.every(Boolean) && !hasNumber(first) && hasNumber(second);
  // Under a title, the second row of a CSV file is its headings already.
  const isOnValues = row === 1 && column === 0 && (grid.length < 2 || hasNumber(grid[1]));
  return { row: hasHeadings && isOnValues ? 0 : row, column, cells };
}

const textOf = (cell: unknown): string => String(cell ?? "");

/** A plain table has one column, with no heading. */
export function gridOf(table: unknown): Grid {
  const entries: [string, unknown][] = Array.isArray(table)
    ? table.map((value, i) => [String(i + 1), value])
    : Object.entries(asObject(table));
  const headings = [...new Set(entries.flatMap(([, row]) => Object.keys(asObject(row))))];
  if (headings.length === 0)
    return [["key", ""], ...entries.map(([key, value]) => [key, textOf(value)])];
  return [
    ["key", ...headings],
    ...entries.map(([key, row]) => [key, ...headings.map((name) => textOf(asObject(row)[name]))]),
  ];
}

function tableOf([head, ...rows]: string[][], wasList: boolean): unknown {
  const width = Math.max(...[head, ...rows].map((row) => row.findLastIndex(Boolean) + 1), 2);
  const headings = Array.from({ length: width - 1 }, (_, i) => head[i + 1] ?? "");
  const isPlain = width === 2 && headings[0] === "";
  const columns = [...headings.entries()].filter(
    ([i, name]) => name !== "" || rows.some((row) => row[i + 1]),
  );
  if (!isPlain && columns.some(([, name]) => name === ""))
    refuse("Each column with values needs a heading. Type or paste it in the top row.");
  const keys: string[] = [];
  for (const [key] of rows) {
    const previous = keyOf(keys.at(-1) ?? "0");
    keys.push(
      key ||
        (typeof previous === "number" ? `${previous + 1}` : refuse("Give the row its key first.")),
    );
  }
  for (const names of [keys, columns.map(([, name]) => name)]) {
    const seen = new Set<string>();
    for (const name of names)
      if (seen.size === seen.add(name).size) refuse(`${quote(name)} is there twice.`);
  }
  const cell = (row: string[], i: number): unknown => valueTyped(row[i + 1] ?? "") ?? null;
  const values = rows.map((row) =>
    isPlain ? cell(row, 0) : Object.fromEntries(columns.map(([i, name]) => [name, cell(row, i)])),
  );
  if (wasList && isPlain && keys.every((key, i) => key === `${i + 1}`)) return values;
  return Object.fromEntries(keys.map((key, i) => [key, values[i]]));
}

/** With more changes of its shape than this, such as a new column, the table is written anew. */
const PATCHES_MAX = 60;

/** A new value for a filled cell, or any other edit. */
type Patch = { path: Path; isKey: false; text: string | number } | ((text: string) => string);

/** The least edits that turn one value into another, so that the rest keeps its spelling and comments. */
function patches(path: Path, old: unknown, value: unknown): Patch[] {
  if (JSON.stringify(old ?? null) === JSON.stringify(value)) return [];
  if ([old ?? null, value].every((each) => typeof each !== "object"))
    return [{ path, isKey: false, text: value as string | number }];
  const isList = Array.isArray(old);
  const [before, after] = [old, value].map((each) =>
    typeof each === "object" && each ? Object.entries(each) : [],
  );
  if (before.length === 0 || after.length === 0 || isList !== Array.isArray(value))
    return [(text) => setIn(text, path, value)];
  const [was, is] = [new Map(before), new Map(after)];
  const gone = before.filter(([key]) => !is.has(key));
  const fresh = after.filter(([key]) => !was.has(key));
  const at = (key: string): Path => [...path, isList ? Number(key) : key];
  const isRenamed = gone.length === 1 && fresh.length === 1;
  if (!isRenamed && gone.length > 0 && fresh.length > 0)
    return [(text) => setIn(text, path, value)];
  const kept = after.flatMap(([key, each]) =>
    was.has(key) ? patches(at(key), was.get(key), each) : [],
  );
  if (isRenamed)
    return [
      ...kept,
      ...patches(at(gone[0][0]), gone[0][1], fresh[0][1]),
      (text) => respell(text, [{ path: at(gone[0][0]), isKey: true, text: fresh[0][0] }]),
    ];
  return [
    ...kept,
    ...(fresh.length > 0 ? [(text: string) => append(text, path, fresh)] : []),
    ...gone.toReversed().map(
      ([key]) =>
        (text: string) =>
          deleteIn(text, at(key), path.length),
    ),
  ];
}

export function editTable(text: string, path: Path, table: unknown, edit: GridEdit): string {
  const isList = Array.isArray(table);
  const rows = applied(gridOf(table), edit);
  // The rows of a list close up, since their keys are their places.
  const keyed = isList && "removed" in edit ? rows.map((row, i) => row.with(0, `${i}`)) : rows;
  const value = tableOf(keyed, isList);
  const all = patches(path, table, value);
  const [cells, others] = [
    all.filter((each) => typeof each === "object"),
    all.filter((each) => typeof each === "function"),
  ];
  if (others.length > PATCHES_MAX) return setIn(text, path, value);
  return others.reduce((rest, patch) => patch(rest), respell(text, cells));
}

export function markOf({ rows, separator }: Sheet): DecimalMark {
  const hasComma = rows.some(({ cells }) =>
    cells.some((cell) => /^-?\d+,(\d{1,2}|\d{4,})%?$/.test(cell)),
  );
  const hasPoint = rows.some(({ cells }) =>
    cells.some((cell) => /^-?\d+\.(\d{1,2}|\d{4,})%?$/.test(cell)),
  );
  return hasComma || (separator === ";" && !hasPoint) ? "," : ".";
}

/** The CSV text with only the lines of the changed rows written anew. */
export function editSheet(text: string, { rows, separator = "," }: Sheet, edit: GridEdit): string {
  const formula =
    "cells" in edit &&
    edit.cells
      .flat()
      .find((cell) => /^\s*[-+=@]/.test(cell) && /\p{L}/u.test(cell) && !isNumberCell(cell));
  if (formula) refuse(`A spreadsheet would run ${quote(formula)} as a formula. Give its value.`);
  const newline = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  const lines: (string | undefined)[] =
    text === mark
      ? []
      : text
          .slice(mark.length)
          .replace(/(\r\n?|\n)$/, "")
          .split(/\r\n?|\n/);
  const field = (cell: string): string =>
    cell.includes(separator) || /["\n]/.test(cell)
      ? `"${cell.replaceAll('"', '""').replaceAll("\n", newline)}"`
      : cell;
  const replace = (index: number, cells?: readonly string[]): void => {
    const [old, line] = [rows[index], cells?.map(field).join(separator)];
    if (!old) return void lines.push(line);
    lines.fill(undefined, old.line - 1, old.line - 1 + old.cells.join("").split("\n").length);
    lines[old.line - 1] = line;
  };
  if ("removed" in edit) replace(edit.removed);
  else
    for (const [i, cells] of applied(
      rows.map(({ cells }) => cells),
      edit,
    ).entries())
      if (JSON.stringify(cells) !== JSON.stringify(rows[i]?.cells)) replace(i, cells);
  return mark + lines.flatMap((line) => (line === undefined ? [] : line + newline)).join("");
}
