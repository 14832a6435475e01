// The flags that mean the same in every command.
import { InvalidArgumentError, Option } from "commander";
import { requireWritable } from "./files.ts";
import { number } from "./text.ts";

/** Reads 1500, 1.5e3, 1_500 and 1,500,000, but not 1,5 or 1,500: a comma can be a decimal mark. */
export function decimal(text: string): number {
  const plain = /^\d{1,3}(,\d{3}){2,}$/.test(text)
    ? text.replaceAll(",", "")
    : text.replace(/(?<=\d)_(?=\d)/g, "");
  const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain.trim())
    ? Number(plain)
    : Number.NaN;
  if (Number.isFinite(value)) return value;
  throw new InvalidArgumentError("Expected a number such as 1500 or 2.5.");
}

export function wholeNumber(
  least: number,
  most: number = Number.MAX_SAFE_INTEGER,
): (text: string) => number {
  return (text) => {
    const value = decimal(/^\d{1,3}(,\d{3})+$/.test(text) ? text.replaceAll(",", "") : text);
    if (Number.isInteger(value) && value >= least && value <= most) return value;
    const top = most === Number.MAX_SAFE_INTEGER ? "" : ` to ${number(most)}`;
    throw new InvalidArgumentError(
      `Expected a whole number${least < 0 ? "" : ` from ${least}${top}`}.`,
    );
  };
}

/** For an option that may be given several times. */
export function repeated(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, text];
}

export const JSON_OUTPUT = new Option("--json", "print the result as one JSON value");
export const CSV_OUTPUT = new Option("--csv", "print the result as CSV").conflicts("json");
export const OUT = new Option("--out <file>", "write the result to a file").argParser(
  requireWritable,
);
export const STRICT = new Option("--strict", "fail on warnings");
export const SEED = new Option("--seed <n>", "the seed of every draw (default: 1)").argParser(
  wholeNumber(Number.MIN_SAFE_INTEGER),
);

/** The end of a command's help. Paths are as `tickwork examples` leaves them. */
export function example(...commands: string[]): string {
  return `\nExample${commands.length > 1 ? "s" : ""}:\n${commands.map((command) => `  tickwork ${command}`).join("\n")}`;
}
