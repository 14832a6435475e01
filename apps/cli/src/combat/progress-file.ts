// The file of `play --save`, which holds a match from one sitting to the next.
import { existsSync } from "node:fs";
import type { Game } from "@tickwork/combat-bots";
import {
  type AnyTicket,
  type Client,
  loadSavedClient,
  resumeClient,
  type SavedClient,
  startClient,
} from "@tickwork/combat-ratings";
import { usageError } from "../shell/errors.ts";
import { readDocumentFile } from "../shell/files.ts";
import { readToReplace } from "../shell/overwrite-guard.ts";

/** Null if there is no file yet. Any other file than a save is refused, and so never replaced. */
export function readSave(file: string | undefined): SavedClient | null {
  if (file === undefined || !existsSync(file)) return null;
  return readToReplace(file, () => readDocumentFile(file)).load(loadSavedClient);
}

/** Carries on from the file if it holds this ticket's match, and otherwise starts afresh. */
export function clientFor(game: Game, ticket: AnyTicket, file: string | undefined): Client {
  const saved = readSave(file);
  if (file === undefined || saved === null) return startClient(game, ticket);
  if (saved.ticket.match_id === ticket.match_id) {
    return readToReplace(file, () => readDocumentFile(file)).load(() =>
      resumeClient(game, { ...saved, ticket }),
    );
  }
  // A player holds one ticket for each engine, so their next one shows that the last is closed.
  const isClosed =
    saved.ticket.attacker_fid === ticket.attacker_fid && saved.ticket.engine === ticket.engine;
  if (isClosed || saved.ticket.expires_at <= Date.now()) return startClient(game, ticket);
  throw usageError(
    `${file} holds ${saved.ticket.attacker_fid}'s ${saved.ticket.engine} match, which may still be open. Name another file.`,
  );
}
