import type { BattleEngine, Game } from "@tickwork/combat-bots";
import { isEngine, type RatingTerms, textOf } from "@tickwork/combat-bots/internal";
import { type Catalog, loadCatalog } from "@tickwork/combat-engines";
import { sha256 } from "@tickwork/determinism";
import { ProblemError, quote } from "@tickwork/documents";
import { engineIn } from "../game.ts";
import type { AnyTicket } from "../ticket.ts";
import type { Query } from "./database.ts";

/** A loaded catalog carries its bots' memory, so only those in recent use are kept. */
const LOADED_MAX = 4;

type Named = Pick<AnyTicket, "engine" | "engine_version" | "catalog_hash">;

const isBuiltIn = ({ engine }: Named): boolean => engine === "duel" || engine === "lane";

/** A lost or changed catalog is the server's fault, so this throws a plain Error, not a ProblemError. */
const damaged = (hash: string, cause?: unknown): Error =>
  new Error(`The store's catalog ${hash} is missing or damaged.`, { cause });

const unregistered = (name: string, version: unknown): string =>
  `The store was not opened with the engine ${quote(name)}, version ${quote(version)}, on the same catalog.`;

/**
 * What a store's matches were played on. Of an engine of your own it keeps the name, version, bots'
 * ratings and payouts, and never code: that comes from whoever opens the store.
 */
export class Catalogs {
  private readonly loaded = new Map<string, Catalog>();
  private readonly terms = new Map<string, RatingTerms>();
  private readonly registered: ReadonlyMap<string, BattleEngine>;

  constructor(engines: readonly BattleEngine[]) {
    this.registered = new Map(engines.map((engine) => [engine.hash, engine]));
  }

  async put(query: Query, game: Game): Promise<void> {
    const { hash } = game;
    if (isEngine(game) && game.version !== null && !this.registered.has(hash)) {
      throw new ProblemError({
        code: "unknown-engine",
        message: unregistered(game.name, game.version),
      });
    }
    if (this.loaded.has(hash) || this.terms.has(hash)) return;
    const sql = "INSERT INTO combat_catalogs VALUES ($1, $2::text::json) ON CONFLICT DO NOTHING";
    await query(sql, [hash, JSON.stringify(isEngine(game) ? game.stored : game.data)]);
    if (!isEngine(game)) this.keep(game);
    else if (game.version !== null) this.terms.set(hash, game);
  }

  async get(query: Query, hash: string): Promise<Catalog> {
    const known = this.loaded.get(hash);
    if (known) return this.keep(known);
    const data = await this.read(query, hash);
    try {
      return this.keep(loadCatalog(data));
    } catch (error) {
      throw damaged(hash, error);
    }
  }

  /** The engine that can replay a ticket. */
  async engineOf(query: Query, ticket: Named): Promise<BattleEngine> {
    if (isBuiltIn(ticket))
      return engineIn(await this.get(query, ticket.catalog_hash), ticket.engine);
    const engine = this.registered.get(ticket.catalog_hash);
    if (engine) return engine;
    const message = `${unregistered(ticket.engine, ticket.engine_version)} Nothing was settled.`;
    throw Object.assign(new Error(message), { code: "unknown-engine" });
  }

  /** Enough to rate a ticket's match, even if its engine is no longer registered. */
  async termsOf(query: Query, ticket: Named): Promise<RatingTerms> {
    if (isBuiltIn(ticket)) return this.engineOf(query, ticket);
    const hash = ticket.catalog_hash;
    const terms = this.terms.get(hash) ?? ((await this.read(query, hash)) as RatingTerms);
    this.terms.set(hash, terms);
    return terms;
  }

  private async read(query: Query, hash: string): Promise<unknown> {
    const [data] = await query<unknown>("SELECT data FROM combat_catalogs WHERE hash = $1", [hash]);
    if (sha256(textOf(data)) === hash) return data;
    throw damaged(hash);
  }

  private keep(catalog: Catalog): Catalog {
    this.loaded.delete(catalog.hash);
    this.loaded.set(catalog.hash, catalog);
    const [oldest] = this.loaded.keys();
    if (this.loaded.size > LOADED_MAX) this.loaded.delete(oldest);
    return catalog;
  }
}
