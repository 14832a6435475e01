import { type Log, own, type Table } from "../collections.ts";
import type { GarmentCondition, Scalar } from "../content/fields.ts";

export const KINDS = ["items", "clothing", "outfits"] as const;
export type Kind = (typeof KINDS)[number];

export const LOCK_KINDS = ["items", "clothing", "zones", "locations", "characters"] as const;

/** Counts by id. A count of 0 is left out. */
export type Inventory = { readonly [Each in Kind]: Table<number> };

export type ActiveModifier = {
  readonly id: string;
  /** Null for one that never runs out. */
  readonly minutes: number | null;
  /** Whether its own condition applied it. */
  readonly automatic: boolean;
};

export type Holdings = {
  readonly inventory: Inventory;
  /** What its shop has for sale. */
  readonly stock: Inventory;
};

export type CharacterState = Holdings & {
  readonly meters: Table<number>;
  readonly gates: Table<boolean>;
  readonly modifiers: readonly ActiveModifier[];
  readonly outfit: string | null;
  readonly worn: Table<GarmentCondition>;
  /** For each outfit, the pieces that came with it and will leave with it. */
  readonly granted: Table<readonly string[]>;
  readonly outfit_locks: Table<boolean>;
  readonly memories: Log;
};

export type ArcState = {
  readonly stage: string | null;
  readonly history: Log;
  /** The stages that have been entered, and have not lapsed since. */
  readonly spent: readonly string[];
};

/** A playthrough between turns: plain JSON that a turn never changes, but replaces. */
export type State = {
  readonly session_id: string;
  readonly seed: number;
  readonly turn: number;
  readonly node: string;
  /** Whether the start node's `on_enter` has yet to run. */
  readonly entry_pending: boolean;
  readonly visit_minutes: number;
  readonly location: string;
  readonly day: number;
  readonly minute: number;
  readonly slot: string | null;
  readonly flags: Table<Scalar>;
  readonly characters: Table<CharacterState>;
  readonly locations: Table<Holdings>;
  readonly present: readonly string[];
  readonly companions: readonly string[];
  readonly discovered: { readonly zones: readonly string[]; readonly locations: readonly string[] };
  readonly unlocked: { readonly actions: readonly string[]; readonly endings: readonly string[] };
  /** The latest `lock` (true) or `unlock` (false) of each thing. */
  readonly locks: { readonly [Each in (typeof LOCK_KINDS)[number]]: Table<boolean> };
  readonly cooldowns: Table<number>;
  /** Each event that has ever fired, once. */
  readonly events_seen: readonly string[];
  /** The events of the latest turn. */
  readonly events_now: readonly string[];
  readonly arcs: Table<ArcState>;
  /** The choices last offered, by key. */
  readonly offered: readonly { readonly key: string; readonly disabled: boolean }[];
  readonly nodes_history: Log;
  readonly events_history: Log;
  readonly narratives: readonly string[];
  readonly narrative_summary: string;
  readonly turns_since_summary: number;
  readonly created_at: string | null;
  readonly updated_at: string | null;
};

export function countOf(inventory: Inventory, kind: Kind, id: string): number {
  return own(inventory[kind], id) ?? 0;
}

export function isWorn({ worn }: CharacterState, garment: string): boolean {
  return (own(worn, garment) ?? "removed") !== "removed";
}
