// All that gates, tickets and verification know of an engine.
import type { Outcome, Pair, Player, Slot, Table, Winner } from "@tickwork/combat-engines";
import type { Path, Result } from "@tickwork/documents";

/** The most rounds, ticks or turns in a match, and so the most entries in a submitted list. */
export const STEPS_MAX = 2400;

/** What a loadout is made of: a species, a card, a hero. */
export interface Part {
  readonly id: string;
  /** What players call it. */
  readonly name?: string;
  /** The names of its moves, so that the gates blame it only for its own. */
  readonly moves?: readonly string[];
}

export interface MatchSetup<Snapshot = unknown> {
  /** 0 to 2^64 - 1. Every draw of the match and of its bots comes from it. */
  readonly seed: bigint;
  /** What each side brings. */
  readonly snapshots: Pair<Snapshot>;
  /** Who plays, for an engine whose log says so. */
  readonly players?: Pair<Player>;
}

/** The result of one step. A refusal changes nothing, and `slot` is the side that made the bad move. */
export type Step<Event = unknown> = Result<
  { readonly events: readonly Event[] },
  { readonly slot: Slot | null }
>;

/** A match in progress. In each step both sides move at once, and a side that waits moves null. */
export interface Match<Move = unknown, View = unknown, Event = unknown> {
  /** Null until the match ends. */
  outcome(): Outcome | null;
  /** What that side may know. */
  view(slot: Slot): View;
  /** Left out where there are too many to list. */
  legalMoves?(slot: Slot): readonly Move[];
  /** Asked at most once for each slot in a step. */
  botMove(slot: Slot, level: number): Move;
  play(moves: Pair<Move>): Step<Event>;
  /** All that happened, as JSON. Client and server compare its hash. */
  log(): unknown;
  /** Slot 0's list for `replay`, where that is not simply its move in each step. */
  list?(): readonly unknown[];
}

/**
 * The result of a replay. A refusal names the step (`at`) and the side. If the side is slot 0, the
 * attacker loses the match. Any other refusal is the server's fault.
 */
export type Replayed = Result<
  { readonly winner: Winner; readonly lists: Pair<readonly unknown[]>; readonly log: unknown },
  { readonly at: number | null; readonly slot: Slot | null }
>;

/** Called for each move that is used. `weight` is how much it did, in any unit. Default 1. */
export type MoveListener = (slot: Slot, move: string, weight?: number) => void;

/** The words for an engine's things, in the singular. */
export interface Nouns {
  readonly loadout: string;
  readonly part: string;
  readonly step: string;
}

/** Asks the gates to check that matches end in one way, and seldom without certain parts. */
export interface Decisive {
  /** The outcome's `reason`. */
  readonly reason: string;
  /** The ids of the parts that are meant to force it. */
  readonly bypass: readonly string[];
}

/** What settles ratings and payouts. A store keeps it, so that it can rate without the engine. */
export interface RatingTerms {
  /** Level 1 first. */
  readonly bots: readonly { readonly rating: number }[];
  /** From the gap in tiers to the share of the base payout, in ppm. */
  readonly payout: Table;
}

export interface BattleEngine<Snapshot = unknown, Move = unknown, View = unknown>
  extends RatingTerms {
  readonly name: string;
  /** Null for the duel and the lane, which the catalog's hash identifies. */
  readonly version: string | null;
  /** The data that the rules read, or null. */
  readonly catalog: unknown;
  /** What a store keeps of it, as JSON. */
  readonly stored: unknown;
  /** SHA-256 of `stored`: the `catalog_hash` of its tickets and reports. */
  readonly hash: string;
  /** What `loadEngine` made it from. */
  readonly definition?: unknown;

  readonly nouns: Nouns;
  readonly parts: readonly Part[];
  /** How many different parts make a loadout, or else a list of all the loadouts. */
  readonly loadouts: number | readonly (readonly string[])[];
  /** Whether the order of a loadout matters. If so, the gates shuffle it for each match. */
  readonly ordered: boolean;
  readonly decisive?: Decisive;
  /** What players call a move. */
  moveName(id: string): string;
  snapshotOf(ids: readonly string[]): Snapshot;
  /** Checks a snapshot, and gives a copy. Throws a ProblemError. */
  loadSnapshot(value: unknown, path?: Path): Snapshot;
  /** Checks the shape of a submitted list, not its moves, and gives a copy. Throws a ProblemError. */
  loadList(list: readonly unknown[]): readonly unknown[];

  start(setup: MatchSetup<Snapshot>): Match<Move, View>;
  /** A whole match between bots of these levels. */
  playBots(setup: MatchSetup<Snapshot>, levels: Pair<number>, onMove?: MoveListener): Outcome;
  /** The match that slot 0's list leads to, against the bot of this level. */
  replay(setup: MatchSetup<Snapshot>, level: number, list: readonly unknown[]): Replayed;
  logHash(log: unknown): string;
}
