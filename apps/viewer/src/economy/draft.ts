import { type Problem, ProblemError, writeYaml } from "@tickwork/documents";
import {
  engineDigest,
  type Graph,
  type GraphDocument,
  loadGraph,
  type Outline,
  outlineOf,
  profilesOf,
  toShortForm,
  warningsOf,
  withValues,
} from "@tickwork/loop-state";
import type { Selection } from "../diagram/diagram.tsx";
import type { Subject } from "./questions.ts";

/** A model under edit. While the engine refuses `document`, the rest is of the last that it took. */
export interface Draft {
  readonly document: GraphDocument;
  readonly graph: Graph;
  readonly outline: Outline;
  readonly digest: string;
  readonly isRefused: boolean;
  readonly problems: readonly Problem[];
  /** A node's label, or its id if it has none of its own. */
  readonly titles: ReadonlyMap<string, string>;
}

export function titlesOf({ document, pools, registers }: Graph): Map<string, string> {
  const titles = new Map(
    document.nodes.map(({ id }, index) => {
      const { label } = dataOf(document, { element: "node", index });
      return [String(id), typeof label === "string" && label !== "" ? label : String(id)];
    }),
  );
  for (const { id, label, family } of [...pools, ...registers]) if (family) titles.set(id, label);
  return titles;
}

export function draftOf(document: GraphDocument): Draft {
  const graph = loadGraph(document);
  const outline = outlineOf(graph);
  return {
    document,
    graph,
    outline,
    digest: engineDigest(graph),
    isRefused: false,
    problems: warningsOf(graph),
    titles: titlesOf(graph),
  };
}

export function dataOf(
  document: GraphDocument,
  { element, index }: Selection,
): Record<string, unknown> {
  return { ...(document[`${element}s`][index].data as object) };
}

/** Sets fields of one element, and leaves all else as it was. Undefined removes a field. */
export function edited(draft: Draft, at: Selection, fields: Record<string, unknown>): Draft {
  const list = `${at.element}s` as const;
  const { kind } = draft.outline[list][at.index].fields;
  const entries = Object.entries({ ...dataOf(draft.document, at), kind, ...fields });
  const data = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  const elements = draft.document[list];
  const document = {
    ...draft.document,
    [list]: elements.with(at.index, { ...elements[at.index], data }),
  };
  try {
    return draftOf(document);
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { ...draft, document, isRefused: true, problems: error.problems };
  }
}

/** A value that is set holds for every profile, so it also replaces any profile's own. */
function withSettings(base: Graph, set: Subject["set"]): Graph {
  const graph = withValues(base, set);
  const all = profilesOf(graph);
  const isSet = (id: string): boolean => Object.hasOwn(set, id);
  if (!all.some(({ values }) => Object.keys(values).some(isSet))) return graph;
  const profiles = all.map(({ name, values }) => [
    name,
    Object.fromEntries(Object.entries(values).filter(([id]) => !isSet(id))),
  ]);
  return loadGraph({ ...graph.document, profiles: Object.fromEntries(profiles) });
}

/** The model as a file, in the form that it came in, unless only a graph file can hold it. */
export function fileOf(draft: Draft, file: string, { isShort, set }: Subject): File {
  const graph = withSettings(draft.graph, set);
  const stem = file.replace(/\.\w+$/, "");
  try {
    if (isShort) return new File([writeYaml(toShortForm(graph))], `${stem}.yaml`);
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
  }
  return new File([`${JSON.stringify(graph.document, null, 2)}\n`], `${stem}.json`);
}
