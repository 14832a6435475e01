import type { RatingTerms } from "@tickwork/combat-bots/internal";
import { NEWCOMER, type Rated, rateMatch, type Standing } from "../elo.ts";
import { type AnyTicket, defendingLevel } from "../ticket.ts";
import type { MatchRecord, Verdict } from "../verify.ts";
import type { Database, Query } from "./database.ts";

export interface RatingChange {
  readonly before: number;
  readonly after: number;
  /** With this one. */
  readonly games: number;
}

/** A match's record, and all that followed from it. */
export interface Settlement extends Verdict {
  readonly attacker: RatingChange;
  /** Null in a bot match. */
  readonly defender: RatingChange | null;
  readonly payout: number;
}

/** Row `r` of match_records, as a Settlement. */
export const SETTLEMENT = `json_build_object(
  'record', json_build_object(
    'match_id', r.match_id, 'engine', r.engine, 'attacker_fid', r.attacker_fid,
    'defender_fid', r.defender_fid, 'bot_ref', r.bot_ref, 'seed', r.seed::text, 'inputs', r.inputs,
    'log_hash', r.log_hash, 'winner', replace(r.winner, 'draw', '"draw"')::json, 'status', r.status,
    'verified_at', r.verified_at),
  'reason', r.reason, 'attacker', r.attacker_change, 'defender', r.defender_change,
  'payout', coalesce((SELECT amount FROM combat_payouts p WHERE p.match_id = r.match_id), 0))`;

/** What rating a match needs of its ticket. */
export type Terms = Pick<
  AnyTicket,
  "engine" | "attacker_fid" | "defender_fid" | "players" | "base_payout"
>;

export function rateOn(
  { bots, payout }: RatingTerms,
  terms: Terms,
  winner: MatchRecord["winner"],
  standingOf: (fid: string) => Standing,
): Rated {
  return rateMatch({
    attacker: standingOf(terms.attacker_fid),
    defender:
      terms.defender_fid === null
        ? bots[defendingLevel(terms) - 1].rating
        : standingOf(terms.defender_fid),
    winner,
    basePayout: terms.base_payout,
    payoutTable: payout,
  });
}

const CLOSE = `
  UPDATE combat_tickets SET is_open = false WHERE match_id = $1 AND is_open RETURNING 'true'::json`;

// Rows are made or locked in the order of their ids, so players who attack each other take turns.
const LOCK = `
  INSERT INTO combat_ratings AS s
  SELECT $1::text, fid, ${NEWCOMER.rating}, ${NEWCOMER.games}
  FROM (VALUES ($2::text), ($3::text)) AS players (fid) WHERE fid IS NOT NULL ORDER BY fid COLLATE "C"
  ON CONFLICT (engine, fid) DO UPDATE SET games = s.games RETURNING to_json(s)`;

// The record takes its seq under those locks, so seq is the order in which ratings were applied.
const WRITE = `
  WITH r AS (
    INSERT INTO match_records (
      match_id, engine, attacker_fid, defender_fid, bot_ref, seed, inputs, log_hash, winner, status,
      verified_at, reason, submission_hash, attacker_change, defender_change)
    VALUES ($1, $2, $3, $4, $5::text::json, $6::text::numeric, $7::text::json, $8, $9, $10,
      $11, $12, $13, $14::text::json, $15::text::json)
  ), rated AS (
    UPDATE combat_ratings SET games = games + 1,
      rating = CASE fid WHEN $3 THEN $16::integer ELSE $17::integer END
    WHERE engine = $2 AND fid IN ($3, $4)
  )
  INSERT INTO combat_payouts SELECT $1, $3, $18::bigint WHERE $18::bigint > 0`;

const jsonOrNull = (value: object | null): string | null => value && JSON.stringify(value);

async function write(
  query: Query,
  settlement: Settlement,
  submissionHash: string | null,
): Promise<void> {
  const { record: r, reason, attacker, defender, payout } = settlement;
  await query(WRITE, [
    ...[r.match_id, r.engine, r.attacker_fid, r.defender_fid, jsonOrNull(r.bot_ref), r.seed],
    ...[jsonOrNull(r.inputs), r.log_hash, String(r.winner), r.status, r.verified_at, reason],
    ...[submissionHash, jsonOrNull(attacker), jsonOrNull(defender)],
    ...[attacker.after, defender?.after ?? null, payout],
  ]);
}

/** Closes the ticket, stores the record, rates and pays, as one step. Null if another got there first. */
export function settle(
  database: Database,
  terms: RatingTerms,
  ticket: AnyTicket,
  verdict: Verdict,
  submissionHash: string | null,
): Promise<Settlement | null> {
  const { match_id, engine, attacker_fid, defender_fid } = ticket;
  return database.transaction("READ COMMITTED", async (query) => {
    if ((await query(CLOSE, [match_id])).length === 0) return null;
    const rows = await query<Standing & { fid: string }>(LOCK, [
      engine,
      attacker_fid,
      defender_fid,
    ]);
    const standingOf = (fid: string | null): Standing =>
      rows.find((row) => row.fid === fid) as Standing;
    const change = (fid: string | null, { rating, games }: Standing): RatingChange => ({
      before: standingOf(fid).rating,
      after: rating,
      games,
    });
    const { attacker, defender, payout } = rateOn(terms, ticket, verdict.record.winner, standingOf);
    const settlement = {
      ...verdict,
      attacker: change(attacker_fid, attacker),
      defender: defender && change(defender_fid, defender),
      payout,
    };
    await write(query, settlement, submissionHash);
    return settlement;
  });
}
