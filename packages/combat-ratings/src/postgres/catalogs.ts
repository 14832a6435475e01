import { type Catalog, loadCatalog } from "@tickwork/combat-engines";
import type { Query } from "./database.ts";

/** A loaded catalog carries its bots' memory, so only those in recent use are kept. */
const LOADED_MAX = 4;

/** The catalogs that a store's matches were played on. */
export class Catalogs {
  private readonly loaded = new Map<string, Catalog>();

  async put(query: Query, catalog: Catalog): Promise<void> {
    if (!this.loaded.has(catalog.hash)) {
      const sql = "INSERT INTO combat_catalogs VALUES ($1, $2::text::json) ON CONFLICT DO NOTHING";
      await query(sql, [catalog.hash, JSON.stringify(catalog.data)]);
    }
    this.keep(this.loaded.get(catalog.hash) ?? catalog);
  }

  /** A catalog that is lost or changed is the server's fault, and so no ProblemError. */
  async get(query: Query, hash: string): Promise<Catalog> {
    const known = this.loaded.get(hash);
    if (known) return this.keep(known);
    const [data] = await query<unknown>("SELECT data FROM combat_catalogs WHERE hash = $1", [hash]);
    let cause: unknown;
    try {
      const catalog = loadCatalog(data);
      if (catalog.hash === hash) return this.keep(catalog);
    } catch (error) {
      cause = error;
    }
    throw new Error(`The store's catalog ${hash} is missing or damaged.`, { cause });
  }

  private keep(catalog: Catalog): Catalog {
    this.loaded.delete(catalog.hash);
    this.loaded.set(catalog.hash, catalog);
    const [oldest] = this.loaded.keys();
    if (this.loaded.size > LOADED_MAX) this.loaded.delete(oldest);
    return catalog;
  }
}
