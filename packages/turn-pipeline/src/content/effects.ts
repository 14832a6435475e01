import { type Path, quote } from "@tickwork/documents";
import * as z from "zod";
import { isTable, mapValues, own, type Table } from "../collections.ts";
import type { Condition, Expression } from "../expression/expression.ts";
import {
  CONDITION,
  count,
  direction,
  entity,
  garmentCondition,
  list,
  minutes,
  note,
  type Placed,
  ref,
  scalar,
  text,
  toggle,
  unbraced,
} from "./fields.ts";
import { hooked, type Reader } from "./reader.ts";
import { amount, Formula } from "./text.ts";

const target = ref("character");
const GOODS = {
  item: text,
  item_type: z.enum(["item", "clothing", "outfit"]).optional(),
  count: amount(count).prefault(1),
};
const price = amount(z.number().min(0)).optional();
const with_characters = list(target);
const LOCKABLE = {
  items: list(ref("item")),
  clothing: list(ref("clothing")),
  outfits: list(ref("outfit")),
  zones: list(ref("zone")),
  locations: list(ref("location")),
  actions: list(ref("action")),
  endings: list(ref("ending")),
  characters: list(target),
  character: target.prefault("player"),
};

export const meterOperation = z.enum(["add", "subtract", "set", "multiply", "divide"]);

const SIMPLE = {
  meter_change: {
    target,
    meter: text,
    op: meterOperation,
    value: amount(z.number()),
    respect_caps: toggle(true),
    cap_per_turn: toggle(true),
  },
  flag_set: { key: ref("flag"), value: hooked(scalar.clone(), { before: unbraced }) },
  inventory_add: { target, ...GOODS },
  inventory_remove: { target, ...GOODS },
  inventory_take: { target, ...GOODS },
  inventory_drop: { target, ...GOODS },
  inventory_give: { source: target, target, ...GOODS },
  inventory_purchase: { target, source: ref("party"), ...GOODS, price },
  inventory_sell: { source: target, target: ref("party"), ...GOODS, price },
  clothing_put_on: { target, item: ref("clothing"), condition: garmentCondition.optional() },
  clothing_take_off: { target, item: ref("clothing") },
  clothing_state: { target, item: ref("clothing"), condition: garmentCondition },
  clothing_slot_state: { target, slot: ref("slot"), condition: garmentCondition },
  outfit_put_on: { target, item: ref("outfit") },
  outfit_take_off: { target, item: ref("outfit") },
  move: { direction, with_characters },
  move_to: { location: ref("location"), with_characters },
  travel_to: { location: ref("location"), method: ref("method").optional(), with_characters },
  advance_time: { minutes: amount(minutes.min(1)) },
  apply_modifier: { target, modifier_id: ref("modifier"), duration: amount(minutes).optional() },
  remove_modifier: { target, modifier_id: ref("modifier") },
  unlock: LOCKABLE,
  lock: LOCKABLE,
  goto: { node: ref("node") },
};

type Simple = typeof SIMPLE;

/** Expressions that give fields their values when the effect runs. */
type Formulas = readonly (readonly [field: string, formula: Expression])[];

export type Effect = Condition & { readonly at: Path; formulas?: Formulas } & (
    | { [Type in keyof Simple]: { readonly type: Type } & Placed<Simple[Type]> }[keyof Simple]
    | { readonly type: "conditional"; readonly then: Effects; readonly otherwise: Effects }
    | { readonly type: "random"; readonly choices: readonly Branch[] }
  );

export type Effects = readonly Effect[];

interface Branch {
  readonly weight: number;
  readonly effects: Effects;
}

const nested = z.lazy((): z.ZodType => effects).optional();
const branches = z.array(entity({ weight: count, effects: nested }));

/** Older names of `unlock`, each with the field that it adds and the list which that joins. */
const ALIASES: Table<readonly [field: string, joins: "outfits" | "endings"] | null> = {
  unlock_outfit: ["outfit", "outfits"],
  unlock_ending: ["ending", "endings"],
  unlock_actions: null,
};

const SHAPES: Table<z.core.$ZodShape> = {
  ...SIMPLE,
  // biome-ignore lint/suspicious/noThenProperty: the file format names this field.
  conditional: { then: nested, otherwise: nested },
  random: { choices: branches },
  unlock_outfit: { ...LOCKABLE, outfit: ref("outfit").optional() },
  unlock_ending: { ...LOCKABLE, ending: ref("ending").optional() },
  unlock_actions: LOCKABLE,
};

const SCHEMAS = mapValues(SHAPES, (shape, type) =>
  z.strictObject({
    type: z.literal(type),
    ...shape,
    ...(type.startsWith("inventory_") && {
      target: (shape.target as z.ZodType).optional(),
      owner: (shape.target as z.ZodType).optional(),
    }),
    ...CONDITION,
    description: note,
  }),
);

const SKIPPED = {};
const typed = z.looseObject({ type: text });

function readEffect(raw: unknown, at: Path, reader: Reader): unknown {
  const type = isTable(raw) ? raw.type : undefined;
  if (typeof type !== "string") {
    reader.read(typed, isTable(raw) ? { type } : raw, at);
    return SKIPPED;
  }
  const schema = own(SCHEMAS, type);
  if (!schema) {
    const message = `The effect type ${quote(type)} is unknown.`;
    const guess = { name: type, known: Object.keys(SCHEMAS) };
    reader.findings.error("unknown-effect", message, [...at, "type"], guess);
    return SKIPPED;
  }
  const effect: Record<string, unknown> = reader.read(schema, raw, at);
  settle(effect, type, (field, message) =>
    reader.findings.error("bad-field", message, [...at, field]),
  );
  const formulas = Object.entries(effect).flatMap(([field, value]) =>
    value instanceof Formula ? [[field, value.expression] as const] : [],
  );
  for (const [field] of formulas) effect[field] = 0;
  if (formulas.length > 0) effect.formulas = formulas;
  reader.effects.push(effect);
  return effect;
}

/** Brings the other spellings of an effect to the one that the rules read. */
function settle(
  effect: Record<string, unknown>,
  type: string,
  refuse: (field: string, message: string) => void,
): void {
  if (type.startsWith("inventory_")) {
    effect.target ??= effect.owner;
    if (effect.target === undefined) refuse("target", "Missing: expected text.");
  } else if (type === "conditional") {
    for (const branch of ["then", "otherwise"]) effect[branch] ??= [];
  } else if (type === "random") {
    const choices = effect.choices as Partial<Branch>[];
    if (choices.length === 0) refuse("choices", "Expected at least one branch.");
    effect.choices = choices.map(({ weight, effects = [] }) => ({ weight, effects }));
  } else if (Object.hasOwn(ALIASES, type)) {
    effect.type = "unlock";
    const [field, joins] = ALIASES[type] ?? [];
    if (field && joins && effect[field])
      effect[joins] = [...(effect[joins] as string[]), effect[field]];
  }
}

const anyEffect: z.ZodType = z.union(Object.values(SCHEMAS)).meta({ id: "effect" });

// Editors are shown the union. The reader picks the one schema that an effect's type names.
const effects = hooked(z.array(hooked(anyEffect, { instead: readEffect })), {
  after: (read) => (read.includes(SKIPPED) ? read.filter((each) => each !== SKIPPED) : read),
}) as unknown as z.ZodType<Effects, unknown[]>;

export const EFFECTS = effects.prefault([]);

/** A list that its author may not leave empty. */
export const SOME_EFFECTS = hooked(
  z.lazy(() => effects),
  {
    before(raw, at, { findings }) {
      if (Array.isArray(raw) && raw.length === 0)
        findings.error("bad-field", "Expected at least one effect.", at);
      return raw;
    },
  },
);
