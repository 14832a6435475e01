import { existsSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { PGlite, Transaction } from "@electric-sql/pglite";
import { type ProblemCode, ProblemError } from "@tickwork/documents";
import { lock, syncPath } from "@tickwork/documents/node";
import type { Database, Query } from "./database.ts";
import { openDurable, syncTree } from "./durable.ts";

/** The folder's version is in this name, so that a newer one is refused before anything is opened. */
const DATA = "data-v1";
const DRAFT = "data-draft";
const LOCKS = "locks";

function inspect(folder: string, create: boolean): void {
  const refuse = (code: ProblemCode, message: string): never => {
    throw new ProblemError({ code, message, file: folder });
  };
  const stats = statSync(folder, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) refuse("not-a-store", "This is a file, not a store's folder.");
  const names = stats ? readdirSync(folder) : [];
  if (names.some((name) => /^data-v\d+$/.test(name) && name !== DATA)) {
    refuse("newer-store", "A newer Tickwork wrote this store. Upgrade to open it.");
  }
  if (names.includes(DATA)) {
    // PGlite would take a folder without this file for a new one, and start again over it.
    if (existsSync(join(folder, DATA, "PG_VERSION"))) return;
    refuse("not-a-store", "This store has lost files. Restore it from a copy.");
  }
  if (names.some((name) => name !== LOCKS && name !== DRAFT && !name.startsWith("."))) {
    refuse("not-a-store", "This folder holds other files. Give the store a folder of its own.");
  }
  if (!create) refuse("no-store", "There is no store here. Issuing a ticket makes one.");
}

const queryOn =
  (client: PGlite | Transaction): Query =>
  async <Value>(sql: string, params: readonly unknown[] = []) => {
    const { rows } = await client.query<[Value]>(sql, [...params], { rowMode: "array" });
    return rows.map(([value]) => value);
  };

async function start(folder: string): Promise<PGlite> {
  const [data, draft] = [join(folder, DATA), join(folder, DRAFT)];
  try {
    if (!existsSync(data)) {
      // Making a database takes seconds, and half of one must never pass for a store.
      rmSync(draft, { recursive: true, force: true });
      await (await openDurable(draft)).close();
      syncTree(draft);
      renameSync(draft, data);
      [folder, dirname(folder)].forEach(syncPath);
    }
    return await openDurable(data);
  } catch (cause) {
    const message = `The store in ${folder} cannot be opened: ${(cause as Error).message}`;
    rmSync(draft, { recursive: true, force: true });
    throw new Error(message, { cause });
  }
}

export async function embed(folder: string, create: boolean, waitMs: number): Promise<Database> {
  inspect(folder, create);
  // PGlite does nothing to keep a second process out of its folder.
  const unlock = await lock(join(folder, LOCKS), "The store", waitMs);
  const database = await start(folder).catch((error) => {
    unlock();
    throw error;
  });
  return {
    query: queryOn(database),
    // PGlite runs one transaction at a time, which is as isolated as can be.
    transaction: (_, work) => database.transaction((client) => work(queryOn(client))),
    close: () => database.close().finally(unlock),
  };
}
