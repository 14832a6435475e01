import { type GameParts, loadDefinitions } from "@tickwork/machine-circuit";
import { Option } from "commander";
import { readDocumentFile } from "../shell/files.ts";

export const CATALOG = new Option(
  "--catalog <file>",
  "a file, such as a scenario, with the game's own modules and boards",
);

export function readCatalog(file: string | undefined): GameParts {
  return file === undefined ? {} : readDocumentFile(file).load(loadDefinitions);
}
