import type { BattleEngine, Game } from "@tickwork/combat-bots";
import type { Catalog } from "@tickwork/combat-engines";
import { sha256 } from "@tickwork/determinism";
import { formatProblem, type Problem } from "@tickwork/documents";
import {
  type AnyTicket,
  drawTicket,
  type Host,
  type MatchRequest,
  type Ticket,
} from "../ticket.ts";
import {
  type AnySubmission,
  checkEnvelope,
  checkSubmission,
  expiry,
  verifyMatch,
} from "../verify.ts";
import { Catalogs } from "./catalogs.ts";
import type { Database } from "./database.ts";
import { type HistoryOptions, history, type LadderOptions, ladder, type Rung } from "./ladder.ts";
import { type Rebuild, rebuild } from "./rebuild.ts";
import { SETTLEMENT, type Settlement, settle } from "./settle.ts";
import { insertTicket, openTickets, overdueTickets, TICKET } from "./tickets.ts";

export type IssueAnswer<Issued = Ticket> =
  | {
      ok: { ticket: Issued /** The attacker's tickets that had run out. */; expired: Settlement[] };
    }
  | { error: { code: "ticket_open"; message: string; ticket: Issued } };

export type SubmitError = { message: string } & (
  | { code: "invalid_request"; problems: Problem[] }
  | { code: "unknown_match" | "already_settled" }
  | { code: "ticket_expired" | "verification_failed"; settlement: Settlement }
);

export type SubmitAnswer = { ok: Settlement } | { error: SubmitError };

/** A method that rejects has settled a match wholly or not at all, and is safe to call again. */
export interface MatchStore {
  /** Throws a ProblemError for a bad request. */
  issue(catalog: Catalog, request: MatchRequest): Promise<IssueAnswer>;
  /** An engine of your own must be among those that the store was opened with. */
  issue(game: Game, request: MatchRequest<string, unknown>): Promise<IssueAnswer<AnyTicket>>;
  /** `caller` is who the host knows the sender to be. `submission` is whatever they sent. */
  submit(caller: string, submission: unknown): Promise<SubmitAnswer>;
  /** Settles every ticket whose time is up as a loss, and gives their number. */
  expire(): Promise<number>;
  /** The catalog that a ticket names. */
  catalog(hash: string): Promise<Catalog>;
  /** Strongest first. */
  ladder(options: LadderOptions): Promise<Rung[]>;
  /** A player's attacks and defences, latest first. */
  history(options: HistoryOptions): Promise<Settlement[]>;
  /** Where the stored ratings and payouts differ from the records. `repair` replaces the ratings. */
  rebuild(options?: { readonly repair?: boolean }): Promise<Rebuild>;
  close(): Promise<void>;
}

interface Found {
  readonly ticket: AnyTicket;
  readonly settled: { readonly by: string | null; readonly settlement: Settlement } | null;
}

const FIND = `
  SELECT json_build_object('ticket', ${TICKET}, 'settled', CASE WHEN NOT t.is_open THEN (
    SELECT json_build_object('by', r.submission_hash, 'settlement', ${SETTLEMENT})
    FROM match_records r WHERE r.match_id = t.match_id) END)
  FROM combat_tickets t WHERE t.match_id = $1`;

function invalid(problems: Problem[]): SubmitAnswer {
  return { error: { code: "invalid_request", message: formatProblem(problems[0]), problems } };
}

function answerOf(settlement: Settlement): SubmitAnswer {
  const { record, reason } = settlement;
  if (record.status === "verified") return { ok: settlement };
  const effect = record.inputs
    ? "The result of the server's replay stands."
    : "The attacker loses.";
  return { error: { code: record.status, message: `${reason} ${effect}`, settlement } };
}

/** Checking put the keys in one order, so equal submissions have equal text. */
const hashOf = ({ list, log_hash }: AnySubmission): string =>
  sha256(JSON.stringify([list, log_hash]));

function answerAgain({ settled, ticket }: Found, submission: AnySubmission): SubmitAnswer {
  if (settled === null) throw new Error(`Match ${ticket.match_id} is closed, but has no record.`);
  if (settled.by === hashOf(submission)) return answerOf(settled.settlement);
  return { error: { code: "already_settled", message: "This match was settled in another way." } };
}

export function storeOn(
  database: Database,
  host: Host,
  engines: readonly BattleEngine[] = [],
): MatchStore {
  const { query } = database;
  const catalogs = new Catalogs(engines);
  const find = async (matchId: string): Promise<Found | undefined> =>
    (await query<Found>(FIND, [matchId]))[0];

  async function expireAll(tickets: readonly AnyTicket[], now: number): Promise<Settlement[]> {
    const settlements: Settlement[] = [];
    for (const ticket of tickets.filter(({ expires_at }) => expires_at <= now)) {
      const terms = await catalogs.termsOf(query, ticket);
      const settlement = await settle(database, terms, ticket, expiry(ticket, now), null);
      if (settlement) settlements.push(settlement);
    }
    return settlements;
  }

  async function issue(
    game: Game,
    request: MatchRequest<string, unknown>,
  ): Promise<IssueAnswer<AnyTicket>> {
    const ticket = drawTicket(game, request, host);
    const expired: Settlement[] = [];
    await catalogs.put(query, game);
    // A turn is repeated only when another call has just issued this attacker a ticket.
    for (;;) {
      const [held, now] = [await openTickets(query, ticket.attacker_fid), host.now()];
      const open = held.find(
        ({ engine, expires_at }) => engine === ticket.engine && expires_at > now,
      );
      expired.push(...(await expireAll(held, now)));
      if (open) {
        const message = `This player already holds an open ${open.engine} ticket, ${open.match_id}.`;
        return { error: { code: "ticket_open", message, ticket: open } };
      }
      if (await insertTicket(query, ticket)) return { ok: { ticket, expired } };
    }
  }

  /** A list that fits none of the store's engines is an invalid request, even if the match is unknown. */
  function unknownMatch(value: unknown): SubmitAnswer {
    const checked = checkSubmission(value);
    if (!checked.ok && !engines.some((engine) => checkSubmission(value, engine).ok))
      return invalid(checked.problems);
    return { error: { code: "unknown_match", message: "This player has no such ticket." } };
  }

  async function submit(caller: string, value: unknown): Promise<SubmitAnswer> {
    const now = host.now();
    const sent = checkEnvelope(value);
    if (!sent.ok) return invalid(sent.problems);
    const found = await find(sent.data.match_id);
    if (!found || found.ticket.attacker_fid !== caller) return unknownMatch(value);
    const { ticket } = found;
    const engine = await catalogs.engineOf(query, ticket);
    const checked = checkSubmission(value, engine);
    if (!checked.ok) return invalid(checked.problems);
    const submission = checked.data;
    if (found.settled) return answerAgain(found, submission);

    // The replay needs no lock: a ticket never changes, and only one call can close it.
    const verdict = verifyMatch(engine, ticket, submission, now);
    const settlement = await settle(database, engine, ticket, verdict, hashOf(submission));
    if (settlement) return answerOf(settlement);
    return answerAgain((await find(ticket.match_id)) as Found, submission);
  }

  async function expire(): Promise<number> {
    const now = host.now();
    for (let count = 0; ; ) {
      const tickets = await overdueTickets(query, now);
      if (tickets.length === 0) return count;
      count += (await expireAll(tickets, now)).length;
    }
  }

  return {
    issue: issue as MatchStore["issue"],
    submit,
    expire,
    catalog: (hash) => catalogs.get(query, hash),
    ladder: (options) => ladder(query, options),
    history: (options) => history(query, options),
    rebuild: ({ repair = false } = {}) => rebuild(database, catalogs, repair),
    close: () => database.close(),
  };
}
