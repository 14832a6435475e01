// What spreadsheets vary when they save CSV: the separator, and how numbers are spelled.
import { quote } from "./problem.ts";

/** A row of a sheet that is not empty, with its cells trimmed. */
export interface Row {
  readonly line: number;
  readonly cells: readonly string[];
}

export type DecimalMark = "." | ",";

const SEPARATORS = ["\t", ";", "|", ","];

/** The separator that gives the most lines of a file's start the same number of cells. */
export function separatorOf(start: string): string {
  const declared = /^\uFEFF?"?sep=(.)/i.exec(start)?.[1];
  if (declared) return declared;
  const lines = start.replace(/"[^"]*"/g, "").split(/\r\n?|\n/, 200);
  const scores = SEPARATORS.map((separator) => {
    const widths = new Map<number, number>();
    for (const line of lines) {
      const width = line.split(separator).length;
      if (width > 1) widths.set(width, (widths.get(width) ?? 0) + 1);
    }
    return Math.max(0, ...widths.values());
  });
  return SEPARATORS[scores.indexOf(Math.max(...scores))];
}

/** A name as people retype it: letter case, spaces, hyphens and underscores make no difference. */
export function foldName(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, "");
}

/** The cell's number if `mark` is its decimal mark. Reads grouping, a currency sign and `%`. */
function readWith(cell: string, mark: DecimalMark): number | undefined {
  const text = cell
    .normalize("NFKC")
    .replace(/\p{Sc}/gu, "")
    .replaceAll("−", "-")
    .trim();
  const [point, group] = mark === "." ? ["\\.", "[, '’]"] : [",", "[. '’]"];
  const whole = `\\d+|[1-9]\\d{0,2}(?:${group}\\d{2})*(?:${group}\\d{3})+`;
  const match = new RegExp(
    `^([-+]?) ?(${whole})?(?:${point}(\\d*))?(?:e([-+]?\\d+))? ?(%?)$`,
    "i",
  ).exec(text);
  if (!match?.[2] && !match?.[3]) return undefined;
  const [, sign, digits = "0", fraction = "", exponent = "0", percent] = match;
  const value = Number(
    `${sign}${digits.replace(/\D/g, "")}.${fraction}e${Number(exponent) - (percent ? 2 : 0)}`,
  );
  return Number.isFinite(value) ? value : undefined;
}

export function isNumberCell(cell: string): boolean {
  return (readWith(cell, ".") ?? readWith(cell, ",")) !== undefined;
}

/**
 * Makes a reader for the numbers of one sheet, which gives a number or says why it cannot. `1,500`
 * is read only if the caller or the sheet's other cells settle which mark is the decimal one.
 */
export function numberReader(
  cells: readonly string[],
  given?: DecimalMark,
): (cell: string) => number | string {
  const needs = (mark: DecimalMark, other: DecimalMark): boolean =>
    cells.some((cell) => readWith(cell, mark) !== undefined && readWith(cell, other) === undefined);
  const [point, comma] = [needs(".", ","), needs(",", ".")];
  const mark = given ?? (point === comma ? undefined : point ? "." : ",");
  return (cell) => {
    const readings = (mark ? [mark] : ([".", ","] as const)).flatMap(
      (each) => readWith(cell, each) ?? [],
    );
    if (readings.length === 0)
      return `${quote(cell)} is not a number${mark ? ` with the decimal mark "${mark}"` : ""}.`;
    if (readings.every((value) => value === readings[0])) return readings[0];
    return `${quote(cell)} could be ${readings.join(" or ")}. Say which decimal mark the sheet uses.`;
  };
}
