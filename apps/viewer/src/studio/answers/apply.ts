// Puts a search's answer into the model and its CSV tables, as `loop solve --write` does.
// A value that the chosen profile sets for itself goes into that profile.
import { parseDocument } from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import { rewriteSheets, rewriteValues, type Values } from "@tickwork/loop-state";
import { asObject, spelled } from "@tickwork/loop-state/editing";
import type { Subject } from "../../economy/questions.ts";
import { refuse, setIn } from "../edit/yaml-text.ts";
import type { Change } from "../files/buffers.ts";
import { base64Of } from "../files/server.ts";
import { bytesOf, loadWith, type Tables } from "../read.ts";

export function withAnswer(
  text: string,
  { named, decimalMark }: Tables,
  { mix, profile }: Subject,
  values: Values,
): Change {
  const json = parseDocument(text).value;
  const written = profile && !mix ? asObject(asObject(asObject(json).profiles)[profile.name]) : {};
  const shared = Object.entries(values).filter(([id]) => !Object.hasOwn(written, id));
  for (const { name, values: own } of mix ?? (profile ? [profile] : []))
    for (const [id] of shared)
      if (Object.hasOwn(own, id))
        refuse(
          `The profile ${name} has its own ${id}, so changing the model's would not give this answer. Change the profile.`,
        );
  const load = (each: unknown) => loadWith(each, { named, decimalMark });
  const { sheets, own } = rewriteSheets(load(json), json, Object.fromEntries(shared), {
    bytesOf: (file) => bytesOf(named, file),
    readSheet,
    decimalMark,
  });
  let edited = Object.keys(own).length > 0 ? rewriteValues(text, own, load) : text;
  for (const [id, value] of Object.entries(values))
    if (profile && Object.hasOwn(written, id)) {
      const isPercent = String(written[id]).endsWith("%");
      edited = setIn(
        edited,
        ["profiles", profile.name, id],
        isPercent ? spelled(value, "%") : value,
      );
    }
  return {
    text: edited,
    files: Array.from(sheets, ([file, bytes]) => [file, base64Of(bytes)]),
  };
}
