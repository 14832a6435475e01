// `loop solve --write`: the answer goes into the model's file, and into the sheets of its tables.
import { parseDocument } from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import {
  findSettable,
  rewriteSheets,
  rewriteValues,
  settingOf,
  type Values,
} from "@tickwork/loop-state";
import { usageError } from "../shell/errors.ts";
import { readBytes } from "../shell/files.ts";
import { note } from "../shell/output.ts";
import { readToReplace } from "../shell/overwrite-guard.ts";
import { writeWhole } from "../shell/write.ts";
import { besideFile, type LoadedModel } from "./model.ts";
import type { ModelOptions } from "./options.ts";

/** By file, its new content. The files are read afresh, so an edit made during a long search is kept. */
function rewritten(
  model: LoadedModel,
  values: Values,
  { decimalMark }: ModelOptions,
): Map<string, string | Uint8Array> {
  const { file, graph } = model;
  const text = readBytes(file).toString("utf8");
  const json = parseDocument(text, { file }).value;
  const { sheets, own } = rewriteSheets(graph, json, values, {
    locate: (name) => besideFile(file, name),
    bytesOf: readBytes,
    readSheet,
    decimalMark,
  });
  const files = new Map<string, string | Uint8Array>(sheets);
  return Object.keys(own).length > 0
    ? files.set(file, rewriteValues(text, own, model.load))
    : files;
}

/** Checks before the search that its answer could be written, and would then hold. */
export function writerFor(
  model: LoadedModel,
  options: ModelOptions & { readonly vary: readonly string[] },
): (values: Values) => void {
  const { graph } = model;
  const ids = options.vary.map((text) => findSettable(graph, text.replace(/=[^=]*$/, "").trim()));
  if (options.set)
    throw usageError(
      "With --set, the answer would not hold for the file as written. Put those values into the model first.",
    );
  const profiles = model.mix ?? (options.profile || options.params ? model.profiles : []);
  for (const { name, values } of profiles) {
    const own = ids.find((id) => Object.hasOwn(values, id));
    if (own)
      throw usageError(
        `--write changes the model's own ${own}, but the profile ${name} has another.`,
      );
  }
  const files = (values: Values): ReturnType<typeof rewritten> =>
    model.read(() => rewritten(model, values, options));
  files(Object.fromEntries(ids.map((id) => [id, settingOf(graph, id) ?? 0])));
  return (values) => {
    for (const [file, content] of files(values)) {
      readToReplace(file, () => {});
      writeWhole(file, [content]);
      note(`Wrote the answer into ${file}.`);
    }
  };
}
