import { type Problem, parseDocument } from "@tickwork/documents";
import { itemsOf, modelIn } from "../edit/items.ts";
import type { Finding, Reading } from "../read.ts";

/** What stopped a run, and then what loading found, each at its place in the text. */
export function problemsOf(
  file: string,
  reading?: Reading,
  faults?: readonly Problem[],
): readonly Finding[] {
  if (!reading?.loaded || !faults) return reading?.problems ?? [];
  const { locate } = parseDocument(reading.text, { file });
  // The engine counts nodes and edges as a graph file does, which the short form does not.
  const { model: graph } = reading.loaded.subject;
  const written = itemsOf(modelIn(reading.text) ?? {});
  const placed = faults.map((fault) => {
    const [list, index] = fault.path ?? [];
    const id = list === "nodes" || list === "edges" ? graph[list][Number(index)]?.id : undefined;
    const found = written.find(
      (each) => each.id === id && (list === "edges") === Boolean(each.ends),
    );
    return locate(found ? { ...fault, path: found.path, offset: undefined } : fault);
  });
  return [...placed, ...reading.problems];
}
