// Puts values into the CSV files behind tables, and leaves every other byte as it was.
import {
  type DecimalMark,
  ProblemError,
  type Sheet,
  splitSheetName,
  tableOf,
} from "@tickwork/documents";
import { findCell } from "../graph/cells.ts";
import { asObject } from "../graph/json.ts";
import type { Graph } from "../graph/load.ts";
import type { Values } from "../graph/values.ts";
import { keyOf, nameOfHeading, rowsOfSheet } from "../rules/tables.ts";
import { refusal, spelled } from "./rewrite.ts";

export interface SheetFiles {
  /** Where a sheet that the model names is found. Default: under that name. */
  locate?(name: string): string;
  bytesOf(file: string): Uint8Array;
  readSheet(reference: string, bytes: Uint8Array): Sheet;
  readonly decimalMark?: DecimalMark;
}

/** The new bytes of each file that holds one of the values, and the values that the model itself holds. */
export function rewriteSheets(
  graph: Graph,
  json: unknown,
  values: Values,
  { locate = (name) => name, bytesOf, readSheet, decimalMark }: SheetFiles,
): { sheets: Map<string, Uint8Array>; own: Values } {
  const sheets = new Map<string, Uint8Array>();
  const own: [string, number][] = [];
  for (const [id, value] of Object.entries(values)) {
    const name = sheetBehind(graph, json, id);
    if (name === undefined) {
      own.push([id, value]);
      continue;
    }
    const reference = locate(name);
    const { file } = splitSheetName(reference);
    const bytes = sheets.get(file) ?? bytesOf(file);
    const read = (each: Uint8Array): Sheet => readSheet(reference, each);
    sheets.set(file, rewriteCell(graph, id, value, { bytes, read, decimalMark }));
  }
  return { sheets, own: Object.fromEntries(own) };
}

/** The sheet that holds this id's value, as the parsed model names it. Undefined if the model itself does. */
function sheetBehind(graph: Graph, json: unknown, id: string): string | undefined {
  const { plan } = graph;
  const cell = plan.nodes.has(id) ? undefined : findCell(plan, id);
  const given = cell && asObject(asObject(json).tables)[cell.table.id];
  return typeof given === "string" ? given : undefined;
}

interface SheetFile {
  readonly bytes: Uint8Array;
  read(bytes: Uint8Array): Sheet;
  readonly decimalMark?: DecimalMark;
}

const [QUOTE, RETURN, NEWLINE] = [34, 13, 10];

/** The file's bytes with one cell changed. Throws unless they then read as exactly that. */
function rewriteCell(graph: Graph, id: string, value: number, file: SheetFile): Uint8Array {
  const { plan } = graph;
  const { bytes, read, decimalMark } = file;
  const sheet = read(bytes);
  const { separator } = sheet;
  const cell = findCell(plan, id);
  if (!cell || separator === undefined) throw refusal(id, `${sheet.file} is no CSV file`);
  const table = tableOf(sheet, { decimalMark });
  const key = cell.table.keys[cell.row];
  const keys: unknown[] = table.isText(0)
    ? table.rows.map(([{ text }]) => keyOf(text))
    : table.numbers(0);
  const at = table.header.findIndex(({ text }) => nameOfHeading(text) === cell.column);
  const old = table.rows[keys.indexOf(key)]?.[at];
  if (!old) throw refusal(id, `${sheet.file} no longer has it`);
  const rows = rowsOfSheet(sheet, decimalMark);
  const wanted = JSON.stringify({
    ...rows,
    [key]: { ...asObject(rows[key]), [cell.column]: value },
  });

  const [from, to] = fieldAt(bytes, old.line, old.column, separator.charCodeAt(0));
  const plain = spelled(value, old.text.endsWith("%") ? "%" : "");
  const comma = plain.replace(".", ",");
  const isComma = decimalMark ? decimalMark === "," : separator === ";" && !old.text.includes(".");
  // 1.125 could be read as 1125, so it is written as 1.1250.
  const spellings = (isComma ? [comma, plain] : [plain, comma]).flatMap((text) => [
    text,
    text.replace(/([.,]\d{3})(%?)$/, "$10$2"),
  ]);
  for (const text of spellings) {
    const field = Array.from(text.includes(separator) ? `"${text}"` : text, (each) =>
      each.charCodeAt(0),
    );
    const result = new Uint8Array(bytes.length + field.length - (to - from));
    result.set(bytes.subarray(0, from));
    result.set(field, from);
    result.set(bytes.subarray(to), from + field.length);
    try {
      if (JSON.stringify(rowsOfSheet(read(result), decimalMark)) === wanted) return result;
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
    }
  }
  throw refusal(id, `${sheet.file} would not read back the same. Save it as CSV in UTF-8`);
}

/** Where a field starts and ends. Its line and column count from 1. */
function fieldAt(
  bytes: Uint8Array,
  line: number,
  column: number,
  separator: number,
): [number, number] {
  let at = 0;
  for (let seen = 1; seen < line && at < bytes.length; at++)
    if (bytes[at] === NEWLINE || (bytes[at] === RETURN && bytes[at + 1] !== NEWLINE)) seen++;
  let from = at;
  for (let [field, isQuoted] = [1, false]; at < bytes.length; at++) {
    if (bytes[at] === QUOTE) isQuoted = !isQuoted;
    if (isQuoted || ![separator, RETURN, NEWLINE].includes(bytes[at])) continue;
    if (field++ === column) break;
    from = at + 1;
  }
  return [from, at];
}
