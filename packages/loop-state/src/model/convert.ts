import { ProblemError, quote } from "@tickwork/documents";
import * as z from "zod";
import { byId, groupBy } from "../collections.ts";
import { engineDigest } from "../graph/digests.ts";
import { type Fields, FLOW_FIELDS, NODE_FIELDS } from "../graph/fields.ts";
import {
  type FileEdge,
  type FileNode,
  type GraphDocument,
  SCHEMAS,
  STATE_FIELDS,
} from "../graph/file.ts";
import { asObject, type Json } from "../graph/json.ts";
import { type Graph, loadGraph } from "../graph/load.ts";
import { warningsOf } from "../graph/warnings.ts";
import { SCRIPT_KEYS } from "../rules/schema.ts";
import { layOut } from "./layout.ts";
import { loadModel } from "./load.ts";
import { derivedId, longExpression, shortEffect, shortExpression, shortFlow } from "./phrases.ts";
import { BARE, EXTRAS, SECTIONS, type Section, SHORT_SCHEMA } from "./schema.ts";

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
  const own: GraphDocument = { ...document, version: 1, nodes };
  const portable =
    file.dialect === 3 ? [SCHEMAS[1], SCHEMAS[2]].map((schema) => inLoopStudio(own, schema)) : [];
  return portable.find((each) => runsAlike(graph, () => loadGraph(each))) ?? own;
}

/** The document as Loop Studio spells it, which may not mean the same. */
function inLoopStudio(
  { luck: _luck, labelOrder: _order, ...document }: GraphDocument,
  schema: string,
): GraphDocument {
  const nodes = document.nodes.map((node) => {
    const data = asObject(node.data);
    const phrase = typeof data.expr === "string" ? longExpression(data.expr) : undefined;
    return phrase && "value" in phrase ? { ...node, data: { ...data, expr: phrase.value } } : node;
  });
  return { ...document, schema, nodes };
}

/** Why Loop Studio cannot open the model's graph file, or nothing if it can. */
export function whyNotPortable(graph: Graph): string[] {
  if (toGraphFile(graph).schema !== SCHEMAS[3]) return [];
  const { plan, document } = graph;
  const { rules, tables, traits } = plan.script;
  const parts = { rules, tables, traits, families: graph.checked.members };
  const reasons = Object.entries(parts).flatMap(([what, { size }]) =>
    size > 0 ? `it has ${what}, which a diagram cannot hold` : [],
  );
  if (reasons.length > 0) return reasons;
  const isPortableWith = (changes: Json): boolean =>
    toGraphFile(loadGraph({ ...document, ...changes })).schema !== SCHEMAS[3];
  const luck = `it draws with Tickwork's generator. Add ${quote("luck: loop-studio")} to use Loop Studio's`;
  if (isPortableWith({ luck: "loop-studio" })) return [luck];
  if (isPortableWith({ luck: "loop-studio", labelOrder: "id" }))
    return [
      "its labels apply in the order written, and Loop Studio applies them in the order of their ids",
    ];
  return [
    'it uses what Loop Studio lacks, such as an expression in a flow, a function, "repeat", "if", "transit" or "drawBy"',
  ];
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
    labelOrder,
    ...rest
  } = graph.document;
  const isScript = (key: string): boolean => file.dialect === 3 && SCRIPT_KEYS.includes(key);
  const [script, others] = [true, false].map((wanted) =>
    Object.fromEntries(Object.entries(rest).filter(([key]) => isScript(key) === wanted)),
  );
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
  const edgesOf = (kind: string): Json | Json[] => {
    const some = file.edges.filter(({ fields }) => fields.kind === kind);
    // The short form applies labels as they are written, so they are written as they apply.
    if (kind === "state" && !(file.dialect === 3 && labelOrder === "written")) some.sort(byId);
    const endsOf = ({ source, target }: FileEdge): string => `${source} -> ${target}`;
    const byEnds = [...groupBy(some, endsOf)];
    const entryOf = (edge: FileEdge): unknown => edgeEntry(edge, effects.get(edge.id));
    const keepsOrder = byEnds.flatMap(([, list]) => list).every((edge, i) => edge === some[i]);
    if (kind === "state" && !keepsOrder)
      return some.map((edge) => ({ [endsOf(edge)]: entryOf(edge) }));
    return Object.fromEntries(
      byEnds.map(([ends, list]) => [
        ends,
        list.length === 1 ? entryOf(list[0]) : list.map(entryOf),
      ]),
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
    ...script,
    luck: graph.luck === "loop-studio" ? graph.luck : undefined,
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
  const declared: Fields = NODE_FIELDS[fields.kind];
  const [any, all] = section === "sources" ? ["pushAny", "pushAll"] : ["pullAny", "pullAll"];
  const written = Object.entries(declared).map(([name, { usual, isExpression }]) => {
    const value = (fields as Json)[name];
    if (name === "mode")
      return [
        name,
        (value === all) === (section === "converters") ? undefined : value === all ? all : any,
      ];
    if (value === usual && name !== BARE[section]) return [name, undefined];
    return [name, isExpression && typeof value === "string" ? shortExpression(value) : value];
  });
  const extras = Object.entries(EXTRAS[section]).map(([name, schema]) => [
    name,
    z.safeParse(schema, data[name]).data,
  ]);
  const entry = filled({
    ...Object.fromEntries([...extras, ...written]),
    label: label === id || data.label === undefined ? undefined : label,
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
      ? { ...fields, kind: undefined, flow: shortFlow(fields.flow), id: ownId }
      : { effect, id: ownId },
  );
  return Object.keys(entry).length === 1 ? Object.values(entry)[0] : entry;
}

const NODE_KEYS = {
  own: ["id", "type", "data"],
  data: ["kind", ...[...Object.values(NODE_FIELDS), ...Object.values(EXTRAS)].flatMap(Object.keys)],
};
const EDGE_KEYS = {
  own: ["id", "source", "target", "data"],
  data: [...Object.keys(FLOW_FIELDS), ...STATE_FIELDS],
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
