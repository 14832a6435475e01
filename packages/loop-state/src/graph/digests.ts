import { canonicalJson, sha256 } from "@tickwork/determinism";
import { byId } from "../collections.ts";
import type { Expression } from "../expression/syntax.ts";
import { asObject, type FileEdge, type FileNode, type Json } from "./file.ts";
import { isFault } from "./formulas.ts";
import type { Graph } from "./load.ts";
import { type Flow, type Formula, isActor, type Node, type StateEdge } from "./plan.ts";

/** SHA-256 of the whole file, with defaults filled in and nodes and edges in id order. */
export function contentDigest(graph: Graph): string {
  const { document, file } = graph;
  const filled = (raws: readonly Json[], read: readonly (FileNode | FileEdge)[]): Json[] =>
    read.toSorted(byId).map((element) => {
      const raw = raws[element.path[1] as number];
      const data: Json = {
        ...("label" in element && { label: element.label }),
        ...defined(element.fields),
      };
      if ("activation" in data) data.mode = data.kind === "source" ? "pushAny" : "pullAny";
      Object.assign(data, defined(asObject(raw.data)));
      if (data.timing === "phase0") data.timing = undefined;
      return { ...raw, data };
    });
  const nodes = filled(document.nodes, file.nodes);
  return digest({ ...document, nodes, edges: filled(document.edges, file.edges) });
}

/**
 * SHA-256 of what can change a number or a report. It covers what the texts mean, so layout,
 * labels, spacing and a schema that makes no difference all keep it.
 */
export function engineDigest(graph: Graph): string {
  const { plan, file, parameterValues, diagnostics } = graph;
  const describe = (node: Node): unknown => {
    if (node.kind === "pool") return [node.initial, node.capacity];
    if (node.kind === "parameter") return parameterValues[node.index];
    if (!isActor(node)) return describeFormula(node);
    const { activation, allOrNothing, probabilistic, jammed, drawBy, condition } = node;
    return [
      activation,
      allOrNothing,
      probabilistic,
      jammed,
      drawBy?.id,
      condition && describeFormula(condition),
    ];
  };
  return digest({
    nodes: [...plan.nodes.values()].map((node) => [node.id, node.kind, describe(node)]),
    edges: plan.edges.map(({ id, from, to, flow, transit }) => [
      id,
      from.id,
      to.id,
      describeFlow(flow),
      transit,
    ]),
    stateEdges: plan.stateEdges.map(describeStateEdge),
    timings: file.edges
      .toSorted(byId)
      .flatMap(({ id, fields }) =>
        fields.kind === "state" ? [[id, fields.timing, fields.when]] : [],
      ),
    diagnostics: diagnostics.map(({ id, code }) => [id, code]),
  });
}

function describeFlow(flow: Flow): unknown {
  if (flow.kind === "parameter") return [flow.kind, flow.parameter.id];
  return flow.kind === "formula" ? [flow.kind, describeFormula(flow.formula)] : flow;
}

function describeStateEdge(edge: StateEdge): unknown {
  const described = { ...edge, from: edge.from.id, to: edge.to.id };
  if (edge.mode !== "activator" || !edge.threshold) return described;
  return { ...described, threshold: [edge.threshold.parameter?.id, edge.threshold.offset] };
}

function describeFormula({ body }: Formula): unknown {
  return isFault(body) ? [body.code, body.detail] : writeOut(body);
}

function writeOut(expression: Expression): string {
  if (expression.type === "number") return String(expression.value);
  if (expression.type === "reference") return JSON.stringify(expression.id);
  return `${expression.name}(${expression.operands.map(writeOut).join(",")})`;
}

function defined(fields: object): Json {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== null),
  );
}

/** Going through JSON first settles absent fields and an uncapped Pool's Infinity. */
function digest(value: unknown): string {
  return sha256(canonicalJson(JSON.parse(JSON.stringify(value))));
}
