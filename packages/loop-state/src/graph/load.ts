import { didYouMean, type Problem, ProblemError, quote } from "@tickwork/documents";
import { byId, compareText, groupBy } from "../collections.ts";
import type { Generator } from "../program/program.ts";
import { analyse } from "./analyse.ts";
import { type Checked, checkPlan } from "./check.ts";
import { type GraphDocument, type GraphFile, readGraphFile } from "./file.ts";
import type { Diagnostic, Plan } from "./plan.ts";
import { renameProblems } from "./renames.ts";
import { type Settings, settingsOf } from "./settings.ts";
import { shapeFaults } from "./shapes.ts";

export interface Named {
  readonly id: string;
  readonly label: string;
  /** For a member such as `hero[3]`, the id of its family. */
  readonly family?: string;
  /** Results leave it out unless it is asked for. */
  readonly isHidden?: boolean;
}

/** A model that is ready to run. Its lists are in file order, with each family as its members. */
export interface Graph {
  readonly document: GraphDocument;
  readonly pools: readonly Named[];
  readonly registers: readonly Named[];
  readonly parameters: readonly (Named & { readonly value: number })[];
  readonly rules: readonly Named[];
  /** What a step is called, and the steps in each other unit of time. */
  readonly time: { readonly step: string; readonly units: Readonly<Record<string, number>> };
  readonly settings: Settings;
  /** The generator of the diagram's draws and of the runs' seeds. */
  readonly luck: Generator;
  /** Those known at load. None of them stops a run. */
  readonly diagnostics: readonly Diagnostic[];
  /** @internal */
  readonly file: GraphFile;
  /** @internal */
  readonly plan: Plan;
  /** @internal */
  readonly checked: Checked;
  /** @internal By Parameter index. */
  readonly parameterValues: readonly number[];
  /** @internal */
  readonly idsByLabel: ReadonlyMap<string, string>;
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
  const { graph, problems } = inspect(json, (problem) => problem);
  if (problems.length > 0) throw new ProblemError(problems);
  return graph;
}

/** @internal The graph as far as it could be read, which must not be run if there are problems. */
export function inspect(
  json: unknown,
  locate: Graph["locate"],
): { graph: Graph; problems: Problem[] } {
  const file = readGraphFile(json);
  const { plan, problems: linking } = analyse(file);
  const checked = checkPlan(plan);
  const shapes = shapeFaults(plan);
  const paths = new Map(shapes.length > 0 ? file.nodes.map((node) => [node.id, node.path]) : []);
  const rank = ({ code }: Problem): number =>
    (REFUSALS.indexOf(code) + 1 || REFUSALS.length + 1) - 1;
  const problems = [
    ...file.problems,
    ...linking,
    ...renameProblems(file, checked.members, plan.script.rules),
    ...shapes.map(({ code, id, message }) => ({ code, message, path: paths.get(id) })),
    ...checked.errors,
  ];
  return {
    graph: assemble({ file, plan, checked, locate }),
    problems: problems.map(locate).sort((a, b) => rank(a) - rank(b)),
  };
}

/** @internal */
export function assemble({
  file,
  plan,
  checked,
  locate,
}: Pick<Graph, "file" | "plan" | "checked" | "locate">): Graph {
  const named = (kind: string): Named[] =>
    file.nodes.flatMap(({ id, label, fields }) => {
      if (fields.kind !== kind) return [];
      const hidden = "hidden" in fields && fields.hidden && { isHidden: true };
      const members = checked.members.get(id);
      if (!members) return { id, label, ...hidden };
      return members.map((member) => ({
        id: member,
        label: label + member.slice(id.length),
        family: id,
        ...hidden,
      }));
    });
  const parameters = file.nodes.flatMap(({ id, label, fields }) =>
    fields.kind === "parameter" ? { id, label, value: fields.value + 0 } : [],
  );
  const parameterValues = parameters.toSorted(byId).map(({ value }) => value);
  const negative = plan.edges.flatMap(({ id, flow }) => {
    if (
      plan.dialect === 3 ||
      flow.kind !== "parameter" ||
      parameterValues[flow.parameter.index] >= 0
    )
      return [];
    const cause = `The flow is the Parameter ${quote(flow.parameter.id)}, which is negative.`;
    return { code: "flow-unreadable" as const, id, message: `${cause} It counts as 1.`, cause };
  });
  const readable = file.nodes.filter(({ fields }) => !("activation" in fields));
  const labels = [...groupBy(readable, ({ label }) => label.toLowerCase())];
  const { stepName, units, rules } = plan.script;
  return {
    document: file.document,
    pools: named("pool"),
    registers: named("register"),
    parameters,
    rules: [...rules.values()].map(({ id, label }) => ({ id, label })),
    time: { step: stepName, units: Object.fromEntries(units) },
    luck: plan.generator,
    settings: settingsOf(file.document),
    diagnostics: sortDiagnostics([...plan.diagnostics, ...negative]),
    file,
    plan,
    checked,
    parameterValues,
    idsByLabel: new Map(
      labels.flatMap(([label, nodes]) => (nodes.length === 1 ? [[label, nodes[0].id]] : [])),
    ),
    locate,
  };
}

export function sortDiagnostics(diagnostics: Diagnostic[]): Diagnostic[] {
  return diagnostics.sort((a, b) => byId(a, b) || compareText(a.code, b.code));
}

/** The id of the node with this id or, failing that, this label in any letter case. */
export function findNamed(nodes: readonly Named[], name: string, what: string): string {
  if (nodes.some((node) => node.id === name)) return name;
  const folded = name
    .trim()
    .toLowerCase()
    .replace(/\[["'](.*)["']\]$/, "[$1]");
  const matches = nodes.filter(({ id, label }) =>
    [id, label].some((text) => text.toLowerCase() === folded),
  );
  if (matches.length === 1) return matches[0].id;
  const message =
    matches.length > 1
      ? `${quote(name)} could mean ${matches.map((node) => quote(node.id)).join(" or ")}. Use the id.`
      : `There is no ${what} ${quote(name)}.${didYouMean(
          name,
          nodes.flatMap(({ id, label, family }) => [family ?? id, id, label]),
        )}`;
  throw new ProblemError({ code: matches.length > 1 ? "ambiguous-name" : "unknown-name", message });
}

/** The ids that a name stands for: a family's members, or else one node. */
export function findAll(nodes: readonly Named[], name: string, what: string): string[] {
  const members = nodes.filter(({ family }) => family === name);
  return members.length > 0 ? members.map(({ id }) => id) : [findNamed(nodes, name, what)];
}
