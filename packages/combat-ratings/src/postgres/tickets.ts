import type { AnyTicket } from "../ticket.ts";
import type { Query } from "./database.ts";

const COLUMNS = `
  'seed', t.seed::text, 'catalog_hash', t.catalog_hash,
  'attacker_fid', t.attacker_fid, 'defender_fid', t.defender_fid, 'players', t.players,
  'snapshots', t.snapshots, 'base_payout', t.base_payout, 'expires_at', t.expires_at`;
const HEAD = "'match_id', t.match_id, 'engine', t.engine";

/** Row `t` of combat_tickets, as a Ticket. */
export const TICKET = `CASE WHEN t.engine_version IS NULL THEN json_build_object(${HEAD}, ${COLUMNS})
  ELSE json_build_object(${HEAD}, 'engine_version', t.engine_version, ${COLUMNS}) END`;

export function openTickets(query: Query, fid: string): Promise<AnyTicket[]> {
  const sql = `SELECT ${TICKET} FROM combat_tickets t WHERE is_open AND attacker_fid = $1 ORDER BY engine`;
  return query<AnyTicket>(sql, [fid]);
}

/** Some of the open tickets whose time is up, oldest first. */
export function overdueTickets(query: Query, now: number): Promise<AnyTicket[]> {
  const sql = `SELECT ${TICKET} FROM combat_tickets t WHERE is_open AND expires_at <= $1
    ORDER BY expires_at, match_id LIMIT 1000`;
  return query<AnyTicket>(sql, [now]);
}

/** False if the attacker already has an open ticket for the engine. */
export async function insertTicket(query: Query, ticket: AnyTicket): Promise<boolean> {
  const sql = `
    INSERT INTO combat_tickets
    SELECT * FROM json_populate_record(NULL::combat_tickets, $1::text::json)
    ON CONFLICT (attacker_fid, engine) WHERE is_open DO NOTHING RETURNING 'true'::json`;
  return (await query(sql, [JSON.stringify({ ...ticket, is_open: true })])).length > 0;
}
