import { type CellObject, read, SSF, type WorkBook, type WorkSheet } from "@e965/xlsx";
import { Unzip, UnzipInflate, unzipSync } from "fflate";
import { ProblemError } from "../problem.ts";
import { type Row, SHEET_LIMITS, type Sheet } from "./sheet.ts";

/** Deflate expands data at most about a thousand times, so a piece unpacks to 16 MiB at worst. */
const PIECE = 1 << 14;

/** The sheets of an `.xlsx` file. */
export function readWorkbook(file: string, bytes: Uint8Array): Sheet[] {
  const book = open(file, bytes);
  const { Sheets = [], WBProps } = book.Workbook ?? {};
  let cells = 0;
  const spend = (more: number): void => {
    cells += more;
    if (cells > SHEET_LIMITS.cells) throw tooManyCells(file);
  };
  return book.SheetNames.map((name, i) => {
    if (!Object.hasOwn(book.Sheets, name)) throw unreadable(file);
    return {
      file: `${file}#${name}`,
      name,
      isHidden: Boolean(Sheets[i]?.Hidden),
      rows: rowsOf(book.Sheets[name], WBProps?.date1904 === true, spend),
    };
  });
}

export function tooManyCells(file: string): ProblemError {
  const message = `The file is over the limit of ${SHEET_LIMITS.cells / 1e6} million cells.`;
  return new ProblemError({ code: "too-large", message, file });
}

function unreadable(file: string): ProblemError {
  const message =
    "This is not a whole .xlsx workbook. Save it again as .xlsx or CSV, with no password.";
  return new ProblemError({ code: "unreadable", message, file });
}

function open(file: string, bytes: Uint8Array): WorkBook {
  try {
    requireSmallWorkbook(file, bytes);
    return read(bytes, {
      dense: true,
      cellNF: true,
      cellHTML: false,
      cellText: false,
      sheetStubs: true,
      // Otherwise a sheet that cannot be parsed is left out without a word.
      WTF: true,
    });
  } catch (error) {
    throw error instanceof ProblemError ? error : unreadable(file);
  }
}

function requireSmallWorkbook(file: string, bytes: Uint8Array): void {
  const counter = (): ((size: number) => void) => {
    let total = 0;
    return (size) => {
      total += size;
      if (total <= SHEET_LIMITS.unpacked) return;
      const message = `The workbook unpacks to over the limit of ${SHEET_LIMITS.unpacked >> 20} MiB. Save the sheet alone, or as CSV.`;
      throw new ProblemError({ code: "too-large", message, file });
    };
  };
  const [declare, unpack] = [counter(), counter()];
  let isWorkbook = false;
  unzipSync(bytes, {
    filter: ({ name, originalSize }) => {
      declare(originalSize);
      isWorkbook ||= /^xl[\\/]workbook.*\.xml$/i.test(name);
      return false;
    },
  });
  if (!isWorkbook) throw unreadable(file);
  // The sizes that an archive declares may be false, so what it really holds is counted too.
  const archive = new Unzip((entry) => {
    entry.ondata = (_, piece) => unpack(piece?.length ?? 0);
    entry.start();
  });
  archive.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += PIECE) archive.push(bytes.subarray(at, at + PIECE));
}

function rowsOf(sheet: WorkSheet, date1904: boolean, spend: (cells: number) => void): Row[] {
  const grid: (CellObject | undefined)[][] = sheet["!data"] ?? [];
  // A merged cell's value is copied to every cell that it covers. Text merged across columns is a
  // title, and is not copied.
  for (const { s: start, e: end } of sheet["!merges"] ?? []) {
    const cell = grid[start.r]?.[start.c];
    if (cell?.v === undefined) continue;
    const last = cell.t === "s" ? start.c : end.c;
    spend((end.r - start.r + 1) * (last - start.c + 1));
    for (let r = start.r; r <= end.r; r++) {
      grid[r] ??= [];
      for (let c = start.c; c <= last; c++) grid[r][c] = cell;
    }
  }
  const rows: Row[] = [];
  grid.forEach((stored, r) => {
    const cells: string[] = [];
    const numbers: (number | undefined)[] = [];
    stored?.forEach((cell, c) => {
      const [text, number] = cell ? contentOf(cell, date1904) : [""];
      if (text === "") return;
      while (cells.length < c) cells.push("");
      cells.push(text);
      if (number !== undefined) numbers[c] = number;
    });
    spend(cells.length);
    if (cells.length > 0) rows.push({ line: r + 1, cells, numbers });
  });
  return rows;
}

function contentOf({ t, v, f, w, z }: CellObject, date1904: boolean): [string, number?] {
  if (t === "e") return [w ?? "#VALUE!"];
  if (t === "z" || v === undefined) return [f ? `=${f}` : ""];
  if (t === "b") return [v ? "TRUE" : "FALSE"];
  if (typeof v !== "number") return [String(v).trim()];
  if (!Number.isFinite(v)) return [f ? `=${f}` : "#NUM!"];
  if (typeof z !== "string" || !SSF.is_date(z)) return [String(v), v];
  const isDay = /[dy]/i.test(z.replace(/"[^"]*"|\[[^\]]*\]/g, ""));
  const format = isDay ? `yyyy-mm-dd${Number.isInteger(v) ? "" : " hh:mm:ss"}` : "[h]:mm:ss";
  return [SSF.format(format, v, { date1904 }) || "#NUM!"];
}
