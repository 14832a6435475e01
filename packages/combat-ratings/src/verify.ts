import { type BattleEngine, type Game, replayWithBots } from "@tickwork/combat-bots";
import { STEPS_MAX, textOf } from "@tickwork/combat-bots/internal";
import {
  type Catalog,
  type DuelAction,
  type Engine,
  type Input,
  type Log,
  logHash,
  type Placement,
  type Player,
  type Result,
  type Winner,
} from "@tickwork/combat-engines";
import { LIST_SCHEMAS } from "@tickwork/combat-engines/internal";
import { type Checked, check, ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import { type AnyTicket, hexSchema, matchOf, type Ticket } from "./ticket.ts";

/** All that a client sends: its own moves, and the hash of the log that it saw. */
export interface Submission<List = readonly DuelAction[] | readonly Placement[]> {
  readonly match_id: string;
  readonly list: List;
  readonly log_hash: string;
}

export type AnySubmission = Submission<readonly unknown[]>;

const envelope = z.strictObject({
  match_id: hexSchema(32),
  // Counted before any entry is read, so that a huge list costs nothing to refuse.
  list: z.custom<unknown[]>(
    (list) => Array.isArray(list) && list.length <= STEPS_MAX,
    `Expected a list of at most ${STEPS_MAX} entries.`,
  ),
  log_hash: hexSchema(64),
});

/** Checks all but the entries of the list, whose shape depends on the ticket's engine. */
export function checkEnvelope(value: unknown): Checked<AnySubmission> {
  return check(envelope, value, { code: "invalid_request" });
}

/** Checks what a client sent. Without `engine`, the list's first entry says if it is a duel's or a lane's. */
export function checkSubmission(value: unknown, engine?: Engine): Checked<Submission>;
export function checkSubmission(value: unknown, engine: BattleEngine): Checked<AnySubmission>;
export function checkSubmission(
  value: unknown,
  engine?: Engine | BattleEngine,
): Checked<AnySubmission> {
  const outer = checkEnvelope(value);
  if (!outer.ok) return outer;
  const sent = outer.data.list;
  try {
    const list =
      typeof engine === "object"
        ? engine.loadList(sent)
        : validate(LIST_SCHEMAS[engine ?? engineOfList(sent)], sent, {
            code: "invalid_request",
            path: ["list"],
          });
    return { ok: true, data: { ...outer.data, list } };
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    return { ok: false, problems: [...error.problems] };
  }
}

function engineOfList([first]: readonly unknown[]): Engine {
  return "tick" in Object(first) || "card_id" in Object(first) ? "lane" : "duel";
}

/** The match that an attacker's list leads to, with slot 1's moves worked out by its bot. */
export function replayTicket(catalog: Catalog, ticket: Ticket, list: Submission["list"]): Result {
  const { engine, seed, catalog_hash, players, snapshots } = ticket;
  const inputs = { snapshots, lists: [list, []] };
  return replayWithBots(catalog, { v: 1, engine, seed, catalog_hash, players, inputs });
}

/**
 * What a client sends for a duel or lane that it played without `startClient`. Throws a ProblemError
 * for a log that is not the ticket's. With `catalog`, that includes one in which the bot moved otherwise.
 */
export function submissionOf(ticket: Ticket, log: Log, catalog?: Catalog): Submission {
  const refuse = (what: string): never => {
    const message = `This log is not the ticket's: ${what}. Play a ticket with startClient.`;
    throw new ProblemError({ code: "wrong-log", message });
  };
  const played = { ...log, snapshots: log.inputs.snapshots };
  const keys = ["engine", "seed", "catalog_hash", "players", "snapshots"] as const;
  const different = keys.filter((key) => textOf(played[key]) !== textOf(ticket[key]));
  if (different.length > 0) refuse(`it differs in ${different.join(" and ")}`);
  const submission = {
    match_id: ticket.match_id,
    list: log.inputs.lists[0],
    log_hash: logHash(log),
  };
  const again = catalog && replayTicket(catalog, ticket, submission.list);
  if (again && !("ok" in again && logHash(again.ok.log) === submission.log_hash)) {
    refuse("the ticket's bot would have moved otherwise");
  }
  return submission;
}

export interface MatchRecord {
  readonly match_id: string;
  readonly engine: string;
  readonly attacker_fid: string;
  readonly defender_fid: string | null;
  /** Slot 1's player in a bot match. */
  readonly bot_ref: Player | null;
  readonly seed: string;
  /** Null, like `log_hash`, unless the list replayed to its end. Both are the server's own. */
  readonly inputs: Input["inputs"] | null;
  readonly log_hash: string | null;
  readonly winner: Winner;
  readonly status: "verified" | "verification_failed" | "ticket_expired";
  readonly verified_at: number;
}

export interface Verdict {
  readonly record: MatchRecord;
  /** Why the match is not verified, as a sentence. */
  readonly reason: string | null;
}

function lost(ticket: AnyTicket, status: MatchRecord["status"], now: number): MatchRecord {
  const { match_id, engine, attacker_fid, defender_fid, seed, players } = ticket;
  const bot_ref = defender_fid === null ? players[1] : null;
  const sides = { match_id, engine, attacker_fid, defender_fid, bot_ref, seed };
  return { ...sides, inputs: null, log_hash: null, winner: 1, status, verified_at: now };
}

export function expiry(ticket: AnyTicket, now: number): Verdict {
  return { record: lost(ticket, "ticket_expired", now), reason: "The ticket had expired." };
}

/**
 * Judges a checked submission to an open ticket, by playing the match again. Throws if the fault is
 * the server's, such as the wrong catalog: that must not cost the attacker the match.
 */
export function verifyMatch(
  game: Game,
  ticket: AnyTicket,
  submission: AnySubmission,
  now: number,
): Verdict {
  if (now >= ticket.expires_at) return expiry(ticket, now);
  const { engine, setup, level } = matchOf(game, ticket);
  const record = lost(ticket, "verification_failed", now);
  const result = engine.replay(setup, level, submission.list);
  if (!result.ok) {
    const { at, slot } = result;
    // An engine's code may repeat what the client sent, and a database cannot hold all text.
    const detail = String(result.code)
      .slice(0, 200)
      .replace(/[\p{Cc}\p{Cs}]/gu, " ");
    if (slot !== 0) throw new Error(`Match ${ticket.match_id} cannot be replayed: ${detail}.`);
    return {
      record,
      reason: `The list has an illegal action in ${engine.nouns.step} ${at}: ${detail}.`,
    };
  }
  const { winner, lists, log } = result.value;
  if (lists[0].length < submission.list.length) {
    return { record, reason: "The list goes on after the match has ended." };
  }
  const inputs = { lists, snapshots: ticket.snapshots } as Input["inputs"];
  const replayed = { ...record, inputs, log_hash: engine.logHash(log), winner };
  // A legal, complete list has one result. Whatever the client saw, that result stands.
  if (replayed.log_hash !== submission.log_hash) {
    return { record: replayed, reason: "The list replays to another log than log_hash names." };
  }
  return { record: { ...replayed, status: "verified" }, reason: null };
}
