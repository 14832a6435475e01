// The parts of a parsed model that have a form, in the short form or in a graph file.
import { type Path, ProblemError, parseDocument } from "@tickwork/documents";
import { isShortForm } from "@tickwork/loop-state";
import {
  asObject,
  BARE,
  derivedId,
  edgeData,
  type Json,
  longEffect,
  nodeData,
  SECTIONS,
} from "@tickwork/loop-state/editing";

export type NodeKind = (typeof SECTIONS)[keyof typeof SECTIONS];

/** Each is kept under this key at the top, in both forms. */
export const LISTED = {
  table: "tables",
  trait: "traits",
  banner: "banners",
  rule: "rules",
  report: "report",
  profile: "profiles",
} as const;

export type Kind = NodeKind | keyof typeof LISTED | "flow" | "state" | "expectation";

export interface Item {
  readonly kind: Kind;
  readonly id: string;
  /** In a graph file, whose ids are often made by a program, it comes from the labels. */
  readonly title: string;
  readonly path: Path;
  /** As it is written. */
  readonly value: unknown;
  /** The same by field, even where a bare value stands for one. */
  readonly fields: Json;
  readonly ends?: readonly [source: string, target: string];
}

/** The text as data. An empty text is an empty model, and one that cannot be parsed is undefined. */
export function modelIn(text: string, file?: string): Json | undefined {
  try {
    return asObject(parseDocument(text, { file }).value);
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return error.code === "empty" ? {} : undefined;
  }
}

export function sectionOf(kind: Kind): keyof typeof SECTIONS | undefined {
  return (Object.keys(SECTIONS) as (keyof typeof SECTIONS)[]).find((key) => SECTIONS[key] === kind);
}

/** The field that a bare value stands for. */
export function bareField(kind: Kind): string | undefined {
  const section = sectionOf(kind);
  const others: Partial<Record<Kind, string>> = {
    flow: "flow",
    state: "effect",
    expectation: "that",
  };
  return section ? BARE[section] : others[kind];
}

/** Whether its name is one that expressions use. */
export const hasName = (kind: Kind): boolean =>
  !["flow", "state", "report", "profile", "expectation"].includes(kind);

function itemOf(kind: Kind, id: string, path: Path, value: unknown): Item {
  const bare = typeof value === "object" ? undefined : bareField(kind);
  return { kind, id, title: id, path, value, fields: bare ? { [bare]: value } : asObject(value) };
}

const oneOrMany = (value: unknown, path: Path): [unknown, Path][] =>
  Array.isArray(value) ? value.map((each, i) => [each, [...path, i]]) : [[value, path]];

const joined = (kind: Kind, ends: readonly string[]): string =>
  ends.join(kind === "flow" ? " → " : " ⇢ ");

function shortEdges(model: Json, kind: "flow" | "state"): Item[] {
  const section = kind === "flow" ? "flows" : "state";
  return oneOrMany(model[section], [section]).flatMap(([map, at]) =>
    Object.entries(asObject(map)).flatMap(([key, entries]) =>
      oneOrMany(entries, [...at, key]).map(([value, path]) => {
        const [source, target = ""] = key.split(/->|→/).map((end) => end.trim().replace(/^@/, ""));
        const item = itemOf(kind, "", path, value);
        const phrase = longEffect(String(item.fields.effect), true);
        const mode = kind === "flow" ? undefined : "value" in phrase ? phrase.value.mode : "?";
        const id = String(item.fields.id ?? derivedId(source, target, mode));
        return {
          ...item,
          id,
          title: joined(kind, [source, target]),
          ends: [source, target] as const,
        };
      }),
    ),
  );
}

function diagramOf(model: Json): Item[] {
  if (isShortForm(model)) {
    const nodes = Object.entries(SECTIONS).flatMap(([section, kind]) => {
      const given = model[section];
      return Array.isArray(given)
        ? given.map((id, i) => itemOf(kind, String(id), [section, i], null))
        : Object.entries(asObject(given)).map(([id, value]) =>
            itemOf(kind, id, [section, id], value),
          );
    });
    return [...nodes, ...shortEdges(model, "flow"), ...shortEdges(model, "state")];
  }
  const listed = (key: string): [Json, Path][] =>
    Array.isArray(model[key]) ? model[key].map((each, i) => [asObject(each), [key, i]]) : [];
  const labels = new Map(listed("nodes").map(([node]) => [String(node.id), nodeData(node).label]));
  const titleOf = (id: string): string => String(labels.get(id) || id);
  return [
    ...listed("nodes").flatMap(([value, path]): Item[] => {
      const fields = nodeData(value);
      const kind = fields.kind as Kind;
      const id = String(value.id);
      return sectionOf(kind) ? [{ kind, id, title: titleOf(id), path, value, fields }] : [];
    }),
    ...listed("edges").map(([value, path]): Item => {
      const fields = edgeData(value);
      const ends = [String(value.source), String(value.target)] as const;
      const kind = fields.kind === "state" ? "state" : "flow";
      return {
        kind,
        id: String(value.id),
        title: joined(kind, ends.map(titleOf)),
        path,
        value,
        fields,
        ends,
      };
    }),
  ];
}

export function itemsOf(model: Json): Item[] {
  return [
    ...diagramOf(model),
    ...Object.entries(LISTED).flatMap(([kind, key]) =>
      Object.entries(asObject(model[key])).map(([id, value]) =>
        itemOf(kind as Kind, id, [key, id], value),
      ),
    ),
    ...(Array.isArray(model.expect) ? model.expect : []).map((value, i) =>
      itemOf("expectation", String(asObject(value).that ?? value), ["expect", i], value),
    ),
  ];
}

export const isSamePath = (a: Path | undefined, b: Path | undefined): boolean =>
  JSON.stringify(a) === JSON.stringify(b);
