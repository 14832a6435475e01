// Makes a saved state one that the game can play: no id that it lacks, and a value for all it has.
import { quote } from "@tickwork/documents";
import { mapValues, own, type Table } from "../collections.ts";
import type { Character } from "../content/characters.ts";
import type { Game } from "../content/game.ts";
import { keyOf } from "../content/offers.ts";
import { isGiven } from "../expression/expression.ts";
import { withWorn } from "../rules/clothing.ts";
import { flagRefusal } from "../rules/flags.ts";
import { clamp } from "../rules/meters.ts";
import { startGame } from "../state/initial.ts";
import type { CharacterState, Holdings, Inventory, Kind, State } from "../state/state.ts";
import { GOODS, type Outline, placementsIn } from "./outline.ts";

/** Tells the player of something that was done to their playthrough. */
type Adjust = (kind: string, id: string, message: string) => void;

interface Fitting {
  readonly game: Game;
  readonly outline: Outline;
  readonly adjust: Adjust;
}

interface Known {
  has(id: string): boolean;
}

const among = (ids: readonly string[], known: Known): string[] => ids.filter((id) => known.has(id));

function kept<Value>(table: Table<Value>, known: Known): Record<string, Value> {
  return Object.fromEntries(Object.entries(table).filter(([id]) => known.has(id)));
}

export function fitState(game: Game, saved: State, outline: Outline, adjust: Adjust): State {
  const fitting = { game, outline, adjust };
  const fresh = startGame(game);
  const state: State = {
    ...saved,
    flags: mapValues(fresh.flags, (usual, id) => {
      const value = own(saved.flags, id) ?? usual;
      const refusal = value !== usual && flagRefusal(game.flags.at(id), id, value);
      if (refusal) adjust("flag", id, `${refusal} It is now ${quote(usual)}.`);
      return refusal ? usual : value;
    }),
    characters: mapValues(fresh.characters, (usual, id) => {
      const old = own(saved.characters, id);
      return old ? fitCharacter(fitting, game.characters.at(id), old) : usual;
    }),
    locations: mapValues(fresh.locations, (usual, id) => {
      const old = own(saved.locations, id);
      return old ? fitHoldings(fitting, id, old) : usual;
    }),
    arcs: mapValues(fresh.arcs, (usual, id) => {
      const { stage, history, spent } = own(saved.arcs, id) ?? usual;
      const stages = new Set(game.arcs.at(id).stages.map((it) => it.id));
      if (stage === null || stages.has(stage))
        return { stage, history, spent: among(spent, stages) };
      const last = among(history.flat(), stages).at(-1) ?? null;
      adjust("arc", id, `The arc ${quote(id)} goes back to ${last ? quote(last) : "its start"}.`);
      return { stage: last, history, spent: among(spent, stages) };
    }),
    present: among(saved.present, game.characters),
    companions: among(saved.companions, game.characters),
    discovered: {
      zones: among(saved.discovered.zones, game.zones),
      locations: among(saved.discovered.locations, game.locations),
    },
    unlocked: {
      actions: among(saved.unlocked.actions, game.actions),
      endings: saved.unlocked.endings.filter((id) => game.nodes.get(id)?.type === "ending"),
    },
    locks: mapValues(saved.locks, (marks, kind) =>
      kept(marks, game[kind as keyof State["locks"]]),
    ) as State["locks"],
    cooldowns: kept(saved.cooldowns, game.events),
    events_seen: among(saved.events_seen, game.events),
    events_now: among(saved.events_now, game.events),
    offered: saved.offered.filter(({ key }) => game.offers.byKey.has(key)),
  };

  // Goods that were sold or taken stay so. Only what the author has placed since then appears.
  const placed = new Set(outline.placed);
  for (const { key, among, holder, part, kind, id, count } of placementsIn(fresh)) {
    const counts: Record<string, number> = state[among][holder][part][kind];
    if (placed.has(key) || Object.hasOwn(counts, id)) continue;
    counts[id] = count;
    adjust(GOODS[kind], id, `${holderText(holder, part)} gains ${count} ${quote(id)}.`);
  }
  return state;
}

function holderText(id: string, part: keyof Holdings): string {
  return part === "stock" ? `The shop of ${quote(id)}` : quote(id);
}

function fitHoldings({ game, adjust }: Fitting, holder: string, old: Holdings): Holdings {
  const fitted = (part: keyof Holdings): Inventory => {
    const counts = (kind: Kind): Table<number> => {
      for (const [id, count] of Object.entries(old[part][kind])) {
        if (!game[kind].has(id))
          adjust(GOODS[kind], id, `${holderText(holder, part)} loses ${count} ${quote(id)}.`);
      }
      return kept(old[part][kind], game[kind]);
    };
    return { items: counts("items"), clothing: counts("clothing"), outfits: counts("outfits") };
  };
  return { inventory: fitted("inventory"), stock: fitted("stock") };
}

function fitCharacter(fitting: Fitting, character: Character, old: CharacterState): CharacterState {
  const { game, outline, adjust } = fitting;
  const who = character.id;
  const meters = Array.from(character.meters, ([id, { min, max, default: usual }]) => {
    const value = own(old.meters, id) ?? usual;
    const key = keyOf(who, id);
    // An effect may take a meter out of its range on purpose, so only a new range cuts it.
    const isSameRange = `${own(outline.ranges, key)}` === `${min},${max}`;
    const fitted = isSameRange ? value : clamp(value, min, max);
    if (fitted !== value)
      adjust(
        "meter",
        key,
        `The meter ${quote(key)} goes from ${value} to ${fitted}, to fit its range.`,
      );
    return [id, fitted];
  });

  const modifiers = old.modifiers.filter(({ id, automatic }) => {
    const modifier = game.modifiers.get(id);
    // Nothing would ever remove an automatic modifier that has lost its condition.
    const stays = modifier && (!automatic || isGiven(modifier));
    if (!stays) adjust("modifier", id, `${quote(who)} loses the modifier ${quote(id)}.`);
    return stays;
  });

  let worn: CharacterState["worn"] = {};
  for (const [id, condition] of Object.entries(kept(old.worn, game.clothing))) {
    const next = withWorn(game, worn, id, condition);
    for (const other of next.displaced)
      adjust(
        "garment",
        other.id,
        `${quote(who)} takes off ${quote(other.id)}, which now shares a slot with ${quote(id)}.`,
      );
    worn = next.worn;
  }
  return {
    ...fitHoldings(fitting, who, old),
    meters: Object.fromEntries(meters),
    gates: kept(old.gates, new Set(character.gates.map(({ id }) => id))),
    modifiers,
    outfit: old.outfit !== null && game.outfits.has(old.outfit) ? old.outfit : null,
    worn,
    granted: mapValues(kept(old.granted, game.outfits), (ids) => among(ids, game.clothing)),
    outfit_locks: kept(old.outfit_locks, game.outfits),
    memories: old.memories,
  };
}
