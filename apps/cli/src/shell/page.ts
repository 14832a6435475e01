import { readFileSync } from "node:fs";
import type { Pages } from "@tickwork/viewer";
import { fillPage } from "@tickwork/viewer/fill";
import { InvalidArgumentError, Option } from "commander";
import { DIST } from "../locations.ts";
import { requireWritable } from "./files.ts";
import type { OutputOptions } from "./output.ts";
import { writeResult } from "./write.ts";

export const HTML = new Option(
  "--html <file>",
  "also write the result as one offline page",
).argParser((file: string) => {
  if (!/\.(json|ya?ml|csv)$/i.test(file)) return requireWritable(file);
  throw new InvalidArgumentError(
    "That is the name of a data file. Name a page, such as result.html.",
  );
});

/** Under `--html`, writes the viewer's page with this data in it. */
export function writePage<Name extends keyof Pages>(
  { html }: OutputOptions,
  name: Name,
  data: () => Pages[Name],
): void {
  if (html === undefined) return;
  const page = readFileSync(new URL(`pages/${name}.html`, DIST), "utf8");
  writeResult(html, fillPage(page, data()));
}
