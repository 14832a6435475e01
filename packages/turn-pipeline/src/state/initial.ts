import { readSeed } from "@tickwork/documents";
import { logOf, mapValues, type Table } from "../collections.ts";
import type { Character } from "../content/characters.ts";
import type { GarmentCondition } from "../content/fields.ts";
import type { Game } from "../content/game.ts";
import { withWorn } from "../rules/clothing.ts";
import { discoverLocation, discoverZone } from "../rules/places.ts";
import { updatePresence } from "../steps/03-update-presence.ts";
import { evaluateGates } from "../steps/04-evaluate-gates.ts";
import { buildChoices } from "../steps/13-build-choices.ts";
import { openTurn, type Turn } from "../turn/turn.ts";
import type { CharacterState, Inventory, Kind, State } from "./state.ts";

export interface StartOptions {
  /** A whole number, or its digits. It overrides the game's `rng_seed`. With neither, it is 1. */
  readonly seed?: number | string;
  readonly sessionId?: string;
  /** The host's time, kept as `created_at`. */
  readonly now?: string;
}

/** The state before turn 1. No hook has run. */
export function startGame(game: Game, options: StartOptions = {}): State {
  const { start } = game.definition;
  const { now = null } = options;
  const seed = readSeed(options.seed ?? game.seed ?? 1);
  const each = <Entity extends { id: string }, Value>(
    entities: readonly Entity[],
    stateOf: (entity: Entity) => Value,
  ): Table<Value> => Object.fromEntries(entities.map((entity) => [entity.id, stateOf(entity)]));

  const turn = openTurn(game, {
    session_id: options.sessionId ?? `${game.id}-${seed}`,
    seed,
    turn: 0,
    node: start.node,
    entry_pending: true,
    visit_minutes: 0,
    location: start.location,
    day: start.day,
    minute: start.time,
    slot: game.calendar.slots[start.time],
    flags: mapValues(game.definition.flags, (flag) => flag.default),
    characters: each(game.characters.all, (character) => characterState(game, character)),
    locations: each(game.locations.all, ({ inventory, shop }) => ({
      inventory: inventoryOf(inventory),
      stock: inventoryOf(shop?.inventory),
    })),
    present: [],
    companions: [],
    discovered: { zones: [], locations: [] },
    unlocked: { actions: [], endings: [] },
    locks: { items: {}, clothing: {}, zones: {}, locations: {}, characters: {} },
    cooldowns: {},
    events_seen: [],
    events_now: [],
    arcs: each(game.arcs.all, () => ({ stage: null, history: [], spent: [] })),
    offered: [],
    nodes_history: logOf([start.node]),
    events_history: [],
    narratives: [],
    narrative_summary: "",
    turns_since_summary: 0,
    created_at: now,
    updated_at: now,
  });
  discoverKnownPlaces(turn);
  updatePresence(turn);
  evaluateGates(turn);
  buildChoices(turn);
  return turn.state;
}

/** Discovers where the player stands, and all that needs no discovering. */
export function discoverKnownPlaces(turn: Turn): void {
  const { game, state } = turn;
  const here = game.locations.at(state.location);
  for (const zone of game.zones.all) {
    const isKnown = state.discovered.zones.includes(zone.id) || zone === here.zone;
    if (isKnown || (zone.access?.discovered ?? true)) discoverZone(turn, zone);
  }
  for (const { id, access } of game.locations.all)
    if (id === here.id || access?.discovered) discoverLocation(turn, id);
}

function inventoryOf(written?: Inventory): Record<Kind, Record<string, number>> {
  const held = (kind: Kind): Record<string, number> =>
    Object.fromEntries(Object.entries(written?.[kind] ?? {}).filter(([, count]) => count > 0));
  return { items: held("items"), clothing: held("clothing"), outfits: held("outfits") };
}

function characterState(game: Game, character: Character): CharacterState {
  const inventory = inventoryOf(character.inventory);
  const grant = (kind: Kind, id: string): boolean => {
    if (Object.hasOwn(inventory[kind], id)) return false;
    inventory[kind][id] = 1;
    return true;
  };
  for (const id of Object.keys(inventory.items))
    if (!game.items.at(id).stackable) inventory.items[id] = 1;

  const { outfit = null, items } = character.clothing;
  if (outfit !== null) grant("outfits", outfit);
  const granted: Record<string, string[]> = {};
  for (const id of Object.keys(inventory.outfits)) {
    const { grant_items, items: pieces } = game.outfits.at(id);
    if (grant_items) granted[id] = Object.keys(pieces).filter((it) => grant("clothing", it));
  }
  let worn: Table<GarmentCondition> = {};
  const dressing = [outfit === null ? {} : game.outfits.at(outfit).items, items];
  for (const [id, condition] of dressing.flatMap((layer) => Object.entries(layer))) {
    grant("clothing", id);
    worn = withWorn(game, worn, id, condition).worn;
  }
  return {
    inventory,
    stock: inventoryOf(character.shop?.inventory),
    meters: Object.fromEntries([...character.meters].map(([id, meter]) => [id, meter.default])),
    gates: {},
    modifiers: [],
    outfit,
    worn,
    granted,
    outfit_locks: {},
    memories: [],
  };
}
