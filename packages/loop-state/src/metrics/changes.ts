// What differs between two models, part by part.
import { unique } from "../collections.ts";
import { cellId } from "../graph/cells.ts";
import { asObject, type Json } from "../graph/json.ts";
import type { Graph } from "../graph/load.ts";

export interface Change {
  readonly element: "node" | "edge" | "rule" | "trait" | "table" | "cell" | "setting";
  readonly id: string;
  readonly change: "added" | "removed" | "changed";
  readonly field?: string;
  readonly before?: unknown;
  readonly after?: unknown;
}

type Parts = Map<string, Json>;

const partsOf = (entries: Iterable<readonly [string, unknown]>): Parts =>
  new Map([...entries].map(([id, value]) => [id, { value }]));

const PARTS: Record<Change["element"], (graph: Graph, other: Graph) => Parts> = {
  node({ file, plan }) {
    const modeOf = (id: string): Json => {
      const node = plan.nodes.get(id);
      return node && "allOrNothing" in node
        ? { mode: (node.kind === "source" ? "push" : "pull") + (node.allOrNothing ? "All" : "Any") }
        : {};
    };
    return new Map(file.nodes.map(({ id, fields }) => [id, { ...fields, ...modeOf(id) }]));
  },
  edge: ({ file }) =>
    new Map(
      file.edges.map(({ id, source, target, fields }) => [id, { source, target, ...fields }]),
    ),
  rule({ plan, document }) {
    const fieldsOf = (id: string): Json => {
      const {
        label: _label,
        allow: _allow,
        was: _was,
        pay,
        gain,
        ...rest
      } = asObject(asObject(document.rules)[id]);
      const amounts = Object.entries({ pay, gain }).flatMap(([key, map]) =>
        Object.entries(asObject(map)).map(([pool, amount]) => [`${key}.${pool}`, amount]),
      );
      return { activation: "automatic", ...rest, ...Object.fromEntries(amounts) };
    };
    return new Map([...plan.script.rules.keys()].map((id) => [id, fieldsOf(id)]));
  },
  trait: ({ plan }) => partsOf([...plan.script.traits].map(([id, { text }]) => [id, text])),
  table: ({ plan }) => new Map([...plan.script.tables.keys()].map((id) => [id, {}])),
  cell({ plan }, other) {
    const shared = [...plan.script.tables.values()].filter(({ id }) =>
      other.plan.script.tables.has(id),
    );
    return partsOf(
      shared.flatMap((table) =>
        [...table.columns].flatMap(([column, cells]) =>
          cells.map((cell, row) => [cellId(table, row, column), cell] as const),
        ),
      ),
    );
  },
  setting({ plan, document, luck }, other) {
    const { units, rules } = plan.script;
    return partsOf([
      ...units,
      ["luck", luck],
      [
        "order of rules",
        [...rules.keys()].filter((id) => other.plan.script.rules.has(id)).join(", "),
      ],
      ...Object.entries(asObject(document.population)),
      ...Object.entries(asObject(document.profiles)).flatMap(([name, values]) =>
        Object.entries(asObject(values)).map(([id, value]) => [`${id} of ${name}`, value] as const),
      ),
    ]);
  },
};

export function changesBetween(a: Graph, b: Graph): Change[] {
  return (Object.keys(PARTS) as Change["element"][]).flatMap((element) => {
    const [olds, news] = [PARTS[element](a, b), PARTS[element](b, a)];
    return unique([...olds.keys(), ...news.keys()]).flatMap((id): Change[] => {
      const [was, is] = [olds.get(id), news.get(id)];
      if (!was || !is) return [{ element, id, change: was ? "removed" : "added" }];
      return unique([...Object.keys(was), ...Object.keys(is)])
        .filter((field) => JSON.stringify(was[field]) !== JSON.stringify(is[field]))
        .map((field) => ({
          element,
          id,
          change: "changed",
          field,
          before: was[field],
          after: is[field],
        }));
    });
  });
}
