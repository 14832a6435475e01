import { mapValues, remembered, type Table } from "../collections.ts";
import type { GarmentCondition, Scalar } from "../content/fields.ts";
import type { Game } from "../content/game.ts";
import { passes } from "../expression/expression.ts";
import type { Moment } from "../models/models.ts";
import { momentOf } from "../rules/calendar.ts";
import { slotsOf } from "../rules/clothing.ts";
import type { CharacterState, State } from "../state/state.ts";
import type { Scope } from "../turn/turn.ts";

interface MeterSummary {
  readonly value: number;
  readonly min: number;
  readonly max: number;
  readonly icon: string | null;
  readonly format: string | null;
}

interface FlagSummary {
  readonly value: Scalar;
  readonly label: string;
  readonly visible: boolean;
}

interface ClothingSummary {
  readonly outfit: string | null;
  readonly items: Table<GarmentCondition>;
  readonly slot_to_item: Table<string>;
  readonly slot_state: Table<GarmentCondition>;
}

/** The state as a client shows it. Turns share the parts that did not change, so do not edit it. */
export interface StateSummary {
  readonly turn: number;
  readonly current_node: string;
  readonly present_characters: readonly string[];
  readonly time: Moment;
  readonly location: Readonly<Record<"id" | "name" | "zone" | "privacy", string>>;
  readonly meters: Table<Table<MeterSummary>>;
  readonly flags: Table<FlagSummary>;
  readonly modifiers: Table<readonly string[]>;
  readonly gates: Table<Table<boolean>>;
  readonly inventory: Table<Table<number>>;
  readonly clothing: Table<ClothingSummary>;
  readonly discovered: State["discovered"];
  readonly economy?: { readonly currency: string; readonly symbol: string };
}

// Most turns change no flag and no garment, and these two parts would be most of a turn's work.
const cachesOf = remembered((game: Game) => ({
  revealed: [...game.flags].filter(([, flag]) => flag.reveal_when && !flag.visible),
  flags: remembered((values: State["flags"]) =>
    mapValues(game.definition.flags, ({ label, visible }, id) => ({
      value: values[id],
      label: label ?? id,
      visible,
    })),
  ),
  slots: new Map(
    game.characters.all.map(({ id }) => [
      id,
      remembered((worn: CharacterState["worn"]) => {
        const slot_to_item = Object.fromEntries(
          slotsOf(game, id, worn).map(([slot, it]) => [slot, it.id]),
        );
        return { slot_to_item, slot_state: mapValues(slot_to_item, (item) => worn[item]) };
      }),
    ]),
  ),
}));

export function buildSummary(scope: Scope): StateSummary {
  const { game, state } = scope;
  const caches = cachesOf(game);
  const meters: Record<string, Table<MeterSummary>> = {};
  const modifiers: Record<string, string[]> = {};
  const gates: Record<string, Table<boolean>> = {};
  const inventory: Record<string, Table<number>> = {};
  const clothing: Record<string, ClothingSummary> = {};
  for (const character of game.characters.all) {
    const { id } = character;
    const now = state.characters[id];
    const shown: Record<string, MeterSummary> = {};
    for (const [
      name,
      { min, max, icon = null, format = null, visible, hidden_until },
    ] of character.meters) {
      if (hidden_until ? passes(scope, hidden_until) : visible)
        shown[name] = { value: now.meters[name], min, max, icon, format };
    }
    meters[id] = shown;
    if (now.modifiers.length > 0) modifiers[id] = now.modifiers.map((active) => active.id);
    if (character.gates.length > 0) gates[id] = now.gates;
    inventory[id] = now.inventory.items;
    const { slot_to_item = {}, slot_state = {} } = caches.slots.get(id)?.(now.worn) ?? {};
    clothing[id] = { outfit: now.outfit, items: now.worn, slot_to_item, slot_state };
  }

  const known = caches.flags(state.flags);
  const flags = caches.revealed.length > 0 ? { ...known } : known;
  for (const [id, { reveal_when }] of caches.revealed)
    if (reveal_when && passes(scope, reveal_when)) flags[id] = { ...known[id], visible: true };

  const { id, name, zone, privacy } = game.locations.at(state.location);
  const summary: { -readonly [Key in keyof StateSummary]: StateSummary[Key] } = {
    turn: state.turn,
    current_node: state.node,
    present_characters: state.present,
    time: momentOf(game, state),
    location: { id, name, zone: zone.id, privacy },
    meters,
    flags,
    modifiers,
    gates,
    inventory,
    clothing,
    discovered: state.discovered,
  };
  const { enabled, currency_name, currency_symbol } = game.definition.economy;
  if (enabled) summary.economy = { currency: currency_name, symbol: currency_symbol };
  return summary;
}
