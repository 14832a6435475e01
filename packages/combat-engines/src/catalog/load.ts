import { canonicalJson, sha256 } from "@tickwork/determinism";
import { check, ProblemError } from "@tickwork/documents";
import { BUILT_IN_TYPES, type TypeRow } from "../arithmetic.ts";
import { Species } from "../duel/species.ts";
import { type LaneCards, laneCards } from "../lane/cards.ts";
import { inconsistencies } from "./consistency.ts";
import { type CatalogData, catalogSchema } from "./schema.ts";

export interface Catalog {
  /** SHA-256 of the canonical JSON of `data`. */
  readonly hash: string;
  /** The checked file. Treat it as read-only. */
  readonly data: CatalogData;
  /** The catalog's own, or else the built-in six. */
  readonly types: readonly TypeRow[];
  /** In catalog order. Null where the catalog has no duel. */
  readonly species: ReadonlyMap<string, Species> | null;
  readonly lane: LaneCards | null;
}

/** Checks parsed JSON. Throws a ProblemError that lists every fault with its path. */
export function loadCatalog(json: unknown): Catalog {
  const checked = check(catalogSchema, json);
  const problems = [...(checked.ok ? [] : checked.problems), ...inconsistencies(json)];
  if (!checked.ok || problems.length > 0) throw new ProblemError(problems);

  // An optional key that a program set to undefined is no part of the file, or of its hash.
  const data: CatalogData = JSON.parse(JSON.stringify(checked.data));
  const types = data.types ?? BUILT_IN_TYPES;
  const moves = new Map(data.duel?.moves.map((move) => [move.id, move]));
  return {
    hash: sha256(canonicalJson(data)),
    data,
    types,
    species:
      data.duel &&
      new Map(data.duel.species.map((row, i) => [row.id, new Species(row, i, moves, types)])),
    lane: data.lane && laneCards(data.lane, types),
  };
}
