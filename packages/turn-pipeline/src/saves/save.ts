import { sha256 } from "@tickwork/determinism";
import { ProblemError, quote, validate } from "@tickwork/documents";
import * as z from "zod";
import { isTable, type Log, logOf, mapValues, remembered } from "../collections.ts";
import { count, garmentCondition, scalar } from "../content/fields.ts";
import type { Game } from "../content/game.ts";
import { MINUTES_PER_DAY } from "../rules/calendar.ts";
import type { State } from "../state/state.ts";
import { outlineOf, outlineSchema } from "./outline.ts";

const FORMAT = "story-save/1";

const text = z.string();
const texts = z.array(text).readonly();
const natural = z.int().min(0);
const table = <Value extends z.ZodType>(value: Value) => z.record(text, value);
const marks = table(z.boolean());
const log = z.array(text).transform(logOf);
const inventory = z.object({ items: table(count), clothing: table(count), outfits: table(count) });
const HOLDINGS = { inventory, stock: inventory };

const stateSchema: z.ZodType<State> = z.object({
  session_id: text,
  seed: z.int(),
  turn: natural,
  node: text,
  entry_pending: z.boolean(),
  visit_minutes: natural,
  location: text,
  day: z.int().min(1),
  minute: natural.max(MINUTES_PER_DAY - 1),
  slot: text.nullable(),
  flags: table(scalar),
  characters: table(
    z.object({
      ...HOLDINGS,
      meters: table(z.number()),
      gates: marks,
      modifiers: z.array(
        z.object({ id: text, minutes: z.int().nullable(), automatic: z.boolean() }),
      ),
      outfit: text.nullable(),
      worn: table(garmentCondition),
      granted: table(texts),
      outfit_locks: marks,
      memories: log,
    }),
  ),
  locations: table(z.object(HOLDINGS)),
  present: texts,
  companions: texts,
  discovered: z.object({ zones: texts, locations: texts }),
  unlocked: z.object({ actions: texts, endings: texts }),
  locks: z.object({
    items: marks,
    clothing: marks,
    zones: marks,
    locations: marks,
    characters: marks,
  }),
  cooldowns: table(z.int().min(1)),
  events_seen: texts,
  events_now: texts,
  arcs: table(z.object({ stage: text.nullable(), history: log, spent: texts })),
  offered: z.array(z.object({ key: text, disabled: z.boolean() })),
  nodes_history: log,
  events_history: log,
  narratives: texts,
  narrative_summary: text,
  turns_since_summary: natural,
  created_at: text.nullable(),
  updated_at: text.nullable(),
});

const saveSchema = z.object({
  game: z.object({ id: text, version: text, digest: text }),
  state: stateSchema,
  outline: outlineSchema,
});

/** Plain JSON, to be stored whole and given back to `restoreSave`. */
export interface Save {
  readonly format: typeof FORMAT;
  readonly game: { readonly id: string; readonly version: string; readonly digest: string };
  readonly state: unknown;
  readonly outline: unknown;
}

/** The order of keys counts, since a game is played in the order of its definitions. */
export const stampOf: (game: Game) => Save["game"] = remembered(({ id, version, document }) => ({
  id,
  version,
  digest: sha256(JSON.stringify(document)),
}));

export function captureSave(game: Game, state: State): Save {
  const flat = (pages: Log): string[] => pages.flat();
  return {
    format: FORMAT,
    game: stampOf(game),
    state: {
      ...state,
      characters: mapValues(state.characters, (it) => ({ ...it, memories: flat(it.memories) })),
      arcs: mapValues(state.arcs, (it) => ({ ...it, history: flat(it.history) })),
      nodes_history: flat(state.nodes_history),
      events_history: flat(state.events_history),
    },
    outline: outlineOf(game),
  };
}

export function readSave(json: unknown): z.output<typeof saveSchema> {
  requireFormat(json, [FORMAT], "save");
  return validate(saveSchema, json, { code: "bad-save" });
}

export function requireFormat(json: unknown, formats: readonly string[], what: string): void {
  const [format] = formats;
  const found = isTable(json) ? json.format : undefined;
  if (formats.includes(found as string)) return;
  const isKin = typeof found === "string" && found.split("/")[0] === format.split("/")[0];
  const message = isKin
    ? `This ${what} is in the format ${quote(found)}, and this release reads ${quote(format)}. Upgrade Tickwork.`
    : `This is not a story's ${what}: its format is ${found === undefined ? "not given" : quote(found)}.`;
  throw new ProblemError({ code: "bad-format", message, path: isTable(json) ? ["format"] : [] });
}

export function requireGame(game: Game, id: string, what: string): void {
  if (id === game.id) return;
  const message = `This ${what} is of the game ${quote(id)}, not of ${quote(game.id)}.`;
  throw new ProblemError({ code: "wrong-game", message, path: ["game", "id"] });
}
