// Puts a search's answer into the model and its CSV tables, as `loop solve --write` does.
import { parseDocument, splitSheetName } from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import { rewriteCell, rewriteValues, sheetBehind, type Values } from "@tickwork/loop-state";
import type { Subject } from "../../economy/questions.ts";
import { refuse } from "../edit/yaml-text.ts";
import type { Change } from "../files/buffers.ts";
import { base64Of } from "../files/server.ts";
import { bytesOf, loadWith, type Tables } from "../read.ts";

export function withAnswer(
  text: string,
  { named, decimalMark }: Tables,
  { mix, profile }: Subject,
  values: Values,
): Change {
  for (const { name, values: own } of mix ?? (profile ? [profile] : [])) {
    const id = Object.keys(values).find((each) => Object.hasOwn(own, each));
    if (id)
      refuse(
        `The profile ${name} has its own ${id}, so changing the model's would not give this answer. Change the profile.`,
      );
  }
  const json = parseDocument(text).value;
  const load = (each: unknown) => loadWith(each, { named, decimalMark });
  const graph = load(json);
  const sheets = new Map<string, Uint8Array>();
  const own = Object.entries(values).filter(([id, value]) => {
    const reference = sheetBehind(graph, json, id);
    if (reference === undefined) return true;
    const { file } = splitSheetName(reference);
    const bytes = sheets.get(file) ?? bytesOf(named, file);
    sheets.set(
      file,
      rewriteCell(graph, id, value, {
        bytes,
        decimalMark,
        read: (each) => readSheet(reference, each),
      }),
    );
    return false;
  });
  return {
    text: own.length > 0 ? rewriteValues(text, Object.fromEntries(own), load) : text,
    files: Array.from(sheets, ([file, bytes]) => [file, base64Of(bytes)]),
  };
}
