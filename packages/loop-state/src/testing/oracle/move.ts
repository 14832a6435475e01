import { groupBy } from "../../collections.ts";
import { type Actor, type Edge, EPSILON, type Pool } from "../../graph/plan.ts";
import { type Filling, fillGroup } from "./fill.ts";
import type { Group } from "./group.ts";
import type { Flows, Ledger } from "./ledger.ts";

/** The edges of a Source, Drain or End, and the Pool at the far end of each. */
function poolEdgesOf(actor: Actor): { edge: Edge; pool: Pool }[] {
  if (actor.kind !== "source") return actor.takes.map((edge) => ({ edge, pool: edge.from }));
  return actor.jammed ? [] : actor.outputs.map((edge) => ({ edge, pool: edge.to as Pool }));
}

/** An edge of a Source, Drain or End that asked for more than its Pool allowed. */
export interface Shortfall {
  readonly edge: Edge;
  readonly asked: number;
  readonly most: number;
  readonly missing: number;
}

/** A Source pushes into its Pools' room; a Drain or End takes what its Pools have. */
export function moveAlone(
  actor: Actor,
  ledger: Ledger,
  flows: Flows,
  shortfalls?: Shortfall[],
): void {
  const mostOf = (pool: Pool): number =>
    actor.kind === "source" ? ledger.room(pool) : ledger.available(pool);
  const wishes = poolEdgesOf(actor).map(({ edge, pool }) => ({
    edge,
    pool,
    amount: ledger.read(edge, flows),
  }));
  let isRefused = false;
  for (const [pool, some] of actor.allOrNothing ? groupBy(wishes, (wish) => wish.pool) : []) {
    const [asked, most] = [some.reduce((total, wish) => total + wish.amount, 0), mostOf(pool)];
    if (!(asked > most + EPSILON)) continue;
    isRefused = true;
    for (const { edge, amount } of some) shortfalls?.push({ edge, asked, most, missing: amount });
  }
  for (const { edge, pool, amount: asked } of isRefused ? [] : wishes) {
    const most = mostOf(pool);
    if (asked > most + EPSILON) shortfalls?.push({ edge, asked, most, missing: asked - most });
    ledger.book(edge, Math.min(asked, most));
  }
}

export function moveGroup(group: Group, ledger: Ledger, flows: Flows): Filling {
  const filling = fillGroup(group, ledger, flows);
  for (const { edge, at } of group.links) ledger.book(edge, filling.amounts[at]);
  return filling;
}
