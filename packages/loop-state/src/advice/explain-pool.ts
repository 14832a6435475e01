import { byId } from "../collections.ts";
import type { Graph } from "../graph/load.ts";
import type { Edge, Label, Pool } from "../graph/plan.ts";
import { advance, firstFrame } from "../step/advance.ts";
import type { Luck } from "../step/draw.ts";
import type { Pass } from "../step/pass.ts";

export interface Entry {
  readonly kind: "edge" | "label" | "clamp";
  readonly edgeId: string;
  /** The node at the edge's other end. */
  readonly node: string;
  readonly amount: number;
}

export interface PoolAccount {
  readonly kind: "pool";
  readonly id: string;
  readonly fromStep: number;
  readonly toStep: number;
  readonly start: number;
  readonly end: number;
  /** Gains and losses, which sum to `end - start`. */
  readonly entries: readonly Entry[];
  /** What would have come, but for the capacity. */
  readonly turnedAway: readonly Entry[];
  /** Sent to the Pool and still in transit at the end. */
  readonly underWay: number;
}

class Totals {
  private readonly entries = new Map<string, Entry>();

  add(kind: Entry["kind"], { id }: Edge | Label, node: { id: string }, amount: number): void {
    const key = `${kind} ${id}`;
    if (amount !== 0)
      this.entries.set(key, {
        kind,
        edgeId: id,
        node: node.id,
        amount: (this.entries.get(key)?.amount ?? 0) + amount,
      });
  }

  list(): Entry[] {
    return [...this.entries.values()].sort(
      (a, b) => b.amount - a.amount || byId({ id: a.edgeId }, { id: b.edgeId }),
    );
  }
}

/** Where the Pool's resources came from and went, in the steps after `fromStep` up to `toStep`. */
export function explainPool(
  graph: Graph,
  pool: Pool,
  luck: Luck,
  fromStep: number,
  toStep: number,
): PoolAccount {
  const [entries, turnedAway] = [new Totals(), new Totals()];
  const edges = graph.plan.edges.filter(({ from, to }) => from === pool || to === pool);
  const record = (pass: Pass): void => {
    for (const edge of edges) {
      const amount = pass.ledger.carried[edge.index];
      if (edge.from === pool) entries.add("edge", edge, edge.to, -amount);
      else if (edge.transit === 0) entries.add("edge", edge, edge.from, amount);
    }
    for (const { edge, amount } of pass.input.arrivals)
      if (edge.to === pool) entries.add("edge", edge, edge.from, amount);
    for (const [label, { delta, clampAdjustment }] of pass.labels) {
      if (label.to !== pool) continue;
      entries.add("label", label, label.from, delta);
      entries.add("clamp", label, label.from, clampAdjustment);
      turnedAway.add("label", label, label.from, Math.max(0, -clampAdjustment));
    }
    for (const [edge, amount] of refusals(pass, pool))
      turnedAway.add("edge", edge, edge.from, amount);
  };

  let frame = firstFrame(graph.plan);
  while (frame.step < fromStep && !frame.ended) frame = advance(graph, frame, luck);
  const start = frame.values[pool.index];
  while (frame.step < toStep && !frame.ended) frame = advance(graph, frame, luck, record);
  const underWay = frame.shipments.reduce(
    (sum, { edge, amount }) => sum + (edge.to === pool ? amount : 0),
    0,
  );
  const end = frame.values[pool.index];
  return {
    kind: "pool",
    id: pool.id,
    fromStep,
    toStep,
    start,
    end,
    entries: entries.list(),
    turnedAway: turnedAway.list(),
    underWay,
  };
}

function refusals({ shortfalls, fillings }: Pass, pool: Pool): [Edge, number][] {
  const pushes = shortfalls
    .filter(({ edge }) => edge.to === pool)
    .map(({ edge, missing }): [Edge, number] => [edge, missing]);
  const deliveries = [...fillings].flatMap(([group, { squeezes, short }]) =>
    [...new Map(squeezes.map((squeeze) => [squeeze.lane, squeeze])).values()].flatMap(
      ({ lane, limit, load, slack }): [Edge, number][] => {
        const link = lane.members
          .flatMap(({ outputs }) => outputs)
          .find(({ edge }) => edge.to === pool);
        if (limit.kind !== "room" || limit.pool !== pool || !link) return [];
        const isStopped = group.members.some(
          (member) => short.includes(member) && lane.members.includes(member),
        );
        return [[link.edge, isStopped ? load : load - slack]];
      },
    ),
  );
  return [...pushes, ...deliveries];
}
