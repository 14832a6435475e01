import { canonicalJson, fnv64, sha256 } from "@tickwork/determinism";
import type { DuelEvent } from "./duel/recorder.ts";
import type { DuelInput, Input, LaneInput } from "./input.ts";
import type { LaneEvent } from "./lane/recorder.ts";
import type { BattleError, Outcome } from "./outcome.ts";

export type DuelLog = DuelInput & { events: DuelEvent[]; state_hash: string };
export type LaneLog = LaneInput & { events: LaneEvent[]; state_hash: string };
export type Log = DuelLog | LaneLog;
export type Result = { ok: { log: Log } } | { error: BattleError };

interface Recorded {
  readonly events: readonly unknown[];
  readonly lists: readonly unknown[];
}

/** `state` has its keys in byte order. */
export function logOf(input: Input, { events, lists }: Recorded, state: object): Log {
  return {
    catalog_hash: input.catalog_hash,
    engine: input.engine,
    events,
    inputs: { lists, snapshots: input.inputs.snapshots },
    players: input.players,
    seed: input.seed,
    state_hash: fnv64(JSON.stringify(state)),
    v: input.v,
  } as Log;
}

/** The input that a log was played from. */
export function inputOf({ events: _, state_hash: __, ...input }: Log): Input {
  return input;
}

/** The log in a parsed file, and its path: the whole file, or part of a match's or a replay's result. */
export function findLog(value: unknown): { log: Log; path: string[] } | null {
  for (const path of [[], ["log"], ["ok", "log"]]) {
    const found = Object(path.reduce((parent, key) => Object(parent)[key], value));
    if ("events" in found && "state_hash" in found) return { log: found, path };
  }
  return null;
}

/** Who won, why, and in which round or tick. */
export function outcomeOf({ events }: Log): Outcome & { readonly at: number } {
  const last = events.at(-1) as Extract<DuelEvent | LaneEvent, { type: "battle_ended" }>;
  return { winner: last.winner, reason: last.reason, at: "round" in last ? last.round : last.tick };
}

/** SHA-256 of the log's canonical JSON. */
export function logHash(log: Log): string {
  // The engines write keys in order, and the built-in writer is several times faster.
  return sha256(isInOrder(log) ? JSON.stringify(log) : canonicalJson(log));
}

function isInOrder(value: object): boolean {
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) {
      if (typeof value[i] === "object" && !isInOrder(value[i])) return false;
    }
    return true;
  }
  let previous = "";
  for (const key in value) {
    const field = (value as Record<string, unknown>)[key];
    const step = key.charCodeAt(0) - (previous.charCodeAt(0) | 0);
    if (step < 0 || (step === 0 && key < previous)) return false;
    if (typeof field === "object" && !isInOrder(field as object)) return false;
    previous = key;
  }
  return true;
}

export interface Difference {
  /** Where in the stored log: `["events", 12]`, `["state_hash"]` or `["inputs", "lists"]`. */
  readonly path: readonly (string | number)[];
  /** Null where that log has nothing. */
  readonly stored: unknown;
  readonly replayed: unknown;
}

/** The first place at which a stored log, however damaged, is not what its input replays to. */
export function firstDifference(stored: object, replayed: Log): Difference | null {
  const { events, state_hash, inputs } = stored as Partial<Log>;
  const differ = (path: Difference["path"], a: unknown = null, b: unknown = null) =>
    isSame(a, b) ? null : { path, stored: a, replayed: b };
  const list: readonly unknown[] = Array.isArray(events) ? events : [];
  for (let i = 0; i < Math.max(list.length, replayed.events.length); i++) {
    const difference = differ(["events", i], list[i], replayed.events[i]);
    if (difference) return difference;
  }
  return (
    differ(["events", "length"], list.length, replayed.events.length) ??
    differ(["state_hash"], state_hash, replayed.state_hash) ??
    differ(["inputs", "lists"], inputs?.lists, replayed.inputs.lists)
  );
}

function isSame(a: unknown, b: unknown): boolean {
  try {
    return canonicalJson(a) === canonicalJson(b);
  } catch {
    // What JSON cannot hold is in no real log.
    return false;
  }
}
