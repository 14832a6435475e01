// An entry of its own, so that a program which reads no sheet does not load the parsers.
import { ProblemError, quote } from "../problem.ts";
import { didYouMean } from "../suggest.ts";
import { CsvReader } from "./csv.ts";
import { foldName, type Row, SHEET_LIMITS, type Sheet, splitSheetName } from "./sheet.ts";
import { readWorkbook, tooManyCells } from "./workbook.ts";

export { CsvReader };

/** An `.xlsx` file is a zip archive. One with a password, like an `.xls`, is a compound file. */
const SIGNATURES = [
  [0x50, 0x4b, 3, 4],
  [0xd0, 0xcf, 0x11, 0xe0],
];

/** Whether a file that starts with these bytes is a workbook, whatever it is called. */
export function isWorkbook(start: Uint8Array): boolean {
  return SIGNATURES.some((signature) => signature.every((byte, i) => start[i] === byte));
}

/** A CSV file as one sheet, all the sheets of a workbook, or the one that `book.xlsx#Name` names. */
export function readSheets(reference: string, bytes: Uint8Array): Sheet[] {
  const { file, name } = splitSheetName(reference);
  if (bytes.length > SHEET_LIMITS.size) {
    const message = `The file is over the limit of ${SHEET_LIMITS.size >> 20} MiB.`;
    throw new ProblemError({ code: "too-large", message, file });
  }
  const sheets = isWorkbook(bytes) ? readWorkbook(file, bytes) : [readCsv(file, bytes)];
  if (name === undefined) return sheets;
  const names = sheets.flatMap((sheet) => sheet.name ?? []);
  const found =
    sheets.find((sheet) => sheet.name === name) ??
    sheets.find((sheet) => foldName(sheet.name ?? "") === foldName(name));
  if (found) return [found];
  const hint = didYouMean(name, names) || ` It has ${names.map(quote).join(", ") || "no names"}.`;
  const message = `The file has no sheet ${quote(name)}.${hint}`;
  throw new ProblemError({ code: "unknown-name", message, file });
}

/** The one sheet that `reference` means. Where a workbook shows several that hold anything, it must say which. */
export function readSheet(reference: string, bytes: Uint8Array): Sheet {
  const sheets = readSheets(reference, bytes);
  if (sheets.length === 1) return sheets[0];
  const filled = sheets.filter(({ rows, isHidden }) => rows.length > 0 && !isHidden);
  if (filled.length === 1) return filled[0];
  const message =
    filled.length === 0
      ? "No sheet that the workbook shows holds anything."
      : `The workbook has the sheets ${filled.map(({ name }) => quote(name)).join(", ")}. Name one, as in ${filled[0].file}.`;
  throw new ProblemError({ code: "bad-sheet", message, file: reference });
}

function readCsv(file: string, bytes: Uint8Array): Sheet {
  const rows: Row[] = [];
  let cells = 0;
  const reader = new CsvReader(file, (row) => {
    cells += row.cells.length;
    if (cells > SHEET_LIMITS.cells) throw tooManyCells(file);
    rows.push(row);
  });
  reader.write(bytes);
  reader.end();
  return { file, separator: reader.separator, rows };
}
