import {
  check,
  didYouMean,
  type Path,
  type Problem,
  ProblemError,
  quote,
} from "@tickwork/documents";
import * as z from "zod";
import { inBaseUnits, LAST_SCHEMA } from "../loop-studio/later-schemas.ts";
import { FLOW_FIELDS, fileShape, NODE_FIELDS, type NodeFields, type Read } from "./fields.ts";
import { asObject, edgeData, type Json, nodeData } from "./json.ts";
import type { Dialect } from "./plan.ts";

export const SCHEMAS = {
  1: "loop-studio/graph",
  2: "loop-studio/graph/2",
  3: "loop-state/graph",
} as const;

const ELEMENTS_MAX = 200_000;

const anything = z
  .unknown()
  .optional()
  .transform((value) => value ?? undefined);

/** A bad value here makes the edge inert, with a diagnostic, and does not refuse the file. */
const STATE_EDGE = z.object({
  kind: z.literal("state"),
  mode: anything.transform((mode): unknown => mode ?? "trigger"),
  expr: z
    .string()
    .nullish()
    .transform((expr) => expr ?? ""),
  delay: anything,
  timing: anything.transform((timing) => (timing === "phase0" ? undefined : timing)),
  when: anything,
});

export const STATE_FIELDS: readonly string[] = Object.keys(STATE_EDGE.shape);

export type EdgeFields =
  ({ readonly kind: "resource" } & Read<typeof FLOW_FIELDS>) | z.output<typeof STATE_EDGE>;

function schemasOf(isOurs: boolean): { node: z.ZodType<NodeFields>; edge: z.ZodType<EdgeFields> } {
  const [first, ...others] = Object.entries(NODE_FIELDS).map(([kind, fields]) =>
    z.object({ kind: z.literal(kind), ...fileShape(fields, isOurs) }),
  );
  const resource = z.object({ kind: z.literal("resource"), ...fileShape(FLOW_FIELDS, isOurs) });
  return {
    node: z.discriminatedUnion("kind", [first, ...others]) as z.ZodType as z.ZodType<NodeFields>,
    edge: z.discriminatedUnion("kind", [
      resource,
      STATE_EDGE,
    ]) as z.ZodType as z.ZodType<EdgeFields>,
  };
}

const FIELDS = { plain: schemasOf(false), extended: schemasOf(true) };

export interface FileNode {
  readonly id: string;
  readonly label: string;
  readonly path: Path;
  readonly fields: NodeFields;
}

export interface FileEdge {
  readonly id: string;
  readonly source: unknown;
  readonly target: unknown;
  readonly path: Path;
  readonly fields: EdgeFields;
}

/** A graph file as it was given, with any units converted. Keys that mean nothing here are kept. */
export interface GraphDocument {
  readonly schema: string;
  readonly nodes: readonly Json[];
  readonly edges: readonly Json[];
  readonly [key: string]: unknown;
}

export interface GraphFile {
  readonly dialect: Dialect;
  readonly document: GraphDocument;
  /** In file order, less those at fault. */
  readonly nodes: readonly FileNode[];
  readonly edges: readonly FileEdge[];
  readonly problems: readonly Problem[];
  readonly warnings: readonly Problem[];
}

/** Checks the file's envelope, ids and fields, and fills in the defaults. */
export function readGraphFile(json: unknown): GraphFile {
  const dialect = dialectOf(json);
  const given = json as GraphDocument;
  const later = laterSchemaOf(given.schema);
  const converted = later ? inBaseUnits(given, later) : undefined;
  const document = converted ? { ...converted.document, schema: SCHEMAS[2] } : given;
  const schemas = dialect === 3 ? FIELDS.extended : FIELDS.plain;
  const problems: Problem[] = [];

  function readAll<Fields>(
    key: "nodes" | "edges",
    schema: z.ZodType<Fields>,
    dataOf: (raw: Json) => Json,
  ) {
    const seen = new Set<string>();
    return Array.from(document[key]).flatMap((item, index) => {
      const raw = asObject(item);
      const path = [key, index];
      const id = typeof raw.id === "string" ? raw.id : "";
      if (id === "" || seen.has(id)) {
        const message = id ? `Two ${key} have the id ${quote(id)}.` : "An id is needed, as text.";
        problems.push({ code: "bad-id", message, path: [...path, "id"] });
      }
      const isUsable = id !== "" && !seen.has(id);
      seen.add(id);
      if (raw !== item) return [];
      const fields = check(schema, dataOf(raw), { path: [...path, "data"] });
      if (fields.ok) return isUsable ? [{ id, raw, path, fields: fields.data }] : [];
      for (const problem of fields.problems) {
        problems.push({
          ...problem,
          message: id ? `${quote(id)}: ${problem.message}` : problem.message,
        });
      }
      return [];
    });
  }

  const nodes = readAll("nodes", schemas.node, nodeData).map(({ raw, ...node }) => {
    const { label } = asObject(raw.data);
    const { kind } = node.fields;
    return {
      ...node,
      label: typeof label === "string" ? label : kind[0].toUpperCase() + kind.slice(1),
    };
  });
  const edges = readAll("edges", schemas.edge, edgeData).map(({ raw, ...edge }) => ({
    ...edge,
    source: raw.source,
    target: raw.target,
  }));
  return { dialect, document, nodes, edges, problems, warnings: converted?.warnings ?? [] };
}

/** The number of a schema of Loop Studio's, if that is 3 or more. */
function laterSchemaOf(schema: unknown): number | undefined {
  const number = Number(
    /^loop-studio\/graph\/(\d+)$/.exec(typeof schema === "string" ? schema : "")?.[1],
  );
  return number >= 3 ? number : undefined;
}

function dialectOf(json: unknown): Dialect {
  const { schema, nodes, edges } = asObject(json);
  const later = laterSchemaOf(schema) ?? 0;
  if (later > LAST_SCHEMA) {
    const message = `This file is newer than Loop Studio's schema ${LAST_SCHEMA}, the last that Tickwork knows.`;
    throw new ProblemError({ code: "later-schema", message, path: ["schema"] });
  }
  const names = Object.values<string>(SCHEMAS);
  const dialect = later ? 2 : names.indexOf(schema as string) + 1;
  if (dialect === 0) {
    const hint = typeof schema === "string" ? didYouMean(schema, names) : "";
    const message = `This is not a graph: expected an object whose "schema" is one of ${names.map(quote).join(", ")}.${hint}`;
    throw new ProblemError({ code: "not-a-graph", message, path: ["schema"] });
  }
  const problems = Object.entries({ nodes, edges }).flatMap(([key, list]): Problem[] => {
    const path = [key];
    if (!Array.isArray(list))
      return [{ code: "not-a-graph", message: `Expected a list of ${key}.`, path }];
    const message = `${list.length} ${key} are over the limit of ${ELEMENTS_MAX}.`;
    return list.length > ELEMENTS_MAX ? [{ code: "too-large", message, path }] : [];
  });
  if (problems.length > 0) throw new ProblemError(problems);
  return dialect as Dialect;
}
