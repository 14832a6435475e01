import type { Winner } from "@tickwork/combat-engines";
import { NEWCOMER, type Standing } from "../elo.ts";
import type { Catalogs } from "./catalogs.ts";
import type { Database, Query } from "./database.ts";
import { type RatingChange, rateOn, type Terms } from "./settle.ts";

export interface RatingDifference {
  readonly engine: string;
  readonly fid: string;
  /** Null where that side has no such player. */
  readonly stored: Standing | null;
  readonly rebuilt: Standing | null;
  /** The player's first match that was rated otherwise. Null if the change came after their last. */
  readonly since_match_id: string | null;
}

export interface PayoutDifference {
  readonly match_id: string;
  readonly fid: string;
  readonly stored: number;
  readonly rebuilt: number;
}

export interface Rebuild {
  readonly records: number;
  readonly ratings: readonly RatingDifference[];
  readonly payouts: readonly PayoutDifference[];
}

interface Entry extends Terms {
  readonly seq: number;
  readonly match_id: string;
  readonly catalog_hash: string;
  readonly winner: "0" | "1" | "draw";
  readonly attacker_change: RatingChange;
  readonly defender_change: RatingChange | null;
  readonly paid: number;
}

type Row = Standing & { readonly engine: string; readonly fid: string };

const PAGE = 2000;
const ENTRIES = `
  SELECT to_json(entry) FROM (
    SELECT r.*, t.catalog_hash, t.players, t.base_payout, coalesce(p.amount, 0) AS paid
    FROM (
      SELECT seq, match_id, engine, attacker_fid, defender_fid, winner, attacker_change, defender_change
      FROM match_records WHERE seq > $1 ORDER BY seq LIMIT ${PAGE}
    ) r JOIN combat_tickets t USING (match_id) LEFT JOIN combat_payouts p USING (match_id)
  ) entry ORDER BY seq`;

async function* entries(query: Query): AsyncIterable<Entry> {
  for (let seq = 0; ; ) {
    const page = await query<Entry>(ENTRIES, [seq]);
    if (page.length === 0) return;
    yield* page;
    seq = page[page.length - 1].seq;
  }
}

const keyOf = (engine: string, fid: string): string => `${engine}:${fid}`;
const standing = (row: Row | undefined): Standing | null =>
  row ? { rating: row.rating, games: row.games } : null;

async function compare(query: Query, catalogs: Catalogs): Promise<Rebuild> {
  const rebuilt = new Map<string, Row>();
  const departures = new Map<string, string>();
  const payouts: PayoutDifference[] = [];
  let records = 0;
  for await (const entry of entries(query)) {
    const { match_id, engine, attacker_fid, defender_fid, paid } = entry;
    const apply = (fid: string | null, now: Standing | null, noted: RatingChange | null): void => {
      if (fid === null || now === null) return;
      const key = keyOf(engine, fid);
      rebuilt.set(key, { engine, fid, ...now });
      const isAsNoted = noted?.after === now.rating && noted.games === now.games;
      if (!isAsNoted && !departures.has(key)) departures.set(key, match_id);
    };
    const terms = await catalogs.termsOf(query, entry);
    const winner = entry.winner === "draw" ? "draw" : (Number(entry.winner) as Winner);
    const rated = rateOn(
      terms,
      entry,
      winner,
      (fid) => rebuilt.get(keyOf(engine, fid)) ?? NEWCOMER,
    );
    apply(attacker_fid, rated.attacker, entry.attacker_change);
    apply(defender_fid, rated.defender, entry.defender_change);
    if (paid !== rated.payout) {
      payouts.push({ match_id, fid: attacker_fid, stored: paid, rebuilt: rated.payout });
    }
    records++;
  }

  const rows = await query<Row>("SELECT to_json(s) FROM combat_ratings s ORDER BY engine, fid");
  const stored = new Map(rows.map((row) => [keyOf(row.engine, row.fid), row]));
  const ratings = [...new Map([...stored, ...rebuilt])].flatMap(([key, { engine, fid }]) => {
    const [was, now] = [standing(stored.get(key)), standing(rebuilt.get(key))];
    if (was?.rating === now?.rating && was?.games === now?.games) return [];
    return { engine, fid, stored: was, rebuilt: now, since_match_id: departures.get(key) ?? null };
  });
  return { records, ratings, payouts };
}

async function restore(query: Query, { engine, fid, rebuilt }: RatingDifference): Promise<void> {
  await query("DELETE FROM combat_ratings WHERE engine = $1 AND fid = $2", [engine, fid]);
  if (rebuilt === null) return;
  const { rating, games } = rebuilt;
  await query("INSERT INTO combat_ratings VALUES ($1, $2, $3, $4)", [engine, fid, rating, games]);
}

/** Rates every record again, on one snapshot of the store, so matches may settle meanwhile. */
export function rebuild(database: Database, catalogs: Catalogs, repair: boolean): Promise<Rebuild> {
  return database.transaction("REPEATABLE READ", async (query) => {
    // The snapshot is taken at the first read, and so after any settling that this waits for.
    if (repair) await query("LOCK TABLE combat_ratings IN EXCLUSIVE MODE");
    const result = await compare(query, catalogs);
    for (const difference of repair ? result.ratings : []) await restore(query, difference);
    return result;
  });
}
