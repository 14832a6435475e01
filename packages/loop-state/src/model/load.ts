import { type DecimalMark, type Problem, ProblemError, type Sheet } from "@tickwork/documents";
import { asObject, type Json } from "../graph/json.ts";
import { type Graph, inspect, loadGraph } from "../graph/load.ts";
import { errorsOf } from "../graph/warnings.ts";
import { rowsOfSheet } from "../rules/tables.ts";
import { expand } from "./expand.ts";
import { commaSlips } from "./slips.ts";

export interface LoadOptions {
  /** Supplies the sheet that a table names, such as `levels.csv` or `balance.xlsx#Levels`. */
  readonly readSheet?: (reference: string) => Sheet;
  /** For sheets in which a number such as `1,500` leaves it open. */
  readonly decimalMark?: DecimalMark;
}

/** Whether parsed JSON or YAML is meant as the short form, and not as a graph file. */
export function isShortForm(json: unknown): boolean {
  const { schema, nodes, edges } = asObject(json);
  if (schema !== undefined) return String(schema).startsWith("loop-state/model");
  return asObject(json) === json && nodes === undefined && edges === undefined;
}

/**
 * Loads a graph file or a model in the short form. In the short form, what a graph file would
 * only warn of is refused. The graph holds its tables as data, and needs no file afterwards.
 */
export function loadModel(json: unknown, options: LoadOptions = {}): Graph {
  if (typeof json === "string") {
    const message =
      "This is text. Parse it first, with parseDocument from @tickwork/documents or with JSON.parse.";
    throw new ProblemError({ code: "not-a-graph", message });
  }
  const { model, problems: inSheets } = withSheets(json, options);
  if (!isShortForm(json)) {
    if (inSheets.length > 0) throw new ProblemError(inSheets);
    return loadGraph(model);
  }
  // After such a slip, every other message about its entry would mislead.
  const slips = commaSlips(json);
  if (slips.length > 0) throw new ProblemError(slips);

  const { document, problems: inForm, origin } = expand(model);
  const { graph, problems } = inspect(document, (problem) => ({
    ...problem,
    path: problem.path && origin(problem.path),
  }));
  const unread = new Set(inSheets.length > 0 ? Object.keys(asObject(asObject(json).tables)) : []);
  const isEcho = ({ path = [] }: Problem): boolean =>
    (path[0] === "tables" && path.length === 2 && unread.has(path[1] as string)) ||
    (path.length === 1 && inForm.some((other) => other.path?.[0] === path[0]));
  const all = [
    ...inSheets,
    ...inForm,
    ...problems.filter((problem) => !isEcho(problem)),
    ...errorsOf(graph),
  ];
  if (all.length === 0 && document.nodes.length === 0)
    all.push({
      code: "not-a-graph",
      message: 'The model has no nodes. Start with a section such as "pools".',
    });
  if (all.length > 0) throw new ProblemError(all);
  return graph;
}

/** The model with each table that names a file replaced by that file's rows. */
function withSheets(
  json: unknown,
  { readSheet, decimalMark }: LoadOptions,
): { model: unknown; problems: Problem[] } {
  const problems: Problem[] = [];
  const entries = Object.entries(asObject(asObject(json).tables));
  const isOurs = isShortForm(json) || asObject(json).schema === "loop-state/graph";
  if (!readSheet || !isOurs || entries.length === 0) return { model: json, problems };
  const tables = entries.map(([id, given]): [string, unknown] => {
    try {
      return [id, typeof given === "string" ? rowsOfSheet(readSheet(given), decimalMark) : given];
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      problems.push(...error.problems);
      return [id, given];
    }
  });
  return { model: { ...(json as Json), tables: Object.fromEntries(tables) }, problems };
}
