import { mapValues, type Table } from "../collections.ts";
import { garmentCondition } from "../content/fields.ts";
import type { CheckerRequest } from "../models/models.ts";
import { FLAG_TYPES } from "../rules/flags.ts";

type Schema = Table<unknown>;

const text = { type: "string" };
const whole = { type: "integer" };
const oneOf = (values: readonly unknown[]): Schema | false => values.length > 0 && { enum: values };
const listOf = (items: Schema | false): Schema | false => items && { type: "array", items };

/** False if it could hold nothing, or would lack a field that it needs. */
function objectOf(fields: Table<Schema | false>, ...required: string[]): Schema | false {
  const given = Object.entries(fields).filter(([, schema]) => schema);
  if (given.length === 0 || required.some((name) => !fields[name])) return false;
  return {
    type: "object",
    properties: Object.fromEntries(given),
    required,
    additionalProperties: false,
  };
}

/** The JSON Schema of this turn's reply, which holds only what the game lets the Checker change. */
export function replySchema({ ids, limits, present, wants_summary }: CheckerRequest): Schema {
  const who = oneOf(Object.keys(ids.meters));
  const each = (names: readonly string[], schema: Schema) =>
    objectOf(Object.fromEntries(names.map((name) => [name, schema])));
  const modifier = { modifier: oneOf(ids.modifiers), target: who };
  const fields = {
    safety: objectOf({ ok: { type: "boolean" }, reason: text, violations: listOf(text) }, "ok"),
    meters: objectOf(mapValues(ids.meters, (names) => each(names, { type: ["string", "number"] }))),
    flags: objectOf(
      mapValues(
        ids.flags,
        ({ type, allowed_values }) => oneOf(allowed_values) || { type: FLAG_TYPES[type as "bool"] },
      ),
    ),
    inventory: listOf(
      objectOf(
        {
          op: oneOf(["add", "remove", "take", "drop", "give", "purchase", "sell"]),
          item: oneOf([...new Set([...ids.items, ...ids.clothing, ...ids.outfits])]),
          count: whole,
          ...{ owner: who, from: who, to: who, buyer: text, seller: text },
        },
        "op",
        "item",
      ),
    ),
    clothing: listOf(
      limits.clothing &&
        objectOf(
          {
            character: who,
            type: oneOf(["put_on", "take_off", "item_state"]),
            item: oneOf(ids.clothing),
            state: oneOf(garmentCondition.options),
          },
          "character",
          "type",
          "item",
        ),
    ),
    movement: listOf(
      limits.movement &&
        objectOf(
          {
            type: oneOf(["move", "move_to", "travel_to"]),
            direction: text,
            location: oneOf(ids.locations),
            method: oneOf(ids.methods),
            with: listOf(who),
          },
          "type",
        ),
    ),
    modifiers: objectOf({
      add: listOf(objectOf({ ...modifier, duration: whole }, "modifier", "target")),
      remove: listOf(objectOf(modifier, "modifier", "target")),
    }),
    discoveries: objectOf({
      locations: listOf(oneOf(ids.locations)),
      zones: listOf(oneOf(ids.zones)),
      actions: listOf(oneOf(ids.actions)),
      endings: listOf(oneOf(ids.endings)),
    }),
    character_memories:
      limits.memories &&
      each(
        present.map(({ id }) => id).filter((id) => id !== "player"),
        text,
      ),
    narrative_summary: wants_summary && text,
  };
  return objectOf(fields, "safety") as Schema;
}
