import { type Problem, type ProblemCode, ProblemError, quote } from "../problem.ts";
import { type DecimalMark, faultOf, isNumberCell, numberReader } from "./numbers.ts";
import { type Cell, cellAt, type Row, SHEET_LIMITS, type Sheet } from "./sheet.ts";

/** A sheet as a header and rows, less its titles and its empty rows and columns. */
export interface Table {
  readonly file: string;
  /** Only the first heading may be empty. */
  readonly header: readonly Cell[];
  /** Each has a cell for every heading. */
  readonly rows: readonly (readonly Cell[])[];
  /** The column under `header[at]`, with undefined for an empty cell. Throws for each cell that is no number. */
  numbers(at: number): (number | undefined)[];
  /** Whether no cell of the column is a number or holds a spreadsheet's error. */
  isText(at: number): boolean;
}

const PROBLEMS_MAX = 200;
const TITLE_ROWS_MAX = 50;

export function tableOf(sheet: Sheet, options: { decimalMark?: DecimalMark } = {}): Table {
  const { file } = sheet;
  const fail = (code: ProblemCode, message: string, cell?: Cell): never => {
    throw new ProblemError({ code, message, file, line: cell?.line, column: cell?.column });
  };
  if (sheet.rows.length === 0) fail("bad-sheet", "The sheet is empty.");
  const [head, ...below] = sheet.rows.slice(headerAt(sheet.rows));
  // Sheets that were joined end to end repeat their header.
  const heading = head.cells.join("\n");
  const body = below.filter(
    ({ cells }) => cells[0] !== head.cells[0] || cells.join("\n") !== heading,
  );
  const used = new Set<number>();
  for (const { cells } of [head, ...body])
    cells.forEach((text, at) => {
      if (text !== "") used.add(at);
    });
  const places = [...used].sort((a, b) => a - b);
  if (places.length * body.length > SHEET_LIMITS.cells)
    fail("too-large", `The sheet is over the limit of ${SHEET_LIMITS.cells / 1e6} million cells.`);
  const header = places.map((at) => cellAt(head, at));
  const rows = body.map((row) => places.map((at) => cellAt(row, at)));
  const column = (at: number): Cell[] => rows.map((row) => row[at]);

  const unnamed = header.findIndex(({ text }, at) => at > 0 && text === "");
  const stray = unnamed < 0 ? undefined : column(unnamed).find(({ text }) => text !== "");
  if (stray)
    fail(
      "bad-sheet",
      `${quote(stray.text)} has no heading on line ${head.line}. Give its column one or, if that line is a title, leave an empty row under it.`,
      stray,
    );
  const read = numberReader(rows.flat(), options.decimalMark, sheet.separator);
  return {
    file,
    header,
    rows,
    isText: (at) => !column(at).some(isMeantAsNumber),
    numbers: (at) => {
      const problems: Problem[] = [];
      const values = column(at).map((cell) => {
        const value = cell.text === "" ? undefined : read(cell);
        if (typeof value !== "string") return value;
        const message = `Under ${quote(header[at].text)}: ${value}`;
        if (problems.length < PROBLEMS_MAX)
          problems.push({
            code: "bad-number",
            message,
            file,
            line: cell.line,
            column: cell.column,
          });
        return undefined;
      });
      if (problems.length > 0) throw new ProblemError(problems);
      return values;
    },
  };
}

function isMeantAsNumber(cell: Cell): boolean {
  return isNumberCell(cell) || faultOf(cell.text) !== undefined;
}

/** Titles are rows of one cell, or narrow rows with an empty row under them. A header holds no number. */
function headerAt(rows: readonly Row[]): number {
  const widths = rows.slice(0, TITLE_ROWS_MAX).map(({ cells }) => cells.filter(Boolean).length);
  for (let at = 1; at < widths.length; at++) {
    const above = Math.max(...widths.slice(0, at));
    const isSetApart = above === 1 || rows[at].line > rows[at - 1].line + 1;
    if (widths[at] > above && isSetApart && !rows[at].cells.some(isNumberCell)) return at;
  }
  return 0;
}
