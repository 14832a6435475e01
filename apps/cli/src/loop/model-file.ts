import { type Document, parseDocument } from "@tickwork/documents";
import { isShareLink, readShareLink } from "@tickwork/loop-state";
import { readText } from "../shell/files.ts";

/** A Loop Studio share link may stand in place of the file's name, or be all that the file holds. */
export function readModelDocument(name: string): Document {
  if (isShareLink(name)) return parseDocument(readShareLink(name), { file: "link" });
  const text = readText(name);
  return parseDocument(isShareLink(text) ? readShareLink(text) : text, { file: name });
}
