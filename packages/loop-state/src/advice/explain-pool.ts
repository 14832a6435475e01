import { compareText } from "../collections.ts";
import { poolPlaces } from "../live/layout.ts";
import type { Machine } from "../live/machine.ts";
import type { Cause } from "../lowering/events.ts";

export interface Entry {
  readonly kind: Cause["kind"];
  /** The id of the edge, or of the rule. */
  readonly edgeId: string;
  /** The node at the edge's other end, or the rule. */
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
  /** Gains and losses, which sum to `end - start`. A rule that does both has an entry for each. */
  readonly entries: readonly Entry[];
  /** What would have come, but for the capacity. */
  readonly turnedAway: readonly Entry[];
  /** Sent to the Pool and still in transit at the end. */
  readonly underWay: number;
}

class Totals {
  private readonly entries = new Map<string, Entry>();

  add({ kind, id, node }: Cause, amount: number): void {
    const key = `${kind} ${kind === "rule" && amount > 0} ${id}`;
    if (amount !== 0)
      this.entries.set(key, {
        kind,
        edgeId: id,
        node,
        amount: (this.entries.get(key)?.amount ?? 0) + amount,
      });
  }

  list(): Entry[] {
    return [...this.entries.values()].sort(
      (a, b) => b.amount - a.amount || compareText(a.edgeId, b.edgeId),
    );
  }
}

/** Where a Pool's or family's resources come from and go, from the machine's step up to `toStep`. */
export function explainPool(
  machine: Machine,
  id: string,
  fromStep: number,
  toStep: number,
): PoolAccount {
  const members = new Set(machine.graph.checked.members.get(id) ?? [id]);
  const places = poolPlaces(machine.model).filter(([member]) => members.has(member));
  const total = (): number => places.reduce((sum, [, place]) => sum + machine.read(place), 0);
  const [entries, turnedAway] = [new Totals(), new Totals()];
  const start = total();
  machine.listener = (event, [member, change, refused]) => {
    if (event.kind !== "change" || !members.has(event.members[member])) return;
    entries.add(event.cause, change);
    turnedAway.add(event.cause, refused);
  };
  while (machine.step < toStep && !machine.hasEnded) machine.advance();
  const shipments = machine.pending.filter(
    ({ queue: { edge } }) => "flow" in edge && edge.to.id === id,
  );
  const underWay = shipments.reduce((sum, { amount }) => sum + amount, 0);
  return {
    kind: "pool",
    id,
    fromStep,
    toStep,
    start,
    end: total(),
    entries: entries.list(),
    turnedAway: turnedAway.list(),
    underWay,
  };
}
