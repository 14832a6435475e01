import { ProblemError, type Row, separatorOf } from "@tickwork/documents";
import { Option } from "commander";
import { CsvError, type Options, parse } from "csv-parse/sync";
import { readText } from "./files.ts";

export const DECIMAL_MARK = new Option(
  "--decimal-mark <mark>",
  "the sheet's decimal mark, where a number such as 1,500 leaves it open",
).choices([".", ","]);

/** The parser's settings for CSV as spreadsheets save it, given the start of the file. */
export function dialectOf(start: string): Options {
  return {
    delimiter: separatorOf(start),
    record_delimiter: ["\r\n", "\n", "\r"],
    bom: true,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: !separatorOf(start).includes("\t"),
  };
}

export function sheetError(error: unknown, file: string): unknown {
  if (!(error instanceof CsvError)) return error;
  return new ProblemError({
    code: "syntax",
    message: `This is not CSV: ${error.message}.`,
    file,
    line: Number(error.lines),
  });
}

/** The rows of a small CSV file, less the empty ones. */
export function readSheet(file: string): Row[] {
  const text = readText(file, 4 << 20);
  const rows: Row[] = [];
  try {
    parse(text, {
      ...dialectOf(text.slice(0, 1 << 16)),
      on_record(record: string[], { lines }) {
        const cells = record.map((cell) => cell.trim());
        if (cells.some((cell) => cell !== "")) rows.push({ line: lines, cells });
        return null;
      },
    });
  } catch (error) {
    throw sheetError(error, file);
  }
  return rows;
}
