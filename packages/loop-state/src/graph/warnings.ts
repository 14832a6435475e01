import { type Problem, quote } from "@tickwork/documents";
import { asObject, type FileEdge, type FileNode } from "./file.ts";
import { writtenFaults } from "./formulas.ts";
import type { Graph } from "./load.ts";
import { type Diagnostic, type Formula, isActor } from "./plan.ts";

const ON_NODES = ["router-cycle", "gate-no-weight", "if-value"];

const FIELD_OF_CODE: [prefix: string, field: string][] = [
  ["flow-", "flow"],
  ["activator-expr", "expr"],
  ["activator-ref", "expr"],
  ["label-expr", "expr"],
  ["label-timing", "timing"],
  ["label-when", "when"],
  ["trigger-delay", "delay"],
  ["state-mode", "mode"],
  ["if-value", "if"],
];

export function problemAt(
  { id, path }: FileNode | FileEdge,
  code: string,
  message: string,
  field?: string,
): Problem {
  return {
    code,
    message: `${quote(id)}: ${message}`,
    path: field ? [...path, "data", field] : path,
  };
}

/** Diagnostics as problems, each with the path of its node or edge. */
export function diagnosticProblems(graph: Graph, diagnostics: readonly Diagnostic[]): Problem[] {
  const { file, locate } = graph;
  const nodes = new Map(file.nodes.map((node) => [node.id, node]));
  const edges = new Map(file.edges.map((edge) => [edge.id, edge]));
  return diagnostics.flatMap(({ code, id, message }) => {
    const element = (ON_NODES.includes(code) ? nodes : edges).get(id);
    const field = FIELD_OF_CODE.find(([prefix]) => code.startsWith(prefix))?.[1];
    return element ? locate(problemAt(element, code, message, field)) : [];
  });
}

/** Every place where the file loads, but would not run as it was written. */
export function warningsOf(graph: Graph): Problem[] {
  return [
    ...diagnosticProblems(graph, graph.diagnostics),
    ...faultyFormulas(graph).map(graph.locate),
    ...ignoredValues(graph).map(graph.locate),
  ];
}

function faultyFormulas({ file, plan }: Graph): Problem[] {
  const faultsOf = (element: FileNode | FileEdge, formula: Formula, field: string): Problem[] =>
    writtenFaults(formula, plan.nodes).map(({ code, message }) =>
      problemAt(element, code, `The expression has no value: ${message}`, field),
    );
  const flows = new Map(plan.edges.map(({ id, flow }) => [id, flow]));
  return [
    ...file.nodes.flatMap((element) => {
      const node = plan.nodes.get(element.id);
      if (node?.kind === "formula") return faultsOf(element, node, "expr");
      return node && isActor(node) && node.condition ? faultsOf(element, node.condition, "if") : [];
    }),
    ...file.edges.flatMap((element) => {
      const flow = flows.get(element.id);
      const isInline = flow?.kind === "formula" && plan.nodes.get(flow.formula.id) !== flow.formula;
      return isInline ? faultsOf(element, flow.formula, "flow") : [];
    }),
  ];
}

/** Values that Loop Studio's rules pass over in silence. */
function ignoredValues({ file, document }: Graph): Problem[] {
  const dataOf = (key: "nodes" | "edges", { path }: FileNode | FileEdge) =>
    asObject(document[key][path[1] as number].data);
  const ours = (
    element: FileNode | FileEdge,
    data: Record<string, unknown>,
    fields: string[],
  ): Problem[] =>
    fields
      .filter((field) => file.model < 3 && (data[field] ?? undefined) !== undefined)
      .map((field) =>
        problemAt(
          element,
          "field-ignored",
          `"${field}" counts only under the schema "loop-state/graph".`,
          field,
        ),
      );
  return [
    ...file.nodes.flatMap((node) => {
      const data = dataOf("nodes", node);
      if (node.fields.kind !== "parameter") return ours(node, data, ["if", "drawBy"]);
      const message = `The value ${quote(data.value)} is no number, so it counts as 0.`;
      return Number.isFinite(data.value ?? 0)
        ? []
        : problemAt(node, "field-ignored", message, "value");
    }),
    ...file.edges.flatMap((edge) => {
      const data = dataOf("edges", edge);
      const isUnread =
        data.kind !== edge.fields.kind && ["flow", "mode", "expr"].some((field) => field in data);
      const message = `Its data is not read, because its "kind" is not "${edge.fields.kind}".`;
      return isUnread
        ? problemAt(edge, "field-ignored", message, "kind")
        : ours(edge, data, ["transit"]);
    }),
  ];
}
