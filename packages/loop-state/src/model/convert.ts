import { ProblemError } from "@tickwork/documents";
import { groupBy } from "../collections.ts";
import { engineDigest } from "../graph/digests.ts";
import {
  asObject,
  type FileEdge,
  type FileNode,
  type GraphDocument,
  type Json,
  SCHEMAS,
} from "../graph/file.ts";
import { type Graph, loadGraph } from "../graph/load.ts";
import { warningsOf } from "../graph/warnings.ts";
import { layOut } from "./layout.ts";
import { loadModel } from "./load.ts";
import { derivedId, shortEffect, shortExpression, shortFlow } from "./phrases.ts";
import { BARE, SECTIONS, type Section, SHORT_SCHEMA } from "./schema.ts";

function runsAlike(graph: Graph, load: () => Graph): boolean {
  try {
    return engineDigest(load()) === engineDigest(graph);
  } catch (error) {
    if (error instanceof ProblemError) return false;
    throw error;
  }
}

/** A graph file with the same engine digest, laid out, under a schema of Loop Studio's if one will do. */
export function toGraphFile(graph: Graph): GraphDocument {
  const { document, file } = graph;
  const positions = document.nodes.every((node) => node.position) ? [] : layOut(document);
  const nodes = document.nodes.map((node, i) => ({
    ...node,
    type: node.type ?? file.nodes[i].fields.kind,
    position: node.position ?? positions[i],
  }));
  const under = (schema: string): GraphDocument => ({ ...document, schema, version: 1, nodes });
  const portable = file.model === 3 ? [SCHEMAS[1], SCHEMAS[2]] : [];
  return under(
    portable.find((schema) => runsAlike(graph, () => loadGraph(under(schema)))) ?? document.schema,
  );
}

/** The short form, with the same engine digest. What changes no number is kept under `studio`. */
export function toShortForm(graph: Graph): Json {
  const warnings = warningsOf(graph);
  if (warnings.length > 0) {
    throw new ProblemError([
      ...warnings,
      {
        code: "not-convertible",
        message: "The short form cannot hold what is listed above. Mend that first.",
      },
    ]);
  }
  const { file, plan, settings } = graph;
  const {
    schema: _schema,
    version: _version,
    name,
    recommendedRunConfig: _run,
    profiles,
    expect,
    nodes,
    edges,
    ...others
  } = graph.document;
  const effects = new Map(plan.stateEdges.map((edge) => [edge.id, shortEffect(edge)]));
  const sections = (Object.keys(SECTIONS) as Section[]).map((section) => {
    const members = file.nodes.filter(({ fields }) => fields.kind === SECTIONS[section]);
    return [
      section,
      Object.fromEntries(
        members.map((node) => [
          node.id,
          nodeEntry(section, node, asObject(nodes[node.path[1] as number].data)),
        ]),
      ),
    ];
  });
  const edgesOf = (kind: string): Json => {
    const byEnds = groupBy(
      file.edges.filter(({ fields }) => fields.kind === kind),
      ({ source, target }) => `${source} -> ${target}`,
    );
    const entries = [...byEnds].map(
      ([ends, list]) => [ends, list.map((edge) => edgeEntry(edge, effects.get(edge.id)))] as const,
    );
    return Object.fromEntries(
      entries.map(([ends, list]) => [ends, list.length === 1 ? list[0] : list]),
    );
  };
  const model = filled({
    schema: SHORT_SCHEMA,
    name: typeof name === "string" ? name : undefined,
    run: filled({
      seed: settings.baseSeed,
      runs: settings.runs,
      steps: settings.steps,
      track: settings.tracked,
    }),
    ...Object.fromEntries(sections),
    flows: edgesOf("resource"),
    state: edgesOf("state"),
    profiles,
    expect,
    studio: filled({
      graph: others,
      nodes: leftovers(nodes, NODE_KEYS),
      edges: leftovers(edges, EDGE_KEYS),
    }),
  });
  if (runsAlike(graph, () => loadModel(model))) return model;
  const message =
    "The short form cannot say all that this graph does, such as an id that starts with a space, or a timing on a trigger.";
  throw new ProblemError({ code: "not-convertible", message });
}

function nodeEntry(section: Section, { id, label, fields }: FileNode, data: Json): unknown {
  const read: Json = fields;
  const unless = (field: string, usual: unknown): unknown =>
    read[field] === usual ? undefined : read[field];
  const number = (field: string): unknown =>
    section === "parameters" && Number.isFinite(data[field]) ? data[field] : undefined;
  const expression = (field: string): unknown =>
    typeof read[field] === "string" ? shortExpression(read[field]) : undefined;
  const [any, all] = section === "sources" ? ["pushAny", "pushAll"] : ["pullAny", "pullAll"];
  const mode = read.mode === all ? all : any;
  const entry = filled({
    label: label === id || data.label === undefined ? undefined : label,
    value: read.value,
    min: number("min"),
    max: number("max"),
    step: number("step"),
    initial: read.initial,
    capacity: read.capacity,
    expr: expression("expr"),
    activation: unless("activation", "automatic"),
    mode: mode === (section === "converters" ? all : any) ? undefined : mode,
    distribution: unless("distribution", "deterministic"),
    drawBy: read.drawBy,
    if: expression("if"),
    allow: "activation" in read ? data.allow : undefined,
  });
  const keys = Object.keys(entry);
  return keys.length === 1 && keys[0] === BARE[section] ? entry[keys[0]] : entry;
}

function edgeEntry({ id, source, target, fields }: FileEdge, effect: string | undefined): unknown {
  const isFlow = fields.kind === "resource";
  const ownId =
    id === derivedId(String(source), String(target), isFlow ? undefined : fields.mode)
      ? undefined
      : id;
  const entry = filled(
    isFlow
      ? { flow: shortFlow(fields.flow), transit: fields.transit, id: ownId }
      : { effect, id: ownId },
  );
  return Object.keys(entry).length === 1 ? Object.values(entry)[0] : entry;
}

const NODE_KEYS = {
  own: ["id", "type", "data"],
  data: [
    "kind",
    "label",
    "value",
    "min",
    "max",
    "step",
    "initial",
    "capacity",
    "expr",
    "activation",
    "mode",
    "distribution",
    "drawBy",
    "if",
    "allow",
  ],
};
const EDGE_KEYS = {
  own: ["id", "source", "target", "data"],
  data: ["kind", "flow", "transit", "mode", "expr", "delay", "timing", "when"],
};

/** By id, what each element holds beyond the keys that the short form has a place for. */
function leftovers(elements: readonly Json[], keys: typeof NODE_KEYS): Json {
  const without = (object: Json, names: string[]): Json =>
    Object.fromEntries(Object.entries(object).filter(([key]) => !names.includes(key)));
  const entries = elements.map((element) => [
    element.id,
    filled({ ...without(element, keys.own), data: without(asObject(element.data), keys.data) }),
  ]);
  return filled(Object.fromEntries(entries));
}

/** Less the fields that are absent or empty objects. */
function filled(object: Json): Json {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || (asObject(value) === value && Object.keys(asObject(value)).length === 0);
  return Object.fromEntries(Object.entries(object).filter(([, value]) => !isEmpty(value)));
}
