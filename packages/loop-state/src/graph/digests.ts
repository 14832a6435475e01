import { canonicalJson, sha256 } from "@tickwork/determinism";
import { byId, groupBy } from "../collections.ts";
import type { Expression } from "../expression/syntax.ts";
import type { FileEdge, FileNode } from "./file.ts";
import { isFault } from "./formulas.ts";
import { asObject, type Json } from "./json.ts";
import type { Graph } from "./load.ts";
import { type Flow, type Formula, isActor, type Node, type Plan, type StateEdge } from "./plan.ts";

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
    if (node.kind === "pool" || node.kind === "family")
      return [node.initial, node.capacity].map((start) =>
        typeof start === "number" ? start : describeFormula(start),
      );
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
      describeFlow(flow, plan),
      transit,
    ]),
    stateEdges: plan.stateEdges.map(describeStateEdge),
    timings: file.edges
      .toSorted(byId)
      .flatMap(({ id, fields }) =>
        fields.kind === "state" ? [[id, fields.timing, fields.when]] : [],
      ),
    diagnostics: diagnostics.map(({ id, code }) => [id, code]),
    ...additions(graph),
  });
}

/** The fields that the digest reads from the plan. It takes any other as the file has it. */
const DESCRIBED = [
  "kind",
  "value",
  "initial",
  "capacity",
  "expr",
  "activation",
  "mode",
  "if",
  "distribution",
  "drawBy",
  "flow",
  "transit",
];

/** Each part is absent unless the model uses it, so that a model without it keeps its digest. */
function additions({ plan, file }: Graph): Json {
  const { units, tables, traits, rules } = plan.script;
  const unlessEmpty = (list: unknown[]): unknown => (list.length > 0 ? list : undefined);
  const fields = [...file.nodes, ...file.edges].toSorted(byId).flatMap(({ id, fields }) =>
    Object.entries(fields.kind === "state" ? {} : defined(fields))
      .filter(([name]) => !DESCRIBED.includes(name) && name !== "was")
      .map((entry) => [id, ...entry]),
  );
  const draws =
    plan.actors.some(({ probabilistic }) => probabilistic) ||
    plan.edges.some(({ flow }) => flow.kind === "range" || flow.kind === "dice");
  const orders = [plan.main, plan.round ?? []]
    .flat()
    .flatMap((stage) => [stage.phase0Labels, stage.afterPullLabels])
    .flatMap((labels) => [...groupBy(labels, ({ to }) => to).values()])
    .filter((some) => some.some((label, i) => i > 0 && byId(some[i - 1], label) > 0));
  return {
    fields: unlessEmpty(fields),
    luck: draws && plan.generator === "tickwork" ? plan.generator : undefined,
    labelOrders: unlessEmpty(orders.map((some) => some.map(({ id }) => id)).sort()),
    units: unlessEmpty([...units].sort()),
    tables: unlessEmpty(
      [...tables.values()]
        .sort(byId)
        .map(({ id, keys, columns }) => [id, keys, [...columns].sort()]),
    ),
    traits: unlessEmpty([...traits].map(([id, { body }]) => [id, writeOut(body)])),
    rules: unlessEmpty([...rules.values()].map(describeRule)),
  };
}

/** A parsed rule, less where and how its parts were written. */
function describeRule(part: unknown): unknown {
  if (Array.isArray(part)) return part.map(describeRule);
  if (asObject(part) !== part) return part;
  if ("type" in asObject(part)) return writeOut(part as Expression);
  const kept = Object.entries(asObject(part)).filter(
    ([key]) => !["text", "path", "isInKey", "start", "end", "label", "allow", "was"].includes(key),
  );
  return Object.fromEntries(kept.map(([key, value]) => [key, describeRule(value)]));
}

function describeFlow(flow: Flow, { nodes }: Plan): unknown {
  if (flow.kind === "parameter") return [flow.kind, flow.parameter.id];
  if (flow.kind !== "formula") return flow;
  // A flow that is just a Register is described as that Register is.
  const { body, text } = flow.formula;
  const named =
    !isFault(body) && body.type === "reference" && text.startsWith("@")
      ? nodes.get(body.id)
      : undefined;
  return [flow.kind, describeFormula(named?.kind === "formula" ? named : flow.formula)];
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
  if (expression.type === "text") return `text${JSON.stringify(expression.value)}`;
  return `${expression.name}${expression.word ?? ""}(${expression.operands.map(writeOut).join(",")})`;
}

function defined(fields: object): Json {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== null),
  );
}

/** Going through JSON first drops absent fields, and turns an uncapped Pool's Infinity into null. */
function digest(value: unknown): string {
  return sha256(canonicalJson(JSON.parse(JSON.stringify(value))));
}
