import { styleText } from "node:util";
import { number } from "@tickwork/documents";
import stringWidth from "string-width";

export { count, number, percent } from "@tickwork/documents";

/** Shows control characters as escapes, so that a user's text cannot steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/** A line with a style. Its text is made printable like any other. */
export interface Styled {
  readonly style: "bold" | "dim" | "red" | "green" | "yellow";
  readonly text: string;
}

export type Line = string | Styled;

export const bold = (text: string): Styled => ({ style: "bold", text });
export const dim = (text: string): Styled => ({ style: "dim", text });

/** `styleText` honours NO_COLOR, and leaves text plain unless stdout is a terminal. */
export function renderLine(line: Line, styled: boolean): string {
  if (typeof line === "string") return printable(line);
  const text = printable(line.text);
  return styled ? styleText(line.style, text, { stream: process.stdout }) : text;
}

export function signed(value: number, digits?: number): string {
  return (value > 0 ? "+" : "") + number(value, digits);
}

export { shellWord } from "@tickwork/viewer/fill";

export type Cell = string | number | null;

/** Aligned columns under a header. Columns go right, except those listed in `left`. */
export function table(
  header: readonly string[],
  rows: readonly (readonly Cell[])[],
  left: readonly number[] = [0],
): Line[] {
  const show = (cell: Cell): string =>
    typeof cell === "number" ? number(cell) : printable(cell ?? "-");
  const texts = [header, ...rows].map((row) => row.map(show));
  const widths = header.map((_, i) =>
    texts.reduce((most, row) => Math.max(most, stringWidth(row[i] ?? "")), 0),
  );
  const [head, ...body] = texts.map((row) => {
    const cells = row.map((text, i) => {
      const gap = " ".repeat(widths[i] - stringWidth(text));
      return left.includes(i) ? text + gap : gap + text;
    });
    return cells.join("  ").trimEnd();
  });
  return [bold(head), ...body];
}

/** One character for each height. Only a true 0 is blank. */
export function sparkline(heights: readonly number[]): string {
  const most = Math.max(...heights);
  return heights
    .map((height) => (height > 0 ? "▁▂▃▄▅▆▇█"[Math.round((7 * height) / most)] : " "))
    .join("");
}

/** A horizontal bar, full at a fraction of 1. */
export function bar(fraction: number, width = 30): string {
  const eighths = Math.round(8 * width * fraction);
  return "█".repeat(eighths >> 3) + (eighths % 8 === 0 ? "" : "▏▎▍▌▋▊▉"[(eighths % 8) - 1]);
}
