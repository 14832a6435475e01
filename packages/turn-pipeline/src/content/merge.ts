import type { Document, Path, Problem } from "@tickwork/documents";
import { isTable } from "../collections.ts";

/** A value of the merged game, and where it was written. */
interface Source {
  readonly value: unknown;
  readonly document: Document;
  readonly path: Path;
  /** Only a mapping or list that two files share has these, by identity and in order. */
  members?: Map<string, Source>;
}

export interface Merged {
  readonly value: unknown;
  /** Moves a problem from the merged game to the file, path and line that its author sees. */
  locate(problem: Problem): Problem;
}

export function merge(manifest: Document, includes: readonly Document[]): Merged {
  const sourceOf = (document: Document): Source => ({ value: document.value, document, path: [] });
  const root = includes.map(sourceOf).reduce(combine, sourceOf(manifest));
  const children = new Map<Source, Map<string, Source>>();

  function settle(source: Source): unknown {
    if (!source.members) return source.value;
    const isList = Array.isArray(source.value);
    const members = [...source.members].map(([key, it], i) => [isList ? `${i}` : key, it] as const);
    children.set(source, new Map(members));
    const entries = members.map(([key, member]) => [key, settle(member)] as const);
    return isList ? entries.map(([, value]) => value) : Object.fromEntries(entries);
  }

  return {
    value: settle(root),
    locate(problem) {
      if (problem.file !== undefined) return problem;
      let [source, rest] = [root, problem.path ?? []];
      for (const key of problem.path ?? []) {
        const child = children.get(source)?.get(`${key}`);
        if (!child) break;
        [source, rest] = [child, rest.slice(1)];
      }
      return source.document.locate({
        ...problem,
        path: problem.path && [...source.path, ...rest],
      });
    },
  };
}

function combine(old: Source, next: Source): Source {
  const areLists = Array.isArray(old.value) && Array.isArray(next.value);
  if (!areLists && !(isTable(old.value) && isTable(next.value))) return next;
  old.members ??= new Map(membersOf(old));
  for (const [key, member] of membersOf(next)) {
    const known = old.members.get(key);
    // Setting a known key keeps its place, so an entry of a list is replaced where it stands.
    old.members.set(key, known && !areLists ? combine(known, member) : member);
  }
  return old;
}

function membersOf({ value, document, path }: Source): [string, Source][] {
  const child = (key: string | number, value: unknown): Source => ({
    value,
    document,
    path: [...path, key],
  });
  if (!Array.isArray(value))
    return Object.entries(value as object).map(([key, each]) => [key, child(key, each)]);
  const uses = new Map<string, number>();
  return value.map((entry, i) => {
    const hasId = isTable(entry) && (typeof entry.id === "string" || typeof entry.id === "number");
    const identity = hasId ? `id ${entry.id}` : JSON.stringify(entry, sortKeys);
    // What one file repeats stays repeated, so that the load can report a duplicate id.
    const use = uses.get(identity) ?? 0;
    uses.set(identity, use + 1);
    return [`${use} ${identity}`, child(i, entry)];
  });
}

function sortKeys(_: string, value: unknown): unknown {
  if (!isTable(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
