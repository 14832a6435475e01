// A player's side of a rated match. It moves the ticket's bot itself, so its log is the server's.
import type { BattleEngine, Game, Step } from "@tickwork/combat-bots";
import { STEPS_MAX } from "@tickwork/combat-bots/internal";
import type {
  Catalog,
  DuelAction,
  DuelEvent,
  DuelLog,
  DuelView,
  LaneEvent,
  LaneLog,
  LaneView,
  Outcome,
  Play,
} from "@tickwork/combat-engines";
import { ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import { type AnyTicket, loadTicket, matchOf } from "./ticket.ts";
import type { AnySubmission } from "./verify.ts";

/** A match at any point, as plain JSON. */
export interface SavedClient {
  readonly v: 1;
  readonly ticket: AnyTicket;
  /** The player's move in each step so far. The bot's are worked out again. */
  readonly moves: readonly unknown[];
}

export interface Client<Move = unknown, View = unknown, Event = unknown, Log = unknown> {
  readonly engine: string;
  readonly ticket: AnyTicket;
  /** How many rounds, ticks or turns have been played. */
  steps(): number;
  /** Null until the match ends. */
  outcome(): Outcome | null;
  /** What the player may know. */
  view(): View;
  /** Null where there are too many to list, as in a lane. */
  legalMoves(): readonly Move[] | null;
  /** What the strongest bot would play. Asking changes nothing in the match. */
  suggest(): Move;
  /** Plays one step against the bot. A refusal changes nothing. Throws once the match has ended. */
  play(move: Move): Step<Event>;
  /** All so far, those from before a save included. */
  events(): readonly Event[];
  save(): SavedClient;
  /** Null until the match ends. */
  log(): Log | null;
  /** What to send to the server. Throws a ProblemError until the match ends. */
  submission(): AnySubmission;
}

export interface DuelClient extends Client<DuelAction, DuelView, DuelEvent, DuelLog> {
  readonly engine: "duel";
  legalMoves(): readonly DuelAction[];
}

/** A move is the cards to play in this tick, which is usually none. */
export interface LaneClient extends Client<readonly Play[], LaneView, LaneEvent, LaneLog> {
  readonly engine: "lane";
}

/** Starts the ticket that a server sent. Throws a ProblemError if it is damaged, or is for another game. */
export function startClient(catalog: Catalog, ticket: unknown): DuelClient | LaneClient;
export function startClient<Snapshot, Move, View>(
  engine: BattleEngine<Snapshot, Move, View>,
  ticket: unknown,
): Client<Move, View>;
export function startClient(game: Game, ticket: unknown): Client;
export function startClient(game: Game, json: unknown): Client {
  const ticket = structuredClone(loadTicket<AnyTicket>(json));
  const { engine, setup, level } = matchOf(game, ticket);
  const match = engine.start(setup);
  const moves: unknown[] = [];
  const events: unknown[] = [];
  // Asking a bot uses up its random draws, so its move is kept while the player tries again.
  let planned: { move: unknown }[] = [];
  const botMove = (slot: 0 | 1): unknown => {
    if (match.outcome()) throw new ProblemError({ code: "ended", message: "The match is over." });
    planned[slot] ??= { move: match.botMove(slot, slot === 0 ? engine.bots.length : level) };
    return planned[slot].move;
  };

  return {
    engine: engine.name,
    ticket,
    steps: () => moves.length,
    outcome: () => match.outcome() ?? null,
    view: () => match.view(0),
    legalMoves: () => match.legalMoves?.(0) ?? null,
    suggest: () => botMove(0),
    play(given) {
      // The move as the server will get it, and safe from whatever the caller does to it later.
      const move = JSON.parse(JSON.stringify(given ?? null));
      const step = match.play([move, botMove(1)]);
      if (!step.ok) return step;
      planned = [];
      moves.push(move);
      events.push(...step.value.events);
      return step;
    },
    events: () => events,
    save: () => structuredClone({ v: 1, ticket, moves }),
    log: () => (match.outcome() ? match.log() : null),
    submission() {
      if (!match.outcome())
        throw new ProblemError({ code: "unfinished", message: "The match has not ended." });
      const list = structuredClone(match.list?.() ?? moves);
      return { match_id: ticket.match_id, list, log_hash: engine.logHash(match.log()) };
    },
  };
}

const savedSchema = z.strictObject({
  v: z.literal(1),
  ticket: z.unknown(),
  moves: z.array(z.unknown()).max(STEPS_MAX),
});

/** Checks what `save` gave, short of playing it. Throws a ProblemError. */
export function loadSavedClient(json: unknown): SavedClient {
  const saved = validate(savedSchema, json, { code: "bad-save" });
  return { ...saved, ticket: loadTicket<AnyTicket>(saved.ticket) };
}

/** Carries on from what `save` gave, by playing it again. Throws a ProblemError if it is damaged. */
export function resumeClient(catalog: Catalog, saved: unknown): DuelClient | LaneClient;
export function resumeClient<Snapshot, Move, View>(
  engine: BattleEngine<Snapshot, Move, View>,
  saved: unknown,
): Client<Move, View>;
export function resumeClient(game: Game, saved: unknown): Client;
export function resumeClient(game: Game, saved: unknown): Client {
  const { ticket, moves } = loadSavedClient(saved);
  const client = startClient(game, ticket);
  for (const [i, move] of moves.entries()) {
    if (!client.outcome() && client.play(move).ok) continue;
    throw new ProblemError({
      code: "bad-save",
      message: "The saved moves do not play out.",
      path: ["moves", i],
    });
  }
  return client;
}
