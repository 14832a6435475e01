// What a studio writes: the rules of a turn, or an engine that runs its own matches and bots.
import type { Outcome, Pair, Slot, Table } from "@tickwork/combat-engines";
import { type Problem, ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import type { BattleEngine, Match, MatchSetup, Nouns, Part } from "./interface.ts";

/** A whole number in [0, n), for n up to 2^32. */
export type Random = (n: number) => number;

interface Facts<Snapshot, Move> {
  readonly name: string;
  /** Change it whenever a rule or a bot changes. */
  readonly version: string | number;
  readonly parts: readonly (string | Part)[];
  /** How many different parts make a loadout; or a list of all the loadouts. */
  readonly loadouts: number | readonly (readonly string[])[];
  /** Whether the order of a loadout matters. Default true. */
  readonly ordered?: boolean;
  readonly nouns?: Partial<Nouns>;
  /** Default: the base payout, whatever the tiers. */
  readonly payout?: Table;
  /** Default: the list of ids is the snapshot. */
  snapshotOf?(ids: string[]): Snapshot;
  /** Says what is wrong with a snapshot, or gives null. */
  snapshotFault?(value: unknown): string | null;
  /** The name under which the gates count a move, or null to leave it out. Default: a string move, or its `move` key. */
  moveId?(move: Move): string | null;
}

export interface BotLevel<State = unknown, Move = unknown> {
  readonly rating: number;
  readonly bot:
    | "random"
    | "greedy"
    | "search"
    | ((state: State, slot: Slot, random: Random) => Move);
  /** How often the search tries each move. Default 12. */
  readonly playouts?: number;
  /** How many turns it looks ahead. Default 4, or 200 where there is no `score`. */
  readonly depth?: number;
  /** The chance of a random move instead. Default 0. */
  readonly blunder_ppm?: number;
}

/** Pure functions over plain data. None may change what it is given. */
export interface TurnRules<State = unknown, Move = unknown, Snapshot = string[]>
  extends Facts<Snapshot, Move> {
  start(snapshots: Pair<Snapshot>, random: Random): State;
  /** A side with no legal move waits, and its move is null. */
  legalMoves(state: State, slot: Slot): readonly Move[];
  play(state: State, moves: Pair<Move | null>, random: Random): State;
  /** Null until the match ends. */
  outcome(state: State): Outcome | null;
  /** How well that side stands. Higher is better. */
  score?(state: State, slot: Slot): number;
  /**
   * A copy of the state in which whatever that side cannot see is replaced by a random guess. Bots
   * see only this.
   */
  guess?(state: State, slot: Slot, random: Random): State;
  /** Default: random, greedy if there is a `score`, and search. */
  readonly bots?: readonly BotLevel<State, Move>[];
}

/** For an engine that keeps its own state, and has its own bots. */
export interface MatchRules<View = unknown, Move = unknown, Snapshot = string[]>
  extends Facts<Snapshot, Move>,
    Partial<Pick<BattleEngine<Snapshot>, "playBots" | "replay">> {
  readonly bots: readonly { readonly rating: number }[];
  startMatch(setup: MatchSetup<Snapshot>): Match<Move, View>;
}

export type EngineDefinition<State = unknown, Move = unknown, Snapshot = string[]> =
  TurnRules<State, Move, Snapshot> | MatchRules<State, Move, Snapshot>;

export const engineNameSchema = z
  .string()
  .regex(
    /^[a-z][a-z0-9_-]{0,47}$/,
    "Expected up to 48 lower-case letters, digits, _ and -, a letter first.",
  );

const text = z
  .string()
  .regex(/^[^\p{Cc}\p{Cs}]{1,80}$/u, "Expected 1 to 80 characters, on one line.");
const method = z.custom((value) => typeof value === "function", "Expected a function.");
const rating = z.int().min(400).max(1_000_000);

const facts = {
  name: engineNameSchema.refine(
    (name) => name !== "duel" && name !== "lane",
    "That is a built-in engine's name.",
  ),
  version: z.union([text, z.int()]),
  parts: z
    .array(
      z.union([
        text,
        z.strictObject({ id: text, name: text.optional(), moves: z.array(text).optional() }),
      ]),
    )
    .min(1)
    .max(10_000),
  loadouts: z.union([z.int().min(1), z.array(z.array(text).min(1)).min(1)]),
  ordered: z.boolean().optional(),
  nouns: z.strictObject({ loadout: text, part: text, step: text }).partial().optional(),
  payout: z
    .array(z.tuple([z.int().min(-1e6).max(1e6), z.int().min(0).max(4e6)]))
    .min(1)
    .refine(
      (table) => table.every(([x], i) => i === 0 || x > table[i - 1][0]),
      "Each x must be above the one before.",
    )
    .optional(),
  snapshotOf: method.optional(),
  snapshotFault: method.optional(),
  moveId: method.optional(),
};

const botLevel = z.strictObject({
  rating,
  bot: z.custom(
    (bot) => typeof bot === "function" || ["random", "greedy", "search"].includes(bot as string),
    'Expected "random", "greedy", "search" or a function.',
  ),
  playouts: z.int().min(1).max(100_000).optional(),
  depth: z.int().min(1).max(2400).optional(),
  blunder_ppm: z.int().min(0).max(1e6).optional(),
});

const turnRules = z
  .strictObject({
    ...facts,
    start: method,
    legalMoves: method,
    play: method,
    outcome: method,
    score: method.optional(),
    guess: method.optional(),
    bots: z.array(botLevel).min(1).optional(),
  })
  .refine(({ score, bots = [] }) => score || bots.every(({ bot }) => bot !== "greedy"), {
    path: ["bots"],
    error: "The greedy bot needs the engine to have a score function.",
  });

const matchRules = z.strictObject({
  ...facts,
  bots: z.array(z.strictObject({ rating })).min(1),
  startMatch: method,
  playBots: method.optional(),
  replay: method.optional(),
});

export const partOf = (part: string | Part): Part =>
  typeof part === "string" ? { id: part } : part;

/** Throws a ProblemError that lists every fault with its path. */
export function checkDefinition(value: unknown): EngineDefinition<unknown, unknown, unknown> {
  const code = "bad-engine";
  validate("startMatch" in Object(value) ? matchRules : turnRules, value, { code });
  const definition = value as EngineDefinition<unknown, unknown, unknown>;
  const { parts, loadouts } = definition;
  const ids = new Set<string>();
  const problems = parts.map(partOf).flatMap(({ id }, i): Problem | Problem[] => {
    const isNew = ids.size < ids.add(id).size;
    return isNew
      ? []
      : { code, message: `Another part has the id ${quote(id)}.`, path: ["parts", i] };
  });
  if (typeof loadouts === "number" && loadouts > ids.size) {
    problems.push({
      code,
      message: `A loadout of ${loadouts} needs that many parts, and there are ${ids.size}.`,
      path: ["loadouts"],
    });
  }
  for (const [i, loadout] of typeof loadouts === "number" ? [] : loadouts.entries()) {
    for (const id of loadout.filter((each) => !ids.has(each))) {
      problems.push({ code, message: `There is no part ${quote(id)}.`, path: ["loadouts", i] });
    }
  }
  if (problems.length > 0) throw new ProblemError(problems);
  return definition;
}
