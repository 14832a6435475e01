// Works out which kind of resource each edge carries, and checks that conserved kinds are conserved.
import { type Path, type Problem, quote } from "@tickwork/documents";
import { groupBy } from "../collections.ts";
import { areEqual, type Fraction, numberOfFraction, plus, ratio } from "./fractions.ts";
import type { Kind } from "./units.ts";

export interface KindNode {
  readonly id: string;
  readonly kind: unknown;
  readonly resourceType?: string;
  readonly path: Path;
}

export interface KindEdge {
  readonly id: string;
  readonly from: KindNode;
  readonly to: KindNode;
  readonly resourceType?: string;
  readonly path: Path;
}

export interface Typing {
  readonly kindOf: ReadonlyMap<KindEdge, string>;
  /** Each node's resource edges. */
  readonly edgesAt: ReadonlyMap<KindNode, readonly KindEdge[]>;
  /** The kinds that meet at each Gate. */
  readonly atGates: ReadonlyMap<KindNode, ReadonlySet<string>>;
}

const endsOf = ({ from, to }: KindEdge): KindNode[] => [...new Set([from, to])];
const poolsOf = (edge: KindEdge): KindNode[] => endsOf(edge).filter(({ kind }) => kind === "pool");
const gatesOf = (edge: KindEdge): KindNode[] => endsOf(edge).filter(({ kind }) => kind === "gate");

/** An edge has its Pool's kind, or its own between routers. Gates then pass kinds on, in rounds. */
export function typeEdges(edges: readonly KindEdge[]): Typing {
  const ends = edges.flatMap((edge) => endsOf(edge).map((node) => ({ node, edge })));
  const edgesAt = new Map(
    [...groupBy(ends, ({ node }) => node)].map(([node, some]) => [
      node,
      some.map(({ edge }) => edge),
    ]),
  );
  const kindOf = new Map<KindEdge, string>();
  const atGates = new Map<KindNode, Set<string>>();
  let changed = new Set<KindNode>();
  const show = (edge: KindEdge, kind: string): void => {
    for (const gate of gatesOf(edge)) {
      const kinds = atGates.get(gate) ?? new Set();
      if (!kinds.has(kind)) changed.add(gate);
      atGates.set(gate, kinds.add(kind));
    }
  };
  for (const edge of edges) {
    const pools = poolsOf(edge);
    const kind = (pools.length > 0 ? pools : [edge]).find((end) => end.resourceType)?.resourceType;
    if (kind === undefined) continue;
    kindOf.set(edge, kind);
    show(edge, kind);
  }
  while (changed.size > 0) {
    const offers = [...changed].flatMap((gate) => {
      const [kind, other] = atGates.get(gate) ?? [];
      const open = other === undefined ? (edgesAt.get(gate) ?? []) : [];
      return open.filter((edge) => !kindOf.has(edge)).map((edge) => ({ gate, edge, kind }));
    });
    changed = new Set();
    // An edge that is offered two kinds gets neither, and its Gates then offer nothing.
    for (const [edge, [first, second = first]] of groupBy(offers, ({ edge }) => edge))
      if (first.kind !== second.kind) for (const { kind } of [first, second]) show(edge, kind);
    for (const { edge, kind } of offers.filter(({ gate }) => atGates.get(gate)?.size === 1)) {
      kindOf.set(edge, kind);
      show(edge, kind);
    }
  }
  return { kindOf, edgesAt, atGates };
}

/** Places where a conserved kind would turn into another. */
export function clashesOf(
  edges: readonly KindEdge[],
  { atGates }: Typing,
  kinds: ReadonlyMap<string, Kind>,
): Problem[] {
  const ofEdges = edges.map((edge) => {
    const named = [...poolsOf(edge), edge].flatMap(({ resourceType }) => resourceType ?? []);
    return [edge, new Set(named)] as const;
  });
  return [...ofEdges, ...atGates].flatMap(([{ id, path }, names]) => {
    const conserved = [...names].find((name) => kinds.get(name)?.isConserved);
    if (names.size < 2 || conserved === undefined) return [];
    const message = `${quote(id)} joins the kinds ${[...names].map(quote).join(" and ")}, but ${quote(conserved)} is conserved. Only a Converter may have both.`;
    return { code: "kind-clash", message, path };
  });
}

/** Converters that would make or destroy a conserved kind. `rateOf` is undefined for a flow that varies. */
export function imbalancesOf(
  { kindOf, edgesAt }: Typing,
  kinds: ReadonlyMap<string, Kind>,
  rateOf: (edge: KindEdge) => Fraction | undefined,
): Problem[] {
  return [...edgesAt].flatMap(([node, all]) => {
    if (node.kind !== "converter") return [];
    const edges = all.filter(({ from }) => from.kind !== "source");
    const problem = (words: string): Problem => ({
      code: "not-conserved",
      message: `${quote(node.id)} ${words}.`,
      path: node.path,
    });
    const conserved = [...groupBy(edges, (edge) => kindOf.get(edge) ?? "")].filter(
      ([name]) => kinds.get(name)?.isConserved,
    );
    const unknown = edges.find((edge) => !kindOf.has(edge) || !rateOf(edge));
    if (conserved.length > 0 && unknown)
      return problem(
        `must conserve ${quote(conserved[0][0])}, so its edge ${quote(unknown.id)} needs a resource kind, and a number or Parameter as its flow`,
      );
    return conserved.flatMap(([name, some]) => {
      const [taken, given] = (["to", "from"] as const).map((end) =>
        some
          .filter((edge) => edge[end] === node)
          .reduce((sum, edge) => plus(sum, rateOf(edge) as Fraction), ratio(0, 1)),
      );
      return areEqual(taken, given)
        ? []
        : problem(
            `must conserve ${quote(name)}, but takes ${numberOfFraction(taken)} and gives ${numberOfFraction(given)} in a step`,
          );
    });
  });
}
