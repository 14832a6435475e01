import { type BattleEngine, botPlayer, type Game, type MatchSetup } from "@tickwork/combat-bots";
import { engineNameSchema, levelAmong, levelOf } from "@tickwork/combat-bots/internal";
import type { Catalog, Engine, Pair, Player, Snapshot } from "@tickwork/combat-engines";
import { playerSchema, SNAPSHOT_SCHEMAS, seedSchema } from "@tickwork/combat-engines/internal";
import { type Problem, ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import { engineIn } from "./game.ts";

const FID_LENGTH_MAX = 256;
const LIFETIME_MS = 15 * 60_000;
const LIFETIME_MS_MAX = 366 * 24 * 3_600_000;

/** PostgreSQL's text holds no NUL, and UTF-8 would turn two different half-characters into one. */
export const fidSchema = z
  .string()
  .min(1, "A player id cannot be empty.")
  .max(FID_LENGTH_MAX, `A player id has at most ${FID_LENGTH_MAX} characters.`)
  .refine((text) => !text.includes("\0"), "A player id cannot hold a NUL character.")
  .refine((text) => !/\p{Cs}/u.test(text), "A player id cannot hold a lone surrogate.");

export const hexSchema = (digits: number): z.ZodString =>
  z
    .string()
    .regex(new RegExp(`^[0-9a-f]{${digits}}$`), `Expected ${digits} lower-case hex digits.`);
const basePayout = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);

/** What a matcher hands in. It has no place for a match id or a seed. */
export interface MatchRequest<Name extends string = Engine, Side = Snapshot> {
  readonly engine: Name;
  readonly attacker: { readonly fid: string; readonly snapshot: Side };
  /** Another player, whose snapshot the strongest bot plays; or a bot of a level. */
  readonly defender: ({ readonly fid: string } | { readonly level: number }) & {
    readonly snapshot: Side;
  };
  /** Default 0. */
  readonly base_payout?: number;
  /** Default 15 minutes. */
  readonly lifetime_ms?: number;
}

const requestSchema = z
  .strictObject({
    engine: engineNameSchema,
    attacker: z.strictObject({ fid: fidSchema, snapshot: z.unknown() }),
    defender: z
      .strictObject({
        fid: fidSchema.optional(),
        level: z.int().min(1).optional(),
        snapshot: z.unknown(),
      })
      .refine(
        ({ fid, level }) => (fid === undefined) !== (level === undefined),
        "Expected either a player's fid or a bot's level.",
      ),
    base_payout: basePayout.default(0),
    lifetime_ms: z.int().min(1).max(LIFETIME_MS_MAX).default(LIFETIME_MS),
  })
  .refine(({ attacker, defender }) => attacker.fid !== defender.fid, {
    path: ["defender", "fid"],
    error: "A player cannot attack their own snapshot.",
  });

export interface Ticket<Name extends string = Engine, Side = Snapshot> {
  readonly match_id: string;
  readonly engine: Name;
  /** Only for an engine of your own. */
  readonly engine_version?: string;
  readonly seed: string;
  readonly catalog_hash: string;
  readonly attacker_fid: string;
  /** Null in a bot match. */
  readonly defender_fid: string | null;
  readonly players: Pair<Player>;
  readonly snapshots: Pair<Side>;
  readonly base_payout: number;
  /** In epoch milliseconds. */
  readonly expires_at: number;
}

/** A ticket for any engine, your own included. */
export type AnyTicket = Ticket<string, unknown>;

/** What only the server may supply. */
export interface Host {
  /** In whole epoch milliseconds. */
  now(): number;
  /** From a secure source. */
  randomBytes(count: number): Uint8Array;
}

const hexOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** Throws a ProblemError for a bad request. */
export function drawTicket(catalog: Catalog, request: MatchRequest, host: Host): Ticket;
export function drawTicket(
  game: Game,
  request: MatchRequest<string, unknown>,
  host: Host,
): AnyTicket;
export function drawTicket(
  game: Game,
  request: MatchRequest<string, unknown>,
  host: Host,
): AnyTicket {
  const { engine: name, attacker, defender, ...terms } = validate(requestSchema, request);
  const engine = engineIn(game, name);
  const level = levelAmong(engine.bots, name, defender.level);
  const snapshots = loadSnapshots(engine, { attacker, defender });
  return {
    match_id: hexOf(host.randomBytes(16)),
    engine: name,
    ...(engine.version !== null && { engine_version: engine.version }),
    seed: String(BigInt(`0x${hexOf(host.randomBytes(8))}`)),
    catalog_hash: engine.hash,
    attacker_fid: attacker.fid,
    defender_fid: defender.fid ?? null,
    players: [{ bot: false }, botPlayer(level)],
    snapshots,
    base_payout: terms.base_payout,
    expires_at: host.now() + terms.lifetime_ms,
  };
}

/** Throws one ProblemError with the problems of both sides. */
function loadSnapshots(
  engine: BattleEngine,
  sides: Record<"attacker" | "defender", { snapshot: unknown }>,
): Pair<unknown> {
  const problems: Problem[] = [];
  const [first, second] = Object.entries(sides).map(([side, { snapshot }]) => {
    try {
      return engine.loadSnapshot(snapshot, [side, "snapshot"]);
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      problems.push(...error.problems);
      return null;
    }
  });
  if (problems.length > 0) throw new ProblemError(problems);
  return [first, second];
}

const snapshot = z.union([SNAPSHOT_SCHEMAS.duel, SNAPSHOT_SCHEMAS.lane]);
const ticketSchema = z.strictObject({
  match_id: hexSchema(32),
  engine: z.enum(["duel", "lane"]),
  seed: seedSchema,
  catalog_hash: hexSchema(64),
  attacker_fid: fidSchema,
  defender_fid: fidSchema.nullable(),
  players: z.tuple([playerSchema, playerSchema]),
  snapshots: z.tuple([snapshot, snapshot]),
  base_payout: basePayout,
  expires_at: z.int(),
});

const ownTicketSchema = ticketSchema.extend({
  engine: engineNameSchema,
  engine_version: z.string(),
  snapshots: z.tuple([z.unknown(), z.unknown()]),
});

/** Checks a ticket that a client was sent. Throws a ProblemError. */
export function loadTicket<Loaded extends AnyTicket = Ticket>(json: unknown): Loaded {
  const ticket: AnyTicket = validate(
    "engine_version" in Object(json) ? ownTicketSchema : ticketSchema,
    json,
  );
  return ticket as Loaded;
}

/** The level of the bot that plays slot 1. */
export function defendingLevel({ players: [, player] }: Pick<Ticket, "players">): number {
  if (player.bot) return player.manifest_level;
  throw new ProblemError({
    code: "bad-field",
    message: "A ticket's slot 1 is a bot.",
    path: ["players", 1],
  });
}

/** The match that a ticket stands for. Throws a ProblemError if it was drawn for another game. */
export function matchOf(
  game: Game,
  ticket: AnyTicket,
): { engine: BattleEngine; setup: MatchSetup; level: number } {
  const engine = engineIn(game, ticket.engine);
  const { seed, players, engine_version: version = null } = ticket;
  if (engine.hash !== ticket.catalog_hash) {
    const message =
      version === engine.version
        ? "This ticket is for another catalog."
        : `This ticket is for version ${version} of ${engine.name}, not ${engine.version}.`;
    throw new ProblemError({ code: "catalog_mismatch", message, path: ["catalog_hash"] });
  }
  const level = levelAmong(engine.bots, engine.name, levelOf(players, 1) ?? defendingLevel(ticket));
  // An engine of your own gets a copy, so that it cannot change the ticket.
  const snapshots = version === null ? ticket.snapshots : structuredClone(ticket.snapshots);
  return { engine, setup: { seed: BigInt(seed), snapshots, players }, level };
}
