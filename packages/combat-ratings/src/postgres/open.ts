import { randomBytes } from "node:crypto";
import type { BattleEngine } from "@tickwork/combat-bots";
import { ProblemError } from "@tickwork/documents";
import type { Host } from "../ticket.ts";
import type { Database } from "./database.ts";
import { embed } from "./embedded.ts";
import { migrate } from "./migrations.ts";
import { connect } from "./server.ts";
import { type MatchStore, storeOn } from "./store.ts";

export interface StoreOptions extends Partial<Host> {
  /** A folder for embedded PGlite, or the `postgres://` address of a server. */
  readonly database: string;
  /** Your own engines, from `loadEngine`: every version that an open ticket may name. */
  readonly engines?: readonly BattleEngine[];
  /** False refuses a place that holds no store yet. Default true. */
  readonly create?: boolean;
  /** How long to wait for a folder that another process has open. Default 30 seconds. */
  readonly waitMs?: number;
}

const WAIT_MS = 30_000;

/** A mistyped address must not become a folder with a password in its name. */
const isAddress = (text: string): boolean => /^[\w+:-]{2,}:\/|:[^\\/].*@|password=/i.test(text);

export async function openDatabase({
  database,
  create = true,
  waitMs = WAIT_MS,
}: StoreOptions): Promise<Database> {
  if (!database) {
    throw new ProblemError({ code: "bad-address", message: "Expected a folder or an address." });
  }
  return isAddress(database) ? connect(database) : embed(database, create, waitMs);
}

/**
 * Opens a store, and makes or upgrades its tables. Throws a ProblemError for a bad address or a
 * store from a newer version, and an Error if the server cannot be reached or the folder is in use.
 */
export async function openStore(options: StoreOptions): Promise<MatchStore> {
  const database = await openDatabase(options);
  try {
    await migrate(database, options.create ?? true);
  } catch (error) {
    await database.close();
    throw error;
  }
  return storeOn(
    database,
    {
      now: options.now ?? Date.now,
      randomBytes: options.randomBytes ?? randomBytes,
    },
    options.engines,
  );
}
