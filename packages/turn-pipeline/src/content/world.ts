// The schemas of things, people and places.
import * as z from "zod";
import { isTable } from "../collections.ts";
import { LIMITS } from "../limits.ts";
import { EFFECTS } from "./effects.ts";
import {
  CONDITION,
  direction,
  entity,
  expression,
  garmentCondition,
  id,
  list,
  map,
  mayHaveCondition,
  minutes,
  mustHaveCondition,
  note,
  oneOf,
  oneOrMore,
  prose,
  ref,
  text,
  toggle,
  WAS,
} from "./fields.ts";
import { hooked } from "./reader.ts";

const amount = z.number().optional();

/** No field has its default yet: a character's meter overrides another one field by field. */
export const meter = entity({
  was: WAS.was.optional(),
  min: amount,
  max: amount,
  default: amount,
  visible: z.boolean().optional(),
  hidden_until: expression.optional(),
  icon: note,
  format: z.enum(["integer", "percent", "currency"]).optional(),
  decay_per_day: amount,
  decay_per_slot: amount,
  delta_cap_per_turn: z.number().min(0).optional(),
  thresholds: z.record(text, entity({ min: z.number(), max: z.number() })).optional(),
});

const LOCK = { locked: toggle(false), ...CONDITION };
const GOODS = {
  ...WAS,
  name: text,
  description: prose.optional(),
  value: z.number().min(0).prefault(0),
  ...LOCK,
  on_get: EFFECTS,
  on_lost: EFFECTS,
};
const WEARABLE = { ...GOODS, on_put_on: EFFECTS, on_take_off: EFFECTS };

export const item = entity({
  id: id("item"),
  ...GOODS,
  category: note,
  icon: note,
  stackable: toggle(true),
  droppable: toggle(true),
  consumable: toggle(false),
  can_give: toggle(true),
  use_text: prose.optional(),
  on_use: EFFECTS,
  on_give: EFFECTS,
});

const garment = entity(
  {
    id: id("clothing"),
    ...WEARABLE,
    occupies: z.array(ref("slot")),
    conceals: list(ref("slot")),
    condition: garmentCondition.prefault("intact"),
    can_open: toggle(true),
    look: entity({ intact: note, opened: note, displaced: note, removed: note }).prefault({}),
  },
  ({ occupies }, refuse) => {
    if (occupies.length === 0) refuse("Expected at least one slot.", "occupies");
  },
);

const garments = map(garmentCondition, ref("clothing"));
const outfit = entity({
  id: id("outfit"),
  ...WEARABLE,
  items: garments,
  grant_items: toggle(true),
});

export const wardrobe = entity({
  slots: list(id("slot")),
  items: list(garment),
  outfits: list(outfit),
}).prefault({});

const held = z.int().min(0).max(LIMITS.count);
const inventory = entity({
  items: map(held, ref("item")),
  clothing: map(held, ref("clothing")),
  outfits: map(held, ref("outfit")),
}).prefault({});

const shop = entity({
  name: text,
  inventory,
  resell: toggle(false),
  when: expression.optional(),
  can_sell: expression.optional(),
  can_buy: expression.optional(),
  multiplier_buy: expression.optional(),
  multiplier_sell: expression.optional(),
});

const gate = entity(
  { id: id("gate"), ...CONDITION, acceptance: prose.optional(), refusal: prose.optional() },
  (it, refuse) => {
    mustHaveCondition(it, refuse);
    if (!it.acceptance && !it.refusal) refuse("Give acceptance, refusal or both.", "acceptance");
  },
);

const methods = list(ref("method"));

export const character = entity({
  id: id("character"),
  name: text,
  age: z.number().min(0),
  gender: text,
  pronouns: oneOrMore(text),
  dialogue_style: note,
  personality: map(text.prefault("")),
  appearance: prose.optional(),
  ...WAS,
  meters: map(meter, id("meter")),
  gates: list(gate),
  wardrobe,
  clothing: entity({ outfit: ref("outfit").optional(), items: garments }).prefault({}),
  inventory,
  shop: shop.optional(),
  schedule: list(entity({ location: ref("location"), ...CONDITION }, mustHaveCondition)),
  movement: entity({
    willing_locations: list(entity({ location: ref("location"), ...CONDITION }, mayHaveCondition)),
    willing_zones: list(entity({ zone: ref("zone"), methods, ...CONDITION }, mayHaveCondition)),
  }).optional(),
  ...LOCK,
});

export const COST = {
  time_cost: minutes.optional(),
  time_category: ref("time category").optional(),
};
export const COST_FIELDS = ["time_cost", "time_category"] as const;

const PLACE = {
  name: text,
  ...WAS,
  summary: prose.optional(),
  description: prose.optional(),
  privacy: z.enum(["low", "medium", "high"]).prefault("low"),
  access: entity({
    discovered: toggle(false),
    hidden_until_discovered: toggle(false),
    discovered_when: expression.optional(),
    ...LOCK,
  }).optional(),
};

const location = entity({
  id: id("location"),
  ...PLACE,
  connections: list(entity({ to: ref("location"), direction, ...LOCK })),
  inventory,
  shop: shop.optional(),
});

const zoneOrAll = hooked(z.string(), {
  after(id, at, reader) {
    if (id !== "all") reader.references.push({ kind: "zone", id, at });
  },
});

const route = entity({
  to: oneOrMore(zoneOrAll),
  exceptions: list(ref("zone")),
  methods,
  distance: z.number().min(0).prefault(1),
});

export const zone = entity(
  {
    id: id("zone"),
    ...PLACE,
    locations: list(location),
    connections: list(route),
    entrances: list(ref("location")),
    exits: list(ref("location")),
    ...COST,
  },
  (it, refuse) => oneOf(it, COST_FIELDS, refuse, "optional"),
);

const METHOD = {
  active: toggle(true),
  time_cost: z.number().positive().optional(),
  speed: z.number().positive().optional(),
  category: ref("time category").optional(),
};
const PACES = ["time_cost", "speed", "category"] as const;
const methodList = z.array(
  entity({ name: id("method"), ...METHOD }, (it, refuse) => oneOf(it, PACES, refuse, "required")),
);
const methodMap = z.record(
  id("method"),
  entity({ name: note, ...METHOD }, (it, refuse) => oneOf(it, PACES, refuse, "required")),
);

export const movement = entity({
  base_unit: note,
  use_entry_exit: toggle(false),
  methods: (
    hooked(z.union([methodList, methodMap]), {
      instead: (raw, at, reader) =>
        isTable(raw)
          ? Object.entries(reader.read(methodMap, raw, at)).map(([name, it]) => ({ ...it, name }))
          : reader.read(methodList, raw, at),
    }) as unknown as typeof methodList
  ).prefault([]),
}).prefault({});

export type MeterFields = z.output<typeof meter>;
export type Item = z.output<typeof item>;
export type Garment = z.output<typeof garment>;
export type Outfit = z.output<typeof outfit>;
export type Shop = z.output<typeof shop>;
export type CharacterFields = z.output<typeof character>;
export type Zone = z.output<typeof zone>;
export type LocationFields = z.output<typeof location>;
export type Connection = LocationFields["connections"][number];
export type Method = z.output<typeof methodList>[number];
