import { type Edge, EPSILON, type Plan, type Pool } from "../../graph/plan.ts";

/** An edge's amount or rate in this pass. Never asked about `all`. */
export type Flows = (edge: Edge) => number;

export function nothingIfTiny(amount: number): number {
  return amount < EPSILON ? 0 : amount;
}

/** What has moved in one pass. Each list is by the index of its Pool, edge or actor. */
export class Ledger {
  /** Each Pool's running value. */
  readonly level: number[];
  /** Each Pool's value after the Phase-0 labels. Only this can be pulled. */
  readonly opening: number[];
  readonly taken: number[];
  readonly carried: number[];
  readonly fired: boolean[];

  constructor(plan: Plan, opening: readonly number[]) {
    this.level = [...opening];
    this.opening = [...opening];
    this.taken = new Array(plan.pools.length).fill(0);
    this.carried = new Array(plan.edges.length).fill(0);
    this.fired = new Array(plan.actors.length).fill(false);
  }

  available(pool: Pool): number {
    return nothingIfTiny(this.opening[pool.index] - this.taken[pool.index]);
  }

  room(pool: Pool): number {
    if (pool.capacity === Infinity) return Infinity;
    return nothingIfTiny(pool.capacity - this.level[pool.index]);
  }

  /** The number on an edge right now. */
  read(edge: Edge, flows: Flows): number {
    return edge.flow.kind === "all" ? this.available(edge.from as Pool) : flows(edge);
  }

  book({ index, from, to, transit }: Edge, amount: number): void {
    if (!(amount > EPSILON)) return;
    this.carried[index] = amount;
    if (from.kind === "pool") {
      this.taken[from.index] += amount;
      this.level[from.index] -= amount;
    } else {
      this.fired[from.index] = true;
    }
    if (to.kind !== "pool") this.fired[to.index] = true;
    else if (transit === 0) this.level[to.index] += amount;
  }
}
