import type { Game } from "@tickwork/combat-bots";
import { isEngine } from "@tickwork/combat-bots/internal";
import { type MatchStore, openStore, type StoreOptions } from "@tickwork/combat-ratings/postgres";
import { Option } from "commander";

export const DATABASE = new Option(
  "--database <place>",
  "the match store: a folder, or a postgres:// address",
).default("tickwork-store");

/** Holds the store for no longer than `work` takes, since a folder serves one process at a time. */
export async function withStore<Result>(
  { game, ...options }: StoreOptions & { readonly game?: Game },
  work: (store: MatchStore) => Promise<Result>,
): Promise<Result> {
  const store = await openStore({ ...options, engines: game && isEngine(game) ? [game] : [] });
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
