import { stringify } from "csv-stringify/sync";
import { type Cell, type Line, printable, renderLine } from "./text.ts";
import { keepCopy, writeResult } from "./write.ts";

export interface OutputOptions {
  readonly json?: boolean;
  readonly csv?: boolean;
  readonly out?: string;
  readonly html?: string;
}

/** A result in each of its forms. Only the one asked for is worked out. */
export interface Views {
  readonly text: () => Iterable<Line>;
  readonly json: () => unknown;
  /** The header, then the rows. */
  readonly csv?: () => Iterable<readonly Cell[]>;
}

/** Sends a command's result to stdout, or to the file of `--out`. */
export function present(options: OutputOptions, views: Views): void {
  send(options, render(options, views));
}

/** `present` for a file in its own right, which people go on to edit. One that it replaces is kept. */
export function presentText(options: OutputOptions, text: string): void {
  if (options.out !== undefined) noteCopy(options.out, text);
  send(options, [text]);
}

/** Keeps a copy of a file that `text` is about to replace, and says so. */
export function noteCopy(file: string, text: string): void {
  const copy = keepCopy(file, text);
  if (copy !== undefined) note(`The earlier ${file} is kept as ${copy}.`);
}

function send({ out }: OutputOptions, chunks: Iterable<string>): void {
  if (out !== undefined) writeResult(out, chunks);
  else for (const chunk of chunks) process.stdout.write(chunk);
}

function* render({ json, csv, out }: OutputOptions, views: Views): Iterable<string> {
  if (json) {
    // JSON escapes only some control characters, and reads the same with the rest escaped.
    yield `${printable(JSON.stringify(views.json()))}\n`;
  } else if (csv && views.csv) {
    for (const rows of inBlocks(views.csv())) yield csvOf(rows);
  } else {
    for (const lines of inBlocks(views.text()))
      yield lines.map((line) => `${renderLine(line, out === undefined)}\n`).join("");
  }
}

/**
 * Text that a spreadsheet would run as a formula gets a leading apostrophe, and what could steer a
 * terminal is escaped. Numbers stay numbers.
 */
export function csvOf(rows: (readonly Cell[])[]): string {
  const string = (value: string): string => value.replace(/(?:[^\t\n\r]|\r(?!\n))+/g, printable);
  return stringify(rows, { cast: { string }, escape_formulas: true, quoted_match: /[\r\n]/ });
}

function* inBlocks<Item>(items: Iterable<Item>): Iterable<Item[]> {
  let block: Item[] = [];
  for (const item of items) {
    if (block.push(item) < 4096) continue;
    yield block;
    block = [];
  }
  if (block.length > 0) yield block;
}

/** A line for stderr. */
export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
