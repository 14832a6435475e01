import { statSync } from "node:fs";
import { type GameParts, loadDefinitions } from "@tickwork/machine-circuit";
import { Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { readDocumentFile } from "../shell/files.ts";

export const CATALOG = new Option(
  "--catalog <file>",
  "a file, such as a scenario, with the game's own modules and boards",
);

export function readCatalog(file: string | undefined): GameParts {
  return file === undefined ? {} : readDocumentFile(file).load(loadDefinitions);
}

/** Refuses to write over an input, by whatever path or link it is named. */
export function requireApart(input: string, output: string | undefined): void {
  const [a, b] = [input, output ?? ""].map((file) =>
    statSync(file, { throwIfNoEntry: false, bigint: true }),
  );
  if (a?.isFile() && a.dev === b?.dev && a.ino === b.ino)
    throw usageError(`Writing ${output} would replace ${input}. Name another file.`);
}
