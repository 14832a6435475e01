// What runs found, as plain JSON. Merging gives the same result however the runs were cut.
import type { Problem } from "@tickwork/documents";
import type { Action } from "../turn/action.ts";

export type Counted =
  "node" | "link" | "offer" | "move" | "event" | "stage" | "text" | "unfinished";

/** A way to something, found by one run. */
export interface Witness {
  readonly run: number;
  /** The playthrough's seed. */
  readonly seed: number;
  /** The lowest is best. */
  readonly rank: number;
  readonly actions: readonly Action[];
}

export type GoalKind = "ending" | "dead-end" | "warning" | "rejection";

export interface Find {
  readonly kind: GoalKind;
  /** A node, or the key of a fault. */
  readonly id: string;
  readonly runs: number;
  readonly witnesses: readonly Witness[];
}

export interface Part {
  readonly turns: number;
  /** The number of runs that met each thing. */
  readonly counts: readonly (readonly [key: string, runs: number])[];
  readonly finds: readonly Find[];
}

const WITNESSES_KEPT = 5;

export const countKey = (kind: Counted, id: string): string => `${kind} ${id}`;

/** A fault is one place in the game, whatever values its message holds. */
export function faultKey({ code, path, message }: Problem): string {
  return `${code} ${path ? JSON.stringify(path) : message}`;
}

export class Tally {
  turns = 0;
  private readonly counts = new Map<string, number>();
  private readonly found = new Map<string, Find>();

  add({ turns, counts, finds }: Part): void {
    this.turns += turns;
    for (const [key, runs] of counts) this.counts.set(key, (this.counts.get(key) ?? 0) + runs);
    for (const find of finds) {
      const key = `${find.kind} ${find.id}`;
      const old = this.found.get(key);
      const witnesses = [...(old?.witnesses ?? []), ...find.witnesses]
        .sort((a, b) => a.rank - b.rank || a.run - b.run)
        .slice(0, WITNESSES_KEPT);
      this.found.set(key, { ...find, runs: find.runs + (old?.runs ?? 0), witnesses });
    }
  }

  runs(kind: Counted, id: string): number {
    return this.counts.get(countKey(kind, id)) ?? 0;
  }

  ids(kind: Counted): string[] {
    const prefix = countKey(kind, "");
    return [...this.counts.keys()]
      .filter((key) => key.startsWith(prefix))
      .map((key) => key.slice(prefix.length));
  }

  /** In the order in which runs first met them. */
  part(): Part {
    return { turns: this.turns, counts: [...this.counts], finds: [...this.found.values()] };
  }
}
