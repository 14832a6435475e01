// Puts values into a model's text, and leaves every other character as it was.
import { type Path, ProblemError, parseDocument, quote } from "@tickwork/documents";
import { findCell } from "../graph/cells.ts";
import { engineDigest } from "../graph/digests.ts";
import { asObject } from "../graph/json.ts";
import type { Graph } from "../graph/load.ts";
import { type Values, withValues } from "../graph/values.ts";
import { isShortForm, loadModel } from "../model/load.ts";

const NUMBER = /^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?( ?%)?/i;

/**
 * The text of a model, in either form, with other values. Throws unless it then loads as exactly
 * that. A model that names other files needs a `loadJson` that can read them.
 */
export function rewriteValues(
  text: string,
  values: Values,
  loadJson: (json: unknown) => Graph = loadModel,
): string {
  const load = (source: string): Graph => loadJson(parseDocument(source).value);
  const graph = load(text);
  const result = Object.entries(values).reduce((source, [id, value]) => {
    const document = parseDocument(source);
    const path = pathOf(graph, document.value, id);
    const { line = 1, column = 1 } = document.locate({
      code: "bad-field",
      message: "",
      path,
      offset: 0,
    });
    const lineStarts = Array.from(
      source.matchAll(/^\uFEFF?|\r\n?|\n/g),
      (match) => match.index + match[0].length,
    );
    const at = lineStarts[line - 1] + column - 1;
    const [old, percent] = NUMBER.exec(source.slice(at, at + 100)) ?? [];
    if (old === undefined) throw refusal(id, "the model does not give it as a plain number");
    return source.slice(0, at) + spelled(value, percent) + source.slice(at + old.length);
  }, text);
  if (engineDigest(load(result)) === engineDigest(withValues(graph, values))) return result;
  throw refusal(
    Object.keys(values).join(", "),
    "the file would then mean something else, as through a YAML anchor or a unit",
  );
}

export function spelled(value: number, percent = ""): string {
  return percent ? `${Number((100 * value).toPrecision(14))}${percent}` : `${value}`;
}

export function refusal(id: string, why: string): Error {
  return new ProblemError({
    code: "unwritable",
    message: `${quote(id)} cannot be written: ${why}.`,
  });
}

function pathOf({ plan }: Graph, json: unknown, id: string): Path {
  const model = asObject(json);
  const isPool = plan.nodes.get(id)?.kind === "pool";
  const field = isPool ? "initial" : "value";
  const cell = plan.nodes.has(id) ? undefined : findCell(plan, id);
  if (cell) {
    const { table, row, column } = cell;
    const given = asObject(model.tables)[table.id];
    if (typeof given === "string") throw refusal(id, `it is in the sheet ${given}`);
    return [
      "tables",
      table.id,
      Array.isArray(given) ? row : table.keys[row],
      ...(column ? [column] : []),
    ];
  }
  if (!isShortForm(json))
    return [
      "nodes",
      (model.nodes as unknown[]).findIndex((node) => asObject(node).id === id),
      "data",
      field,
    ];
  const section = isPool ? "pools" : "parameters";
  const entry = asObject(model[section])[id];
  return [section, id, ...(asObject(entry) === entry ? [field] : [])];
}
