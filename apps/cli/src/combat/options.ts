import { type Catalog, loadCatalog } from "@tickwork/combat-engines";
import { InvalidArgumentError, Option } from "commander";
import { readDocumentFile } from "../shell/files.ts";
import { wholeNumber } from "../shell/options.ts";

export const CATALOG = new Option("--catalog <file>", "the catalog").makeOptionMandatory();
export const EXAMPLE_CATALOG = "--catalog examples/combat/catalog.json";

export const levelOption = (flag: string, whose: string): Option =>
  new Option(`${flag} <n>`, `${whose} level (default: the strongest)`).argParser(wholeNumber(1));

/** A battle's seed has 64 bits, which is more than a number holds. */
export function parseSeed(text: string): string {
  const digits = text.replace(/(?<=\d)_(?=\d)/g, "");
  if (/^\d{1,40}$/.test(digits) && BigInt(digits) < 2n ** 64n) return String(BigInt(digits));
  throw new InvalidArgumentError("Expected a whole number from 0 to 2^64 - 1.");
}

export function seedOption(description: string): Option {
  return new Option("--seed <n>", description).argParser(parseSeed);
}

export function readCatalog(file: string): Catalog {
  return readDocumentFile(file).load(loadCatalog);
}
