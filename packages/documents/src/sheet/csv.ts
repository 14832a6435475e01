import Papa from "papaparse";
import { type ProblemCode, ProblemError } from "../problem.ts";
import { separatorOf } from "./separator.ts";
import { type Row, SHEET_LIMITS } from "./sheet.ts";

const START_LENGTH = 1 << 16;

/** Most cells start and end in plain ASCII, and looking is much faster than trimming. */
function mayBePadded(cell: string): boolean {
  if (cell === "") return false;
  const first = cell.charCodeAt(0);
  const last = cell.charCodeAt(cell.length - 1);
  return first <= 32 || first > 127 || last <= 32 || last > 127;
}

/** Reads CSV of any length, a piece at a time, and hands on each row that is not empty. */
export class CsvReader {
  separator?: string;
  private readonly file: string;
  private readonly take: (row: Row) => void;
  private readonly decoder = new TextDecoder("utf-8", { fatal: true });
  /** Text that is not yet a whole row. */
  private rest = "";
  private line = 1;

  constructor(file: string, take: (row: Row) => void) {
    this.file = file;
    this.take = take;
  }

  write(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; at += START_LENGTH) {
      this.rest += this.decode(bytes.subarray(at, at + START_LENGTH));
      if (this.rest.length >= START_LENGTH) this.parse(false);
      if (this.rest.length > SHEET_LIMITS.row)
        throw this.problem(
          "too-large",
          `This row is over the limit of ${SHEET_LIMITS.row >> 20} MiB. Is a quote left open?`,
        );
    }
  }

  end(): void {
    this.rest += this.decode();
    this.parse(true);
  }

  private decode(bytes?: Uint8Array): string {
    try {
      return this.decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      const message = 'This is not UTF-8 text. Save it again as "CSV UTF-8", or as .xlsx.';
      throw new ProblemError({ code: "unreadable", message, file: this.file });
    }
  }

  private parse(isLast: boolean): void {
    this.separator ??= separatorOf(this.rest.slice(0, START_LENGTH));
    const delimiter = this.separator;
    // A piece may end between the two characters of a Windows line break.
    const lines = this.rest.includes("\r")
      ? this.rest.replace(isLast ? /\r\n?/g : /\r\n|\r(?!$)/g, "\n")
      : this.rest;
    // People type a space after a comma, which would hide an opening quote from the parser.
    const text = lines.includes(' "') ? lines.replace(/([,;|]) +"(?!")/g, '$1"') : lines;
    const { data, errors, meta }: Papa.ParseResult<string[]> = new Papa.Parser({
      delimiter,
      newline: "\n",
    }).parse(text, 0, !isLast);
    const hasQuotes = text.includes('"');
    for (let i = 0; i < data.length; i++) {
      if (i === errors[0]?.row)
        throw this.problem(
          "syntax",
          "This is not CSV: a quoted cell has no closing quote at its end.",
        );
      const cells = data[i];
      const line = this.line++;
      let isEmpty = true;
      for (let at = 0; at < cells.length; at++) {
        if (hasQuotes && cells[at].includes("\n")) this.line += cells[at].split("\n").length - 1;
        if (mayBePadded(cells[at])) cells[at] = cells[at].trim();
        isEmpty &&= cells[at] === "";
      }
      if (!isEmpty && !(line === 1 && /^sep=.?$/i.test(cells[0]))) this.take({ line, cells });
    }
    this.rest = text.slice(meta.cursor);
  }

  private problem(code: ProblemCode, message: string): ProblemError {
    return new ProblemError({ code, message, file: this.file, line: this.line });
  }
}
