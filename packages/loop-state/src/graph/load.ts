import { didYouMean, type Problem, ProblemError, quote } from "@tickwork/documents";
import { byId, compareText } from "../collections.ts";
import { analyse } from "./analyse.ts";
import { asObject, type GraphDocument, type GraphFile, readGraphFile } from "./file.ts";
import type { Diagnostic, Plan } from "./plan.ts";
import { type Settings, settingsOf } from "./settings.ts";
import { shapeFaults } from "./shapes.ts";

export interface Named {
  readonly id: string;
  readonly label: string;
}

/** A graph that is ready to run. Its lists are in file order. */
export interface Graph {
  readonly document: GraphDocument;
  readonly pools: readonly Named[];
  readonly registers: readonly Named[];
  readonly parameters: readonly (Named & { readonly value: number })[];
  readonly settings: Settings;
  /** Those known at load. None of them stops a run. */
  readonly diagnostics: readonly Diagnostic[];
  /** @internal */
  readonly file: GraphFile;
  /** @internal */
  readonly plan: Plan;
  /** @internal By Parameter index. */
  readonly parameterValues: readonly number[];
  /** @internal Gives a problem the path that the user wrote, if the document was derived from that. */
  locate(problem: Problem): Problem;
}

const REFUSALS = [
  "bad-id",
  "bad-field",
  "initial-over-capacity",
  "split-rejoin",
  "shape-unsupported",
  "mixed-repeat",
];

/** Loads a parsed graph file. Throws a ProblemError that lists every refusal. */
export function loadGraph(json: unknown): Graph {
  return loadDerived(json, (problem) => problem);
}

/** @internal */
export function loadDerived(json: unknown, locate: Graph["locate"]): Graph {
  const file = readGraphFile(json);
  const { plan, problems: linking } = analyse(file);
  const shapes = shapeFaults(plan);
  const paths = new Map(shapes.length > 0 ? file.nodes.map((node) => [node.id, node.path]) : []);
  const problems: Problem[] = [
    ...file.problems,
    ...linking,
    ...shapes.map(({ code, id, message }) => ({ code, message, path: paths.get(id) })),
  ];
  if (problems.length > 0) {
    throw new ProblemError(
      problems.map(locate).sort((a, b) => REFUSALS.indexOf(a.code) - REFUSALS.indexOf(b.code)),
    );
  }
  return assemble(file, plan, locate);
}

function assemble(file: GraphFile, plan: Plan, locate: Graph["locate"]): Graph {
  const named = (kind: string): Named[] =>
    file.nodes.filter((node) => node.fields.kind === kind).map(({ id, label }) => ({ id, label }));
  const parameters = file.nodes.flatMap(({ id, label, fields }) =>
    fields.kind === "parameter" ? { id, label, value: fields.value + 0 } : [],
  );
  const parameterValues = parameters.toSorted(byId).map(({ value }) => value);
  const negative = plan.edges.flatMap(({ id, flow }) => {
    if (flow.kind !== "parameter" || parameterValues[flow.parameter.index] >= 0) return [];
    const message = `The Parameter ${quote(flow.parameter.id)} is negative, so the flow counts as 1.`;
    return { code: "flow-unreadable", id, message };
  });
  return {
    document: file.document,
    pools: named("pool"),
    registers: named("register"),
    parameters,
    settings: settingsOf(file.document),
    diagnostics: sortDiagnostics([...plan.diagnostics, ...negative]),
    file,
    plan,
    parameterValues,
    locate,
  };
}

export function sortDiagnostics(diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.sort((a, b) => byId(a, b) || compareText(a.code, b.code));
}

/**
 * The graph with other values for Parameters, or other starting values for Pools, by id.
 * A change of Parameters alone keeps the analysis and the compiled kernel.
 */
export function withValues(graph: Graph, values: Readonly<Record<string, number>>): Graph {
  const changes = new Map(Object.entries(values));
  const kindOf = (id: string): string | undefined => graph.plan.nodes.get(id)?.kind;
  const problems = [...changes].flatMap(([id, value]): Problem[] => {
    if (kindOf(id) !== "parameter" && kindOf(id) !== "pool") {
      const hint = didYouMean(
        id,
        [...graph.parameters, ...graph.pools].map((node) => node.id),
      );
      return [
        { code: "unknown-name", message: `There is no Parameter or Pool ${quote(id)}.${hint}` },
      ];
    }
    const message = `${quote(id)} needs a finite number, not ${quote(value)}.`;
    return Number.isFinite(value) ? [] : [{ code: "bad-value", message }];
  });
  if (problems.length > 0) throw new ProblemError(problems);

  const nodes = graph.document.nodes.map((node) => {
    const value = changes.get(node.id as string);
    const key = kindOf(node.id as string) === "pool" ? "initial" : "value";
    return value === undefined ? node : { ...node, data: { ...asObject(node.data), [key]: value } };
  });
  const document = { ...graph.document, nodes };
  if ([...changes.keys()].some((id) => kindOf(id) === "pool"))
    return loadDerived(document, graph.locate);
  const fileNodes = graph.file.nodes.map((node) => {
    const value = changes.get(node.id);
    return value === undefined ? node : { ...node, fields: { kind: "parameter" as const, value } };
  });
  return assemble({ ...graph.file, document, nodes: fileNodes }, graph.plan, graph.locate);
}

/** The id of the node with this id or, failing that, this label in any letter case. */
export function findNamed(nodes: readonly Named[], name: string, what: string): string {
  if (nodes.some((node) => node.id === name)) return name;
  const folded = name.trim().toLowerCase();
  const matches = nodes.filter(({ id, label }) =>
    [id, label].some((text) => text.toLowerCase() === folded),
  );
  if (matches.length === 1) return matches[0].id;
  const message =
    matches.length > 1
      ? `${quote(name)} could mean ${matches.map((node) => quote(node.id)).join(" or ")}. Use the id.`
      : `There is no ${what} ${quote(name)}.${didYouMean(
          name,
          nodes.flatMap(({ id, label }) => [id, label]),
        )}`;
  throw new ProblemError({ code: matches.length > 1 ? "ambiguous-name" : "unknown-name", message });
}
