import type { Path, Problem } from "@tickwork/documents";
import type { Table } from "../collections.ts";
import {
  type Condition,
  type Expression,
  expressionOf,
  isGiven,
  partsOf,
} from "../expression/expression.ts";
import type { Beat, Template } from "../expression/template.ts";
import { type Calendar, calendarOf } from "../rules/calendar.ts";
import { type Character, charactersOf } from "./characters.ts";
import type { Effect } from "./effects.ts";
import { Index } from "./entities.ts";
import { type Link, linksOf } from "./links.ts";
import { type Offers, offersOf } from "./offers.ts";
import type { Reader } from "./reader.ts";
import type {
  Arc,
  Definition,
  Flag,
  GlobalAction,
  Modifier,
  StoryEvent,
  StoryNode,
} from "./schema.ts";
import type { Garment, Item, LocationFields, Method, Outfit, Zone } from "./world.ts";

export type Location = LocationFields & { readonly zone: Zone };

/** A modifier that comes and goes with its condition. */
export interface Automatic {
  readonly modifier: Modifier;
  /** For a condition that names `{character}`: what it reads as for each one. */
  readonly personal?: ReadonlyMap<string, Condition>;
}

/** A loaded game. It never changes, so any number of playthroughs can share it. */
export interface Game {
  readonly id: string;
  readonly title: string;
  readonly version: string;
  /** What a title page would say. */
  readonly about: {
    readonly description: string;
    readonly authors: readonly string[];
    readonly content_warnings: readonly string[];
    readonly language: string;
  };
  /** The game's `rng_seed`, or null if it leaves the seed to the host. */
  readonly seed: number | null;
  readonly warnings: readonly Problem[];
  /** The game's files as one plain value, which `loadGame` takes. */
  readonly document: Table<unknown>;
  /** @internal */ readonly locate: (problem: Problem) => Problem;
  /** @internal */ readonly definition: Definition;
  /** @internal */ readonly calendar: Calendar;
  /** @internal */ readonly flags: Index<Flag>;
  /** @internal */ readonly characters: Index<Character>;
  /** @internal */ readonly items: Index<Item>;
  /** @internal */ readonly clothing: Index<Garment>;
  /** @internal */ readonly outfits: Index<Outfit>;
  /** @internal */ readonly zones: Index<Zone>;
  /** @internal */ readonly locations: Index<Location>;
  /** @internal */ readonly methods: Index<Method>;
  /** @internal */ readonly nodes: Index<StoryNode>;
  /** @internal */ readonly events: Index<StoryEvent>;
  /** @internal */ readonly actions: Index<GlobalAction>;
  /** @internal */ readonly modifiers: Index<Modifier>;
  /** @internal */ readonly arcs: Index<Arc>;
  /** @internal */ readonly automatic: readonly Automatic[];
  /** @internal */ readonly offers: Offers;
  /** @internal */ readonly links: readonly Link[];
  /** @internal */ readonly expressions: readonly Expression[];
  /** @internal */ readonly effects: readonly Effect[];
  /** @internal */ readonly beats: readonly Beat[];
  /** @internal By its text, each text that has values in it. */
  readonly templates: Map<string, Template>;
}

export function assemble(
  definition: Definition,
  reader: Reader,
  source: Pick<Game, "document" | "warnings"> & { readonly locate: (problem: Problem) => Problem },
): Game {
  const { meta, zones, modifiers } = definition;
  const { description = "", authors, content_warnings, language } = meta;
  const wardrobes = [definition, ...definition.characters].map(({ wardrobe }) => wardrobe);
  const characters = Index.of(charactersOf(definition));
  const locations = Index.of(
    zones.flatMap((zone) => zone.locations.map((it) => ({ ...it, zone }))),
  );
  const offers = offersOf(definition, locations);
  return {
    id: meta.id,
    title: meta.title,
    version: meta.version,
    about: { description, authors, content_warnings, language },
    seed: /^-?\d+$/.test(`${definition.rng_seed}`) ? Number(definition.rng_seed) : null,
    ...source,
    definition,
    calendar: calendarOf(definition.time),
    flags: new Index(Object.entries(definition.flags)),
    characters,
    items: Index.of(definition.items),
    clothing: Index.of(wardrobes.flatMap(({ items }) => items)),
    outfits: Index.of(wardrobes.flatMap(({ outfits }) => outfits)),
    zones: Index.of(zones),
    locations,
    methods: new Index(definition.movement.methods.map((method) => [method.name, method])),
    nodes: Index.of(definition.nodes),
    events: Index.of(definition.events),
    actions: Index.of(definition.actions),
    modifiers: Index.of(modifiers.library),
    arcs: Index.of(definition.arcs),
    automatic: modifiers.library.filter(isGiven).map((it) => automaticOf(it, characters)),
    offers,
    links: linksOf(definition, reader.references),
    expressions: reader.expressions,
    effects: reader.effects as Effect[],
    beats: reader.beats,
    templates: new Map(),
  };
}

const PLACEHOLDER = "{character}";

export function isPersonal({ text, at }: { text: string; at: Path }): boolean {
  return at[0] === "modifiers" && `${at[3]}`.startsWith("when") && text.includes(PLACEHOLDER);
}

export function forCharacter({ text, at }: Expression, id: string): Expression {
  return expressionOf(text.split(PLACEHOLDER).join(id), at);
}

function automaticOf(modifier: Modifier, characters: Index<Character>): Automatic {
  if (!partsOf(modifier).some(isPersonal)) return { modifier };
  const conditionOf = (id: string): Condition => ({
    when: modifier.when && forCharacter(modifier.when, id),
    when_all: modifier.when_all.map((each) => forCharacter(each, id)),
    when_any: modifier.when_any.map((each) => forCharacter(each, id)),
  });
  return { modifier, personal: new Map(characters.all.map(({ id }) => [id, conditionOf(id)])) };
}
