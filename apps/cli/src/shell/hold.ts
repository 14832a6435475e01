import { realpathSync, statSync } from "node:fs";
import { lock } from "@tickwork/documents/node";

/** Long enough for two that start together to settle which goes on. */
const LOCK_WAIT_MS = 1000;

/** Keeps other processes from a save until this one ends, since they would write their turns over ours. */
export async function hold(file: string): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && !stats.isFile()) return;
  process.on("exit", await lock(`${stats ? realpathSync(file) : file}.lock`, file, LOCK_WAIT_MS));
}
