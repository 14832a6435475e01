// Schemas list their keys in byte order, so that what they give back needs no sorting to be hashed.
import { check, didYouMean, type Path, type Problem, quote } from "@tickwork/documents";
import * as z from "zod";
import { careSchema } from "./care.ts";
import type { Catalog } from "./catalog/load.ts";
import { TEAM_SIZE } from "./duel/battle.ts";
import type { DuelAction } from "./duel/species.ts";
import { DECK_SIZE } from "./lane/field.ts";
import type { InvalidInput } from "./outcome.ts";
import { seedSchema } from "./seed.ts";

export const playerSchema = z.discriminatedUnion("bot", [
  z.strictObject({ bot: z.literal(false) }),
  z.strictObject({
    bot: z.literal(true),
    manifest_level: z.int().min(1),
    policy_version: z.int().min(1),
  }),
]);

function isAction(value: unknown): value is DuelAction {
  if (typeof value !== "object" || value === null) return false;
  const [key, other] = Object.keys(value);
  const field = (value as Record<string, unknown>)[key];
  if (other !== undefined) return false;
  if (key === "move") return typeof field === "string";
  return (key === "rest" || key === "forfeit") && field === true;
}

/** One test, not a union: a union's failed branches cost more than the rounds that they guard. */
export const actionSchema = z.custom<DuelAction>(isAction, {
  error: 'Expected {"move": id}, {"rest": true} or {"forfeit": true}.',
});

export const playSchema = z.strictObject({ card_id: z.string(), position: z.int() });

export const LIST_SCHEMAS = {
  duel: z.array(actionSchema),
  lane: z.array(playSchema.extend({ tick: z.int() })),
};

export const SNAPSHOT_SCHEMAS = {
  duel: z.strictObject({
    team: z.array(z.strictObject({ care: careSchema, species: z.string() })).length(TEAM_SIZE),
    v: z.literal(1),
  }),
  lane: z.strictObject({
    care: careSchema,
    deck: z.array(z.string()).length(DECK_SIZE),
    v: z.literal(1),
  }),
};

export type Engine = "duel" | "lane";

const pair = <Item extends z.ZodType>(item: Item) => z.tuple([item, item]);
const inputOf = <Name extends Engine, List extends z.ZodType, Side extends z.ZodType>(
  engine: Name,
  list: List,
  snapshot: Side,
) =>
  z.strictObject({
    catalog_hash: z.string(),
    engine: z.literal(engine),
    inputs: z.strictObject({ lists: pair(list), snapshots: pair(snapshot) }),
    players: pair(playerSchema),
    seed: seedSchema,
    v: z.literal(1),
  });

const inputSchema = z.discriminatedUnion("engine", [
  inputOf("duel", LIST_SCHEMAS.duel, SNAPSHOT_SCHEMAS.duel),
  inputOf("lane", LIST_SCHEMAS.lane, SNAPSHOT_SCHEMAS.lane),
]);

export type Input = z.output<typeof inputSchema>;
export type DuelInput = Extract<Input, { engine: "duel" }>;
export type LaneInput = Extract<Input, { engine: "lane" }>;
export type Player = z.output<typeof playerSchema>;
export type DuelSnapshot = z.output<typeof SNAPSHOT_SCHEMAS.duel>;
export type LaneSnapshot = z.output<typeof SNAPSHOT_SCHEMAS.lane>;
export type Snapshot = DuelSnapshot | LaneSnapshot;

/** A problem's code is the error's `detail`. */
export type InputProblem = Problem & { readonly code: InvalidInput["detail"] };

/** The input, or its problems with the one that decides the error first. */
export function readInput(catalog: Catalog, value: unknown): Input | InputProblem[] {
  // Asking for messages slows zod down, so only an input that fails is checked that way.
  const { data: input } = inputSchema.safeParse(value);
  if (!input) return shapeProblems(inputSchema, value);
  if (input.catalog_hash !== catalog.hash) {
    const message = `This was played on another catalog. The one given has the hash ${catalog.hash}.`;
    return [{ code: "catalog_mismatch", message, path: ["catalog_hash"] }];
  }
  if (catalog.data[input.engine] === null) return [engineMissing(input.engine, ["engine"])];
  const problems = input.inputs.snapshots.flatMap((snapshot, slot) =>
    idProblems(catalog, snapshot, ["inputs", "snapshots", slot]),
  );
  if (problems.length === 0) return input;
  return problems.sort((a, b) => Number(b.code === "unknown_id") - Number(a.code === "unknown_id"));
}

/** Why `replay` would call this an invalid input, by path. Empty if it would not. */
export function inputProblems(catalog: Catalog, value: unknown): Problem[] {
  const input = readInput(catalog, value);
  return Array.isArray(input) ? input : [];
}

/** What is wrong with one side's team or deck. `path` is where the snapshot stands. */
export function snapshotProblems(
  catalog: Catalog,
  engine: Engine,
  value: unknown,
  path: Path = [],
): Problem[] {
  if (catalog.data[engine] === null) return [engineMissing(engine)];
  const checked = check(SNAPSHOT_SCHEMAS[engine], value, { code: "shape", path });
  return checked.ok ? idProblems(catalog, checked.data, path) : checked.problems;
}

function shapeProblems(schema: z.ZodType, value: unknown): InputProblem[] {
  const checked = check(schema, value, { code: "shape" });
  return checked.ok ? [] : (checked.problems as InputProblem[]);
}

function engineMissing(engine: Engine, path?: Path): InputProblem {
  return { code: "engine_missing", message: `The catalog has no ${engine}.`, path };
}

function idProblems(catalog: Catalog, snapshot: Snapshot, parent: Path): InputProblem[] {
  const isTeam = "team" in snapshot;
  const ids = isTeam ? snapshot.team.map(({ species }) => species) : snapshot.deck;
  const known = (isTeam ? catalog.species : catalog.lane?.cards) as ReadonlyMap<string, unknown>;
  const problems: InputProblem[] = [];
  for (const [i, id] of ids.entries()) {
    if (known.has(id) && ids.indexOf(id) === i) continue;
    const path = isTeam ? [...parent, "team", i, "species"] : [...parent, "deck", i];
    const unknown = `There is no ${isTeam ? "species" : "card"} ${quote(id)}.`;
    problems.push(
      known.has(id)
        ? { code: "duplicate_id", message: `${quote(id)} is listed twice.`, path }
        : { code: "unknown_id", message: unknown + didYouMean(id, known.keys()), path },
    );
  }
  return problems;
}
