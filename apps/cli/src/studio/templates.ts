import { readdirSync, readFileSync } from "node:fs";
import { extname } from "node:path";
import { parseDocument, quote } from "@tickwork/documents";
import { type Creation, filesNamedBy, type Template } from "@tickwork/viewer/studio";
import { DIST } from "../locations.ts";
import { usageError } from "../shell/errors.ts";
import type { Folder } from "./folder.ts";

const EXAMPLES = new URL("examples/loop/", DIST);
const bytesOf = (file: string): Buffer => readFileSync(new URL(file, EXAMPLES));

/** The example models, with those that have rules first. A banner beside them is no model. */
export function templates(): (Template & { readonly needs: string[] })[] {
  return readdirSync(EXAMPLES)
    .filter((file) => /\.(yaml|json)$/.test(file))
    .sort()
    .map((file) => ({ file, model: Object(parseDocument(bytesOf(file).toString()).value) }))
    .filter(({ model }) => model.pools || model.nodes)
    .map(({ file, model }) => ({
      file,
      title: String(model.name ?? file),
      hasRules: model.rules !== undefined,
      needs: filesNamedBy(model),
    }))
    .sort((a, b) => Number(b.hasRules) - Number(a.hasRules));
}

export function create(folder: Folder, { name, template }: Creation): void {
  const found = templates().find(({ file }) => file === template);
  if (template !== undefined && !found) throw usageError(`There is no example ${quote(template)}.`);
  const ending = found ? extname(found.file) : ".yaml";
  folder.create(
    name.replace(/(\.(ya?ml|json))?$/i, ending),
    found ? bytesOf(found.file) : new Uint8Array(),
    found?.needs.map((file) => [file, bytesOf(file)]) ?? [],
  );
}
