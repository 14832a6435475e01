import { createReadStream } from "node:fs";
import { finished, pipeline } from "node:stream/promises";
import { ProblemError, type Row, separatorOf } from "@tickwork/documents";
import { Option } from "commander";
import { CsvError, type Options, Parser } from "csv-parse";
import { parse } from "csv-parse/sync";
import { readingError, readText } from "./files.ts";

export const DECIMAL_MARK = new Option(
  "--decimal-mark <mark>",
  "the sheet's decimal mark, where a number such as 1,500 leaves it open",
).choices([".", ","]);

const ROW_SIZE_MAX = 1 << 20;

/** The parser's settings for CSV as spreadsheets save it, given the start of the file. */
function dialectOf(start: string): Options {
  const delimiter = separatorOf(start.slice(0, 1 << 16));
  return {
    delimiter,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== "\t",
    max_record_size: ROW_SIZE_MAX,
  };
}

function sheetError(error: unknown, file: string): unknown {
  if (!(error instanceof CsvError)) return readingError(error, file);
  const message = `This is not CSV: ${error.message}.`;
  return new ProblemError({ code: "syntax", message, file, line: Number(error.lines) });
}

/** Numbers the parser's records by line, and hands on those that are not empty. */
function rowsTo(take: (row: Row) => void): (record: string[]) => void {
  let line = 0;
  return (record) => {
    const row = { line: ++line, cells: record.map((cell) => cell.trim()) };
    for (const cell of record) if (cell.includes("\n")) line += cell.split("\n").length - 1;
    if (row.cells.some((cell) => cell !== "")) take(row);
  };
}

/** The rows of a small CSV file. */
export function readSheet(file: string): Row[] {
  const text = readText(file, 4 << 20);
  const rows: Row[] = [];
  try {
    parse(text, dialectOf(text)).forEach(rowsTo((row) => rows.push(row)));
  } catch (error) {
    throw sheetError(error, file);
  }
  return rows;
}

/** Hands on the rows of a CSV file of any length. */
export async function streamSheet(file: string, take: (row: Row) => void): Promise<void> {
  const takeRecord = rowsTo(take);
  try {
    const chunks = textOf(file);
    const start = (await chunks.next()).value ?? "";
    const parser = new Parser(dialectOf(start));
    parser.write(start);
    parser.on("data", (record: string[]) => {
      try {
        if (!parser.destroyed) takeRecord(record);
      } catch (error) {
        parser.destroy(error as Error);
      }
    });
    await Promise.all([pipeline(chunks, parser), finished(parser)]);
  } catch (error) {
    throw sheetError(error, file);
  }
}

async function* textOf(file: string): AsyncGenerator<string, void> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  for await (const bytes of createReadStream(file)) yield decoder.decode(bytes, { stream: true });
  yield decoder.decode();
}
