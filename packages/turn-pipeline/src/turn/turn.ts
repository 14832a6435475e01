import { fnv32, SplitMix64 } from "@tickwork/determinism";
import { type Path, type Problem, type ProblemCode, ProblemError } from "@tickwork/documents";
import type { Game } from "../content/game.ts";
import type { Offer } from "../content/offers.ts";
import type { StoryEvent } from "../content/schema.ts";
import type { Safety } from "../models/models.ts";
import type { Scene } from "../rules/scenes.ts";
import type { CharacterState, State } from "../state/state.ts";

/** All that an expression needs. */
export interface Scope {
  readonly game: Game;
  readonly state: State;
  /** Made on the first draw: most turns have none. */
  rng: SplitMix64 | undefined;
  readonly warnings: Problem[];
}

/** Why something cannot be done, or undefined if it was done. */
export type Refusal = string | undefined;

/** Locks bind a player, and the Checker, which acts for one. They do not bind an author. */
export type Actor = "author" | "player";

/** A turn under way. Dropping it is the rollback, since `before` is never written to. */
export interface Turn extends Scope {
  readonly before: State;
  /** A shallow copy. Its fields are replaced, never changed within. */
  readonly state: { -readonly [Field in keyof State]: State[Field] };
  offer: Offer | undefined;
  queuedGoto: { readonly node: string; readonly at: Path } | undefined;
  /** Where each `goto` that was followed is written. */
  readonly gotos: Path[];
  readonly nodesEntered: string[];
  readonly events: StoryEvent[];
  readonly milestones: string[];
  /** The net change so far to each meter that has a cap. */
  cappedChanges: Map<object, number> | undefined;
  effectCount: number;
  effectDepth: number;
  /** The minutes of the player's moves, until the turn's cost is settled. */
  journey: { active: number; passive: number } | undefined;
  isCostSettled: boolean;
  /** The minutes that a running clock has yet to cover. */
  minutesLeft: number | undefined;
  minutesPassed: number;
  /** Whether this is the `start` action of turn 1, which shows the start node. */
  isOpening: boolean;
  readonly scenes: Scene[];
  /** What the author wrote for this turn: the choice's reply, then the beats of events. */
  readonly beats: string[];
  /** Where each beat that the turn shows is written. */
  readonly shown: Path[];
  summary: string;
  prose: string;
  safety: Safety | null;
}

export function openTurn(game: Game, before: State): Turn {
  return {
    game,
    state: { ...before },
    rng: undefined,
    warnings: [],
    before,
    offer: undefined,
    queuedGoto: undefined,
    gotos: [],
    nodesEntered: [],
    events: [],
    milestones: [],
    cappedChanges: undefined,
    effectCount: 0,
    effectDepth: 0,
    journey: undefined,
    isCostSettled: false,
    minutesLeft: undefined,
    minutesPassed: 0,
    isOpening: false,
    scenes: [],
    beats: [],
    shown: [],
    summary: "",
    prose: "",
    safety: null,
  };
}

/** A scope for looking without touching: its draws and warnings are thrown away. */
export function glance(game: Game, state: State, rng?: SplitMix64): Scope {
  return { game, state, rng: rng?.clone(), warnings: [] };
}

export function turnSeed({ seed, turn }: State): number {
  return fnv32(`${seed}/${turn}`);
}

/** A number in [0, 1) from the turn's one generator. */
export function drawFraction(scope: Scope): number {
  scope.rng ??= SplitMix64.fromSeed(turnSeed(scope.state));
  return (scope.rng.next() >>> 0) / 2 ** 32;
}

/** One of the entries, which must not be none, by weight. `fraction` is in [0, 1). */
export function pickWeighted<Entry>(
  entries: readonly Entry[],
  weightOf: (entry: Entry) => number,
  fraction: number,
): Entry {
  let rest = fraction * entries.reduce((sum, entry) => sum + weightOf(entry), 0);
  for (const entry of entries) {
    rest -= weightOf(entry);
    if (rest < 0) return entry;
  }
  return entries[entries.length - 1];
}

const WARNINGS_KEPT = 100;

export function warn(
  { game, warnings }: Scope,
  code: ProblemCode,
  message: string,
  at?: Path,
): void {
  if (warnings.length >= WARNINGS_KEPT) return;
  const problem = at ? game.locate({ code, message, path: at }) : { code, message };
  const isSame = (other: Problem): boolean =>
    other.message === message &&
    other.file === problem.file &&
    `${other.path}` === `${problem.path}`;
  if (!warnings.some(isSame)) warnings.push(problem);
}

export type TurnErrorCode =
  | "game_over"
  | "node_missing"
  | "bad_action"
  | "action_refused"
  | "bad_price"
  | "writer_failed"
  | "limit_exceeded";

/** A rejected turn. The state that it started from is as it was. */
export class TurnError extends ProblemError {
  declare readonly code: TurnErrorCode;

  constructor(code: TurnErrorCode, message: string, place?: Omit<Problem, "code" | "message">) {
    super({ ...place, code, message });
  }
}

export function limitError({ game }: Scope, message: string, at?: Path): TurnError {
  const code = "limit_exceeded";
  return new TurnError(code, message, at && game.locate({ code, message, path: at }));
}

/** Sets one entry of a table of the state, which is copied once a turn and not on each write. */
export function put<Field extends "flags" | "characters" | "locations" | "arcs">(
  turn: Turn,
  field: Field,
  id: string,
  value: State[Field][string],
): void {
  const { state, before } = turn;
  if (state[field] === before[field]) state[field] = { ...before[field] };
  (state[field] as Record<string, unknown>)[id] = value;
}

export function updateCharacter(turn: Turn, id: string, change: Partial<CharacterState>): void {
  put(turn, "characters", id, { ...turn.state.characters[id], ...change });
}
