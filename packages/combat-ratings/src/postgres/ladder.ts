// Both reads walk an index, so neither slows down as the store grows.
import { engineNameSchema } from "@tickwork/combat-bots/internal";
import { validate } from "@tickwork/documents";
import * as z from "zod";
import { type Standing, tierOf } from "../elo.ts";
import { fidSchema } from "../ticket.ts";
import type { Query } from "./database.ts";
import { SETTLEMENT, type Settlement } from "./settle.ts";

export interface LadderOptions {
  /** Its name. Ratings carry over from one version to the next. */
  readonly engine: string;
  /** Default 20, and at most 10,000. */
  readonly limit?: number;
  /** How many to pass over. */
  readonly offset?: number;
}

export interface HistoryOptions extends LadderOptions {
  readonly fid: string;
}

export interface Rung extends Standing {
  /** From 1. Equal ratings are in the order of their ids. */
  readonly rank: number;
  readonly fid: string;
  readonly tier: number;
}

const ladderSchema = z.strictObject({
  engine: engineNameSchema,
  limit: z.int().min(1).max(10_000).default(20),
  offset: z.int().min(0).max(1e9).default(0),
});
const historySchema = ladderSchema.extend({ fid: fidSchema });

export async function ladder(query: Query, options: LadderOptions): Promise<Rung[]> {
  const { engine, limit, offset } = validate(ladderSchema, options);
  const rows = await query<Standing & { fid: string }>(
    `SELECT json_build_object('fid', fid, 'rating', rating, 'games', games) FROM combat_ratings
    WHERE engine = $1 ORDER BY rating DESC, fid LIMIT $2 OFFSET $3`,
    [engine, limit, offset],
  );
  return rows.map((row, i) => ({ rank: offset + i + 1, ...row, tier: tierOf(row.rating) }));
}

export async function history(query: Query, options: HistoryOptions): Promise<Settlement[]> {
  const { fid, engine, limit, offset } = validate(historySchema, options);
  const latest = (side: string): string =>
    `(SELECT * FROM match_records WHERE ${side}_fid = $1 AND engine = $2 ORDER BY seq DESC LIMIT $5)`;
  return query<Settlement>(
    `SELECT ${SETTLEMENT} FROM (${latest("attacker")} UNION ALL ${latest("defender")}) r
    ORDER BY seq DESC LIMIT $3 OFFSET $4`,
    [fid, engine, limit, offset, limit + offset],
  );
}
