import type { Path } from "@tickwork/documents";
import { isTable } from "../collections.ts";
import { keyOf } from "./offers.ts";
import type { Mention } from "./reader.ts";
import type { Definition } from "./schema.ts";

/** A `goto` effect as an arrow on the map of nodes. */
export interface Link {
  /** Null for a `goto` that can run in any node, such as an event's. */
  readonly from: string | null;
  readonly to: string;
  /** What holds the effect, such as "choice greet" or "event storm". */
  readonly via: string;
  /** The key of the offer that holds it, if one does. */
  readonly offer?: string;
  /** The effect's path. */
  readonly at: Path;
}

export function linksOf(definition: Definition, references: readonly Mention[]): Link[] {
  return references
    .filter(({ kind, at }) => kind === "node" && at[0] !== "start")
    .map(({ id: to, at: field }) => {
      const at = field.slice(0, -1);
      const [section, , part] = at as string[];
      const [owner, choice] = idsAlong(definition, at);
      const isChoice = part === "choices" || part === "dynamic_choices";
      if (section === "nodes") {
        if (!isChoice) return { from: owner, to, via: part === "triggers" ? "trigger" : part, at };
        return {
          from: owner,
          to,
          via: `choice ${choice}`,
          offer: keyOf("node", owner, part, choice),
          at,
        };
      }
      const via = owner === undefined ? `${at[1]}` : `${section.replace(/s$/, "")} ${owner}`;
      return { from: null, to, via, at };
    });
}

function idsAlong(definition: Definition, at: Path): string[] {
  const ids: string[] = [];
  let value: unknown = definition;
  for (const key of at) {
    value = (value as Record<string, unknown> | undefined)?.[key];
    if (isTable(value) && typeof value.id === "string") ids.push(value.id);
  }
  return ids;
}

export type Arrows = ReadonlyMap<string | null, readonly (string | null)[]>;

export function arrowsOf(links: readonly Link[], sense: "forward" | "backward"): Arrows {
  const arrows = new Map<string | null, (string | null)[]>();
  for (const { from, to } of links) {
    const [tail, head] = sense === "forward" ? [from, to] : [to, from];
    if (!arrows.get(tail)?.push(head)) arrows.set(tail, [head]);
  }
  return arrows;
}

/** The fewest arrows from any of `sources` to each node that they lead to. */
export function distances(
  arrows: Arrows,
  sources: Iterable<string | null>,
): Map<string | null, number> {
  const found = new Map(Array.from(sources, (id) => [id, 0]));
  for (const [id, distance] of found)
    for (const next of arrows.get(id) ?? []) if (!found.has(next)) found.set(next, distance + 1);
  return found;
}

/** The sets of nodes that lead to each other and nowhere else. */
export function closedCycles(ids: readonly string[], links: readonly Link[]): string[][] {
  const within = links.filter(({ from }) => from !== null);
  const [forward, backward] = [arrowsOf(within, "forward"), arrowsOf(within, "backward")];
  // Kosaraju: the node that finishes last going backward lies in a set with no way out.
  const finished: string[] = [];
  const seen = new Set<string | null>();
  const stack: [id: string, isDone: boolean][] = ids.map((id) => [id, false]);
  for (let top = stack.pop(); top; top = stack.pop()) {
    const [id, isDone] = top;
    if (isDone) finished.push(id);
    if (seen.has(id)) continue;
    seen.add(id);
    stack.push([id, true]);
    for (const next of backward.get(id) ?? []) stack.push([next as string, false]);
  }
  const placed = new Set<string>();
  const cycles: string[][] = [];
  for (const first of finished.reverse()) {
    if (placed.has(first)) continue;
    const members = new Set([first]);
    let isClosed = forward.has(first);
    for (const id of members) {
      for (const next of (forward.get(id) ?? []) as string[]) {
        if (placed.has(next)) isClosed = false;
        else members.add(next);
      }
    }
    for (const id of members) placed.add(id);
    if (isClosed) cycles.push([...members]);
  }
  return cycles;
}
