import { nearest, type Path, type Problem, type ProblemCode, quote } from "@tickwork/documents";
import { SCRIPT_KEYS } from "../rules/schema.ts";
import { type Fields, FLOW_FIELDS, NODE_FIELDS } from "./fields.ts";
import { type FileEdge, type FileNode, STATE_FIELDS } from "./file.ts";
import { asObject, type Json } from "./json.ts";
import type { Graph } from "./load.ts";
import type { Diagnostic } from "./plan.ts";

/** The diagnostics that only running can reveal. Each names a node. */
const RUNNING: Record<string, string> = {
  "router-cycle":
    "It feeds itself through routers alone, so it moves nothing. Put a Pool on the loop.",
  "gate-no-weight": "None of its branches has a weight, so it moves nothing.",
};

export function runningDiagnostic({ code, id }: { code: ProblemCode; id: string }): Diagnostic {
  return { code, id, message: RUNNING[code] };
}

export const keyOf = ({ code, id }: Pick<Diagnostic, "code" | "id">): string => `${code} ${id}`;

const FIELD_OF_CODE: [prefix: string, field: string][] = [
  ["flow-", "flow"],
  ["activator-expr", "expr"],
  ["activator-ref", "expr"],
  ["label-expr", "expr"],
  ["label-timing", "timing"],
  ["label-when", "when"],
  ["trigger-delay", "delay"],
  ["state-mode", "mode"],
];

export function problemAt(
  { id, path }: { id: string; path: Path },
  code: ProblemCode,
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
  if (diagnostics.length === 0) return [];
  const { file, locate } = graph;
  const nodes = new Map(file.nodes.map((node) => [node.id, node]));
  const edges = new Map(file.edges.map((edge) => [edge.id, edge]));
  return diagnostics.flatMap(({ code, id, message }) => {
    const element = (Object.hasOwn(RUNNING, code) ? nodes : edges).get(id);
    const field = FIELD_OF_CODE.find(([prefix]) => code.startsWith(prefix))?.[1];
    return element ? locate(problemAt(element, code, message, field)) : [];
  });
}

/** Every place where the file loads, but would not run as it was written. */
export function warningsOf(graph: Graph): Problem[] {
  return [...diagnosticProblems(graph, graph.diagnostics), ...passedOver(graph)];
}

/** The same problems as errors, so without the sentence that says how a run would carry on. */
export function errorsOf(graph: Graph): Problem[] {
  const causes = graph.diagnostics.map((found) => ({
    ...found,
    message: found.cause ?? found.message,
  }));
  return [...diagnosticProblems(graph, causes), ...passedOver(graph)];
}

/** Those of the warnings under which a run would give a number that the file does not mean. */
export function misreadingsOf(graph: Graph): Problem[] {
  return errorsOf(graph).filter(
    ({ code, path }) =>
      code.startsWith("flow-") ||
      code === "near-miss" ||
      code === "field-unread" ||
      path?.at(-1) === "flow",
  );
}

function passedOver(graph: Graph): Problem[] {
  return [
    ...graph.file.warnings,
    ...graph.checked.faults,
    ...ignoredValues(graph),
    ...nearMisses(graph),
  ].map(graph.locate);
}

const rawOf = ({ document }: Graph, { path: [list, index] }: FileNode | FileEdge): Json =>
  document[list as "nodes" | "edges"][index as number];

const fieldsOf = ({ fields }: FileNode | FileEdge): Fields =>
  fields.kind === "state"
    ? {}
    : fields.kind === "resource"
      ? FLOW_FIELDS
      : NODE_FIELDS[fields.kind];

/** Values that Loop Studio's rules pass over in silence. */
function ignoredValues(graph: Graph): Problem[] {
  const { file, document } = graph;
  const onlyOurs = (key: string): string =>
    `"${key}" counts only under the schema "loop-state/graph".`;
  const ofElement = (element: FileNode | FileEdge): Problem[] => {
    const data = asObject(rawOf(graph, element).data);
    const { kind } = element.fields;
    if (kind === "parameter" && !Number.isFinite(data.value ?? 0))
      return [
        problemAt(element, "field-unread", `The value ${quote(data.value)} is no number.`, "value"),
      ];
    if (
      "source" in element &&
      data.kind !== kind &&
      ["flow", "mode", "expr"].some((field) => field in data)
    )
      return [
        problemAt(
          element,
          "field-unread",
          `Its data is not read, because its "kind" is not "${kind}".`,
          "kind",
        ),
      ];
    return Object.entries(file.dialect < 3 ? fieldsOf(element) : {})
      .filter(
        ([name, { studio }]) =>
          !studio && name !== "hidden" && (data[name] ?? undefined) !== undefined,
      )
      .map(([name]) => problemAt(element, "field-ignored", onlyOurs(name), name));
  };
  const unread = ["rules", "tables", "traits"].filter((key) => file.dialect < 3 && key in document);
  return [
    ...[...file.nodes, ...file.edges].flatMap(ofElement),
    ...unread.map((key) => ({
      code: "field-unread" as const,
      message: onlyOurs(key),
      path: [key],
    })),
  ];
}

/** Keys that Loop Studio writes, and that change no number. */
const COSMETIC = [
  "label",
  "accent",
  "resourceType",
  "unit",
  "format",
  "min",
  "max",
  "step",
  "route",
  "icon",
  "allow",
  "note",
  "name",
];
const TOP_KEYS = [
  "nodes",
  "edges",
  "recommendedRunConfig",
  "profiles",
  "expect",
  "labelOrder",
  ...SCRIPT_KEYS,
];

/** Unknown keys are kept and ignored, but one that is a slip away from a real key was meant as it. */
function nearMisses(graph: Graph): Problem[] {
  const slipsIn = (object: Json, real: readonly string[], path: Path): Problem[] =>
    Object.keys(object).flatMap((key) => {
      const isKnown = real.includes(key) || COSMETIC.includes(key);
      const meant = isKnown
        ? undefined
        : nearest(key.trim(), real, Math.min(2, Math.floor(key.length / 4)));
      const message = `${quote(key)} is no key here, and would be passed over. Did you mean ${quote(meant)}?`;
      return meant === undefined ? [] : { code: "near-miss", message, path: [...path, key] };
    });
  const ofElement = (element: FileNode | FileEdge): Problem[] => {
    const raw = rawOf(graph, element);
    const real =
      element.fields.kind === "state" ? STATE_FIELDS : ["kind", ...Object.keys(fieldsOf(element))];
    const misplaced = real.filter((key) => key in raw && key !== "kind" && key !== "hidden");
    return [
      ...slipsIn(asObject(raw.data), real, [...element.path, "data"]),
      ...slipsIn(raw, ["data"], element.path),
      ...misplaced.map(
        (key): Problem => ({
          code: "near-miss",
          message: `${quote(key)} would be passed over here. It belongs inside "data".`,
          path: [...element.path, key],
        }),
      ),
    ];
  };
  const { document, file } = graph;
  return [
    ...[...file.nodes, ...file.edges].flatMap(ofElement),
    ...slipsIn(document, [...TOP_KEYS, "timetables", "frames"], []),
    ...slipsIn(
      asObject(document.recommendedRunConfig),
      ["baseSeed", "runs", "steps", "tracked"],
      ["recommendedRunConfig"],
    ),
  ];
}
