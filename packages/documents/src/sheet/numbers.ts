// Numbers as spreadsheets show them and people type them, in any locale.
import { quote } from "../problem.ts";
import type { Cell } from "./sheet.ts";

export type DecimalMark = "." | ",";

const CODES =
  "USD|EUR|GBP|JPY|CNY|RMB|KRW|CHF|CAD|AUD|NZD|BRL|MXN|INR|RUB|PLN|CZK|HUF|SEK|NOK|DKK|TRY|TWD|HKD|SGD|IDR|THB|VND|PHP|MYR|ZAR|UAH";
// Only the listed letters may come before a currency sign, since the k of `25 k€` means a thousand.
// Cent signs are left out too.
const MONEY = `(?:R|US|CA?|AU?|NZ|HK|NT|MX|S|CN|JP)?(?!¢)\\p{Sc}|${CODES}|zł|Kč|Ft|kr\\.?|Fr\\.|Rp|RM|Rs\\.?|руб\\.?|円|元|원`;
const CURRENCY = new RegExp(`(?<=^[-+(]?)(?:${MONEY}) ?| ?(?:${MONEY})(?=\\)?$)`, "u");
const NUMBER_LENGTH_MAX = 400;

function patternOf(point: string, group: string): RegExp {
  const whole = `\\d+|[1-9]\\d{0,2}(?:${group}\\d{2})*(?:${group}\\d{3})+`;
  return new RegExp(`^([-+]?) ?(${whole})?(?:${point}(\\d*))?(?:e([-+]?\\d+))? ?(%?)$`, "i");
}

const PATTERNS = { ".": patternOf("\\.", "[, '’]"), ",": patternOf(",", "[. '’]") };

/** The cell less its currency, with accountants' spellings and truth values as plain numbers. */
function bare(cell: string): string {
  const text = cell
    .replace(/[²³¹⁰-⁹]/g, "^")
    .normalize("NFKC")
    .replace(/[−–]/g, "-")
    .replace(/\s+/g, " ")
    .trim();
  const amount = text.replace(CURRENCY, "");
  // Without a currency, a dash may as well mean "none given".
  if (amount === "-" && amount !== text) return "0";
  if (/^(true|false)$/i.test(text)) return text.length === 4 ? "1" : "0";
  return amount.replace(/^\(([\d.,].*)\)$/, "-$1");
}

function readWith(text: string, mark: DecimalMark): number | undefined {
  const match = PATTERNS[mark].exec(text);
  if (!match?.[2] && !match?.[3]) return undefined;
  const [, sign, digits = "0", fraction = "", exponent = "0", percent] = match;
  const value = Number(
    `${sign}${digits.replace(/\D/g, "")}.${fraction}e${Number(exponent) - (percent ? 2 : 0)}`,
  );
  return Number.isFinite(value) ? value : undefined;
}

/** The cell's number under each decimal mark. */
function readingsOf(cell: string | Cell): Partial<Record<DecimalMark, number>> {
  if (typeof cell !== "string")
    return cell.number === undefined
      ? readingsOf(cell.text)
      : { ".": cell.number, ",": cell.number };
  if (cell.length > NUMBER_LENGTH_MAX) return {};
  const text = bare(cell);
  return { ".": readWith(text, "."), ",": readWith(text, ",") };
}

export function isNumberCell(cell: string | Cell): boolean {
  const readings = readingsOf(cell);
  return (readings["."] ?? readings[","]) !== undefined;
}

/** Why the cell has no value, if it holds a spreadsheet's error or a formula that was never worked out. */
export function faultOf(text: string): string | undefined {
  if (/^#([\p{Lu}/0]+[!?]|N\/A|#{2,})$/u.test(text))
    return `${quote(text)} is a spreadsheet's error, not a number.`;
  if (!/^=[\w$('-]/.test(text)) return undefined;
  return `The formula ${quote(text)} has no saved value. Open the file in a spreadsheet and save it again.`;
}

/** Spreadsheets separate cells with `;` where the decimal mark is a comma. */
const MARK_BY_SEPARATOR: Readonly<Record<string, DecimalMark>> = { ",": ".", ";": "," };

/**
 * One cell may be a typo, so the separator and at least two cells must agree on a mark, and no cell
 * may disagree.
 */
function agreedMark(cells: readonly (string | Cell)[], separator = ""): DecimalMark | undefined {
  const mark = MARK_BY_SEPARATOR[separator];
  if (!mark) return undefined;
  let agreeing = 0;
  for (const cell of cells) {
    const readings = readingsOf(cell);
    const [ours, theirs] = [readings[mark], readings[mark === "." ? "," : "."]];
    if (ours === undefined && theirs !== undefined) return undefined;
    if (ours !== undefined && theirs === undefined) agreeing++;
  }
  return agreeing > 1 ? mark : undefined;
}

/**
 * Makes a reader for the numbers of one sheet, which gives a number or says why it cannot. `1,500`
 * is read only with the `given` mark, or where the file's `separator` and its other `cells` agree.
 */
export function numberReader(
  cells: readonly (string | Cell)[],
  given?: DecimalMark,
  separator?: string,
): (cell: string | Cell) => number | string {
  const mark = given ?? agreedMark(cells, separator);
  return (cell) => {
    const text = typeof cell === "string" ? cell : cell.text;
    const readings = readingsOf(cell);
    const [point, comma] = [readings["."], readings[","]];
    const value = mark ? readings[mark] : (point ?? comma);
    if (value === undefined) {
      const under = (point ?? comma) === undefined ? "" : ` with the decimal mark "${mark}"`;
      return faultOf(text) ?? `${quote(text)} is not a number${under}.`;
    }
    if (mark || value === (comma ?? value)) return value;
    return `${quote(text)} could be ${point} or ${comma}. Say which decimal mark the sheet uses: --decimal-mark on the command line.`;
  };
}
