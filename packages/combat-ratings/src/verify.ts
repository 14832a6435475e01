import { replayWithBots } from "@tickwork/combat-bots";
import {
  type Catalog,
  type DuelAction,
  type Engine,
  type Input,
  type Log,
  logHash,
  outcomeOf,
  type Placement,
  type Player,
  type Result,
  type Winner,
} from "@tickwork/combat-engines";
import { LIST_SCHEMAS } from "@tickwork/combat-engines/internal";
import { type Checked, check } from "@tickwork/documents";
import * as z from "zod";
import { hexSchema, type Ticket } from "./ticket.ts";

const LIST_MAX = 2400;

/** All that a client sends: its own moves, and the hash of the log that it saw. */
export interface Submission {
  readonly match_id: string;
  readonly list: readonly DuelAction[] | readonly Placement[];
  readonly log_hash: string;
}

const envelope = z.strictObject({
  match_id: hexSchema(32),
  // Counted before any entry is read, so that a huge list costs nothing to refuse.
  list: z.custom<unknown[]>(
    (list) => Array.isArray(list) && list.length <= LIST_MAX,
    `Expected a list of at most ${LIST_MAX} entries.`,
  ),
  log_hash: hexSchema(64),
});

/** Checks what a client sent. Without `engine`, the list's first entry says which it is for. */
export function checkSubmission(value: unknown, engine?: Engine): Checked<Submission> {
  const outer = check(envelope, value, { code: "invalid_request" });
  if (!outer.ok) return outer;
  const schema = LIST_SCHEMAS[engine ?? engineOfList(outer.data.list)];
  const list = check(schema, outer.data.list, { code: "invalid_request", path: ["list"] });
  return list.ok ? { ok: true, data: { ...outer.data, list: list.data } } : list;
}

export function engineOfList([first]: readonly unknown[]): Engine {
  return "tick" in Object(first) || "card_id" in Object(first) ? "lane" : "duel";
}

/** The match that an attacker's list leads to, with slot 1's moves worked out by its bot. */
export function replayTicket(catalog: Catalog, ticket: Ticket, list: Submission["list"]): Result {
  const { engine, seed, catalog_hash, players, snapshots } = ticket;
  const inputs = { snapshots, lists: [list, []] };
  return replayWithBots(catalog, { v: 1, engine, seed, catalog_hash, players, inputs });
}

/** What a client sends once it has played a ticket to its end. */
export function submissionOf({ match_id }: Ticket, log: Log): Submission {
  return { match_id, list: log.inputs.lists[0], log_hash: logHash(log) };
}

export interface MatchRecord {
  readonly match_id: string;
  readonly engine: Engine;
  readonly attacker_fid: string;
  readonly defender_fid: string | null;
  /** Slot 1's player in a bot match. */
  readonly bot_ref: Player | null;
  readonly seed: string;
  /** Null, like `log_hash`, unless the match is verified. */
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

function lost(ticket: Ticket, status: MatchRecord["status"], now: number): MatchRecord {
  const { match_id, engine, attacker_fid, defender_fid, seed, players } = ticket;
  const bot_ref = defender_fid === null ? players[1] : null;
  const sides = { match_id, engine, attacker_fid, defender_fid, bot_ref, seed };
  return { ...sides, inputs: null, log_hash: null, winner: 1, status, verified_at: now };
}

export function expiry(ticket: Ticket, now: number): Verdict {
  return { record: lost(ticket, "ticket_expired", now), reason: "The ticket had expired." };
}

/**
 * Judges a checked submission to an open ticket, by playing the match again. Throws if the fault is
 * the server's, such as the wrong catalog: that must not cost the attacker the match.
 */
export function verifyMatch(
  catalog: Catalog,
  ticket: Ticket,
  submission: Submission,
  now: number,
): Verdict {
  if (now >= ticket.expires_at) return expiry(ticket, now);
  const record = lost(ticket, "verification_failed", now);
  const result = replayTicket(catalog, ticket, submission.list);
  if ("error" in result) {
    const { detail, at, slot } = result.error;
    if (slot !== 0) throw new Error(`Match ${ticket.match_id} cannot be replayed: ${detail}.`);
    const when = `${ticket.engine === "duel" ? "round" : "tick"} ${at}`;
    return { record, reason: `The list has an illegal action in ${when}: ${detail}.` };
  }
  const { log } = result.ok;
  if (log.inputs.lists[0].length < submission.list.length) {
    return { record, reason: "The list goes on after the match has ended." };
  }
  if (logHash(log) !== submission.log_hash) {
    return { record, reason: "The list replays to another log than log_hash names." };
  }
  const proof = {
    inputs: log.inputs,
    log_hash: submission.log_hash,
    winner: outcomeOf(log).winner,
  };
  return { record: { ...record, ...proof, status: "verified" }, reason: null };
}
