import { SHEET_LIMITS, type Sheet, splitSheetName } from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import { Option } from "commander";
import { readBytes } from "./files.ts";

export const DECIMAL_MARK = new Option(
  "--decimal-mark <mark>",
  "the sheet's decimal mark, where a number such as 1,500 leaves it open",
).choices([".", ","]);

/** The sheet that `levels.csv` or `balance.xlsx#Levels` names. */
export function readSheetFile(reference: string): Sheet {
  return readSheet(reference, readBytes(splitSheetName(reference).file, SHEET_LIMITS.size));
}
