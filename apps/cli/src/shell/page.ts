import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Pages } from "@tickwork/viewer";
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

const SLOT = '<script id="data" type="application/json">';

/** Under `--html`, writes the viewer's page with this data in it. */
export function writePage<Name extends keyof Pages>(
  { html }: OutputOptions,
  name: Name,
  data: () => Pages[Name],
): void {
  if (html === undefined) return;
  const page = readFileSync(new URL(`pages/${name}.html`, DIST), "utf8");
  const at = page.indexOf(SLOT) + SLOT.length;
  writeResult(html, [page.slice(0, at), scriptJson(data()), page.slice(at)]);
}

/** JSON that cannot end its script element, and that keeps Infinity, since 1e999 is read as that. */
function scriptJson(data: unknown): string {
  const mark = randomUUID();
  return JSON.stringify(data, (_, value) =>
    value === Infinity || value === -Infinity ? `${mark}${Math.sign(value)}e999` : value,
  )
    .replace(new RegExp(`"${mark}(-?1e999)"`, "g"), "$1")
    .replaceAll("<", "\\u003c");
}
