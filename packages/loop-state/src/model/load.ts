import { type Problem, ProblemError } from "@tickwork/documents";
import { asObject } from "../graph/file.ts";
import { type Graph, loadDerived, loadGraph } from "../graph/load.ts";
import { warningsOf } from "../graph/warnings.ts";
import { expand } from "./expand.ts";

/** Whether parsed JSON or YAML is meant as the short form, and not as a graph file. */
export function isShortForm(json: unknown): boolean {
  const { schema, nodes, edges } = asObject(json);
  if (schema !== undefined) return String(schema).startsWith("loop-state/model");
  return asObject(json) === json && nodes === undefined && edges === undefined;
}

/**
 * Loads a graph file or a model in the short form. In the short form, what a graph file would
 * only warn of is refused.
 */
export function loadModel(json: unknown): Graph {
  if (!isShortForm(json)) return loadGraph(json);
  const { document, problems, origin } = expand(json);
  let found: readonly Problem[];
  try {
    const graph = loadDerived(document, (problem) => ({
      ...problem,
      path: problem.path && origin(problem.path),
    }));
    found = warningsOf(graph).map(({ message, ...rest }) => ({
      ...rest,
      message: withoutFallback(message),
    }));
    if (document.nodes.length === 0 && problems.length === 0) {
      found = [
        {
          code: "not-a-graph",
          message: 'The model has no nodes. Start with a section such as "pools".',
        },
      ];
    }
    if (problems.length + found.length === 0) return graph;
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    found = error.problems;
  }
  throw new ProblemError([...problems, ...found]);
}

/** An error has no need to say how the run would have carried on. */
function withoutFallback(message: string): string {
  return message.replace(
    /, so (it counts as|the flow counts as|the edge does nothing|the test never holds)[ \d]*| The edge does nothing\.$/,
    "",
  );
}
