// The schemas of a game's settings and story, and of the whole file.

import { quote } from "@tickwork/documents";
import * as z from "zod";
import { isTable, own } from "../collections.ts";
import { isGiven } from "../expression/expression.ts";
import { FLAG_TYPES } from "../rules/flags.ts";
import { EFFECTS, SOME_EFFECTS } from "./effects.ts";
import {
  CONDITION,
  clock,
  entity,
  expression,
  id,
  list,
  map,
  mayHaveCondition,
  minutes,
  mustHaveCondition,
  note,
  oneOf,
  prose,
  ref,
  scalar,
  text,
  toggle,
  WAS,
} from "./fields.ts";
import { models } from "./model-settings.ts";
import { booleanOf, hooked } from "./reader.ts";
import { BEATS } from "./text.ts";
import { COST, COST_FIELDS, character, item, meter, movement, wardrobe, zone } from "./world.ts";

const meta = entity({
  // Scenario files and saves are named by it.
  id: z.string().regex(/^(?!\.\.?$)[^/\\\0]+$/, "Expected an id with no slash in it."),
  title: text,
  version: text.prefault("1.0.0"),
  authors: list(text),
  content_warnings: list(text),
  nsfw_allowed: toggle(false),
  license: note,
  language: text.prefault("en"),
});

const pov = z.enum(["first", "second", "third"]);
const tense = z.enum(["present", "past"]);

const start = entity({
  node: ref("node"),
  location: ref("location"),
  day: z.int().min(1).prefault(1),
  time: hooked(clock.prefault("00:00"), {
    before(raw, at, { findings }) {
      if (raw === null) findings.error("bad-field", "Expected HH:MM, not null.", at);
      return raw;
    },
  }),
});

const flag = entity(
  {
    type: z.enum(["bool", "number", "string"]),
    default: scalar,
    allowed_values: list(scalar),
    visible: toggle(false),
    reveal_when: expression.optional(),
    label: note,
    sticky: toggle(false),
    ...WAS,
  },
  (it, refuse) => {
    if (it.type === "bool") it.default = booleanOf(it.default) as boolean;
    const type = own(FLAG_TYPES, it.type);
    if (type && typeof it.default !== type)
      refuse(`Expected a ${it.type}, not ${quote(it.default)}.`, "default");
  },
);

const category = ref("time category");
const WEEK = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

const time = entity({
  categories: z.record(id("time category"), minutes),
  defaults: entity({
    conversation: category,
    choice: category,
    movement: category,
    default: category,
    cap_per_visit: minutes,
  }),
  slots_enabled: toggle(true),
  slots: list(text),
  slot_windows: map(entity({ start: clock, end: clock })),
  week_days: z.array(text).prefault(WEEK),
  start_day: text.prefault("monday"),
  day_end_effects: EFFECTS,
  day_start_effects: EFFECTS,
});

const economy = entity({
  enabled: toggle(true),
  starting_money: z.number().prefault(50),
  max_money: z.number().prefault(9999),
  currency_name: text.prefault("dollars"),
  currency_symbol: text.prefault("$"),
});

const choice = entity(
  { id: id("choice"), prompt: prose, reply: BEATS, on_select: EFFECTS, ...CONDITION, ...COST },
  (it, refuse) => {
    mayHaveCondition(it, refuse);
    oneOf(it, COST_FIELDS, refuse, "optional");
  },
  (raw, at, { findings }) => {
    const isEmpty = (field: unknown): boolean => [field ?? []].flat().length === 0;
    if (isTable(raw) && isEmpty(raw.on_select) && isEmpty(raw.reply))
      findings.error("bad-field", "Expected at least one effect, or a reply.", [
        ...at,
        "on_select",
      ]);
    return raw;
  },
);

const HOOKS = { on_enter: EFFECTS, on_exit: EFFECTS };
const nodeType = z.enum(["scene", "hub", "encounter", "ending", "event"]);
const SCENE = {
  ...WAS,
  title: prose,
  characters_present: list(ref("character")),
  narration: entity({ pov: pov.optional(), tense: tense.optional(), paragraphs: note }).optional(),
  beats: BEATS,
  ...HOOKS,
  choices: list(choice),
  dynamic_choices: list(choice),
  triggers: list(entity({ on_select: SOME_EFFECTS, ...CONDITION }, mayHaveCondition)),
  time_behavior: entity({
    conversation: category.optional(),
    choice: category.optional(),
    movement: category.optional(),
    default: category.optional(),
    cap_per_visit: minutes.optional(),
  }).optional(),
  ending_id: id("ending_id").optional(),
  unlock_when: expression.optional(),
};

const node = entity({ id: id("node"), type: nodeType, ...SCENE }, (it, refuse) => {
  if (it.type === "ending" && it.ending_id === undefined)
    refuse("An ending needs an ending_id.", "ending_id");
});

const event = entity(
  {
    id: id("event"),
    type: nodeType.prefault("event"),
    ...SCENE,
    effects: EFFECTS,
    ...CONDITION,
    probability: z.number().max(100).prefault(100),
    cooldown: z.int().min(0).prefault(0),
    once_per_game: toggle(false),
  },
  (it, refuse) => {
    mayHaveCondition(it, refuse);
    if (it.probability <= 0 && !isGiven(it))
      refuse("An event with no condition needs a probability above 0.", "probability");
    if (it.on_enter.length === 0) it.on_enter = it.effects;
  },
  (raw, at, { findings }) => {
    if (!isTable(raw) || !raw.on_enter || !raw.effects) return raw;
    const message = "An event has on_enter or effects, not both. Put them in one list.";
    findings.error("bad-field", message, [...at, "effects"]);
    return { ...raw, effects: undefined };
  },
);

const action = entity(
  {
    id: id("action"),
    ...WAS,
    prompt: prose,
    reply: BEATS,
    category: note,
    effects: EFFECTS,
    ...CONDITION,
    ...COST,
    unlock_when: expression.optional(),
  },
  mayHaveCondition,
);

const modifier = entity(
  {
    id: id("modifier"),
    ...WAS,
    group: note,
    priority: z.number().prefault(0),
    ...CONDITION,
    duration: minutes.optional(),
    mixins: list(text),
    dialogue_style: note,
    allow_gates: list(ref("gate")),
    disallow_gates: list(ref("gate")),
    clamp_meters: map(
      entity({ min: z.number().optional(), max: z.number().optional() }),
      ref("meter"),
    ),
    time_multiplier: z.number().min(0.5).max(2).optional(),
    ...HOOKS,
  },
  mayHaveCondition,
);

const stage = entity(
  { id: id("stage"), ...WAS, title: text, ...CONDITION, once_per_game: toggle(true), ...HOOKS },
  mustHaveCondition,
);

const arc = entity({
  id: id("arc"),
  ...WAS,
  title: text,
  character: ref("character").optional(),
  category: note,
  repeatable: toggle(false),
  stages: list(stage),
});

const meters = map(meter, id("meter"));

export const definition = z.strictObject({
  meta,
  narration: entity({
    pov: pov.prefault("second"),
    tense: tense.prefault("present"),
    paragraphs: text.prefault("2-3"),
  }).prefault({}),
  rng_seed: z.union([z.int(), z.string()]).optional(),
  start,
  meters: entity({ player: meters, template: meters }).prefault({}),
  flags: map(flag, id("flag")),
  time,
  economy: economy.prefault({}),
  items: list(item),
  wardrobe,
  characters: list(character),
  zones: list(zone),
  movement,
  nodes: list(node),
  modifiers: entity({
    stacking: map(z.enum(["highest", "lowest", "all"])),
    library: list(modifier),
  }).prefault({}),
  actions: list(action),
  events: list(event),
  arcs: list(arc),
  models,
  includes: list(text),
});

/** For editors. It suits `game.yaml` and included files alike, so no root key is required. */
export const gameSchema: z.ZodType = definition.partial();

export type Definition = z.output<typeof definition>;
export type Flag = z.output<typeof flag>;
export type ChoiceFields = z.output<typeof choice>;
export type StoryNode = z.output<typeof node>;
export type StoryEvent = z.output<typeof event>;
export type GlobalAction = z.output<typeof action>;
export type Modifier = z.output<typeof modifier>;
export type Arc = z.output<typeof arc>;
