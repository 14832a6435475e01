import type { Slot } from "@tickwork/combat-engines";
import { sha256 } from "@tickwork/determinism";
import { didYouMean, type Path, ProblemError, quote } from "@tickwork/documents";
import { checkDefinition, type EngineDefinition, partOf } from "./definition.ts";
import { botsOf } from "./generic-bots.ts";
import type { BattleEngine, Match, MatchSetup } from "./interface.ts";
import { textOf } from "./json.ts";
import { checkOutcome, stepBots, stepList } from "./stepping.ts";
import { turnMatch } from "./turn-match.ts";

type Definition = EngineDefinition<unknown, unknown, unknown>;

/** The most JSON in one entry of a submitted list. */
const ENTRY_LENGTH_MAX = 1000;

/**
 * Checks a definition, or a function that makes one from `catalog`, and gives the engine that gates,
 * tickets and stores take. Throws a ProblemError that lists every fault.
 */
export function loadEngine<State, Move, Snapshot = string[], Data = undefined>(
  source:
    | EngineDefinition<State, Move, Snapshot>
    | ((catalog: Data) => EngineDefinition<State, Move, Snapshot>),
  catalog?: Data,
): BattleEngine<Snapshot, Move, State>;
export function loadEngine(source: unknown, catalog?: unknown): BattleEngine {
  const definition = checkDefinition(definitionOf(source, catalog));
  const { name, loadouts, ordered = true, payout = [[0, 1_000_000]] } = definition;
  const version = String(definition.version);
  const runsItself = "startMatch" in definition;
  const own = runsItself ? definition : null;
  const start = (setup: MatchSetup): Match =>
    runsItself ? definition.startMatch(setup) : turnMatch(definition, setup);
  const bots = (runsItself ? definition.bots : botsOf(definition)).map(({ rating }) => ({
    rating,
  }));
  const catalog_hash = catalog == null ? null : sha256(textOf(catalog));
  const stored = { v: 1, engine: name, version, catalog_hash, bots, payout };
  const moveId = (move: unknown): string | null =>
    definition.moveId ? definition.moveId(move) : usualMoveId(move);

  return {
    name,
    version,
    catalog: catalog ?? null,
    stored,
    hash: sha256(textOf(stored)),
    definition,
    bots,
    payout,
    nouns: { loadout: "loadout", part: "part", step: "turn", ...definition.nouns },
    parts: definition.parts.map(partOf),
    loadouts,
    ordered,
    moveName: (id) => id,
    snapshotOf: (ids) => (definition.snapshotOf ? definition.snapshotOf([...ids]) : [...ids]),
    loadSnapshot: (value, path) => loadSnapshot(definition, value, path),
    loadList,
    start,
    playBots(setup, levels, onMove) {
      if (own?.playBots) return checkOutcome(own.playBots(setup, levels, onMove));
      const tell = (move: unknown, slot: number): void => {
        const id = move === null ? null : moveId(move);
        if (typeof id === "string") onMove?.(slot as Slot, id);
      };
      return stepBots(start(setup), levels, onMove && ((moves) => moves.forEach(tell)));
    },
    replay: (setup, level, list) =>
      own?.replay ? own.replay(setup, level, list) : stepList(start(setup), level, list),
    logHash: (log) => sha256(textOf(log)),
  };
}

function definitionOf(source: unknown, catalog: unknown): unknown {
  const code = "bad-engine";
  if (typeof source !== "function") {
    if (catalog == null) return source;
    const message =
      "This engine cannot read a catalog. Give a function that takes the catalog and returns the engine.";
    throw new ProblemError({ code, message });
  }
  try {
    return source(structuredClone(catalog ?? undefined));
  } catch (error) {
    const given = catalog == null ? "with no catalog" : "from its catalog";
    throw new ProblemError({
      code,
      message: `Making the engine ${given} failed: ${messageOf(error)}`,
    });
  }
}

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

function usualMoveId(move: unknown): string | null {
  const id = typeof move === "string" ? move : Object(move).move;
  return typeof id === "string" ? id : null;
}

function loadSnapshot(definition: Definition, value: unknown, path: Path = []): unknown {
  const message =
    (definition.snapshotOf ? null : loadoutFault(definition, value)) ??
    (value === undefined ? "Expected a snapshot." : definition.snapshotFault?.(value));
  if (message) throw new ProblemError({ code: "bad-snapshot", message, path });
  return JSON.parse(textOf(value));
}

function loadoutFault({ parts, loadouts }: Definition, ids: unknown): string | null {
  if (!Array.isArray(ids)) return `Expected a list of ids, not ${quote(ids)}.`;
  const known = parts.map((part) => partOf(part).id);
  const unknown = ids.findIndex((id) => !known.includes(id));
  if (unknown >= 0)
    return `There is no ${quote(ids[unknown])}.${didYouMean(String(ids[unknown]), known)}`;
  if (typeof loadouts === "number") {
    return ids.length === loadouts && new Set(ids).size === loadouts
      ? null
      : `Expected ${loadouts} different ids.`;
  }
  const keyOf = (list: readonly string[]): string => list.toSorted().join("\n");
  return loadouts.some((each) => keyOf(each) === keyOf(ids))
    ? null
    : "This is not one of the engine's loadouts.";
}

function loadList(list: readonly unknown[]): unknown[] {
  return Array.from(list, (entry, i) => {
    const text = shortJson(entry);
    if (text !== null) return JSON.parse(text);
    const message = `Expected JSON of at most ${ENTRY_LENGTH_MAX} characters.`;
    throw new ProblemError({ code: "invalid_request", message, path: ["list", i] });
  });
}

function shortJson(entry: unknown): string | null {
  try {
    return JSON.stringify(entry).length <= ENTRY_LENGTH_MAX ? textOf(entry) : null;
  } catch {
    // It is no JSON, or is nested too deeply to be written.
    return null;
  }
}
