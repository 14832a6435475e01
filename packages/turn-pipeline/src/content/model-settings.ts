// The schema of `models`: what an author tells the Writer and the Checker, and allows them.
import * as z from "zod";
import { isTable } from "../collections.ts";
import { entity, type IdKind, note, ref, text, toggle } from "./fields.ts";
import { hooked } from "./reader.ts";

const between = (min: number, max: number) => z.number().min(min).max(max).optional();
const tokens = z.int().min(1).optional();

const MODEL = {
  prompt: note,
  instructions: note,
  sampling: entity({
    temperature: between(0, 2),
    top_p: between(0, 1),
    top_k: z.int().min(0).optional(),
    min_p: between(0, 1),
    frequency_penalty: between(-2, 2),
    presence_penalty: between(-2, 2),
    max_tokens: tokens,
    max_completion_tokens: tokens,
    reasoning_effort: note,
    seed: z.int().optional(),
    stop: z.array(text).optional(),
  }).prefault({}),
};

/**
 * Either all ids, or those that the Checker may change. A number limits how much one may change in
 * a turn.
 */
export type Allowed = "all" | ReadonlyMap<string, number | undefined>;

const extent = z.preprocess(
  (raw) => (typeof raw === "boolean" ? (raw ? "all" : "none") : raw),
  z.enum(["all", "none"]),
);

function allowed(kind: IdKind, takes: "ids" | "amounts" = "ids") {
  const ids = z.array(ref(kind));
  const amounts = z.record(ref(kind), z.number().min(0));
  const forms = [z.enum(["all", "none"]), z.boolean(), ids, ...(takes === "ids" ? [] : [amounts])];
  return hooked(z.union(forms), {
    instead(raw, at, reader): Allowed {
      if (Array.isArray(raw))
        return new Map(reader.read(ids, raw, at).map((id) => [id, undefined]));
      if (takes === "amounts" && isTable(raw))
        return new Map(Object.entries(reader.read(amounts, raw, at)));
      return reader.read(extent, raw, at) === "all" ? "all" : new Map();
    },
  }).optional() as unknown as z.ZodType<Allowed | undefined>;
}

export const models = entity({
  writer: entity(MODEL).prefault({}),
  checker: entity({
    ...MODEL,
    may_change: entity({
      meters: allowed("meter or character.meter", "amounts"),
      flags: allowed("flag"),
      items: allowed("item, garment or outfit", "amounts"),
      items_per_turn: z.int().min(0).prefault(5),
      modifiers: allowed("modifier"),
      places: allowed("zone or location"),
      actions: allowed("action"),
      endings: allowed("ending"),
      clothing: toggle(true),
      movement: toggle(true),
      memories: toggle(true),
    }).prefault({}),
  }).prefault({}),
}).prefault({});
