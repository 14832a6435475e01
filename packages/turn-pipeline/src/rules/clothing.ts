import { quote } from "@tickwork/documents";
import { own, type Table } from "../collections.ts";
import type { GarmentCondition } from "../content/fields.ts";
import type { Game } from "../content/game.ts";
import type { Garment, Outfit } from "../content/world.ts";
import { countOf, isWorn } from "../state/state.ts";
import { type Actor, type Refusal, type Scope, type Turn, updateCharacter } from "../turn/turn.ts";
import { runEffects } from "./effects.ts";
import { lockRefusal, subjectOf } from "./goods.ts";

type Worn = Table<GarmentCondition>;

function garmentsOn(game: Game, worn: Worn): Garment[] {
  return Object.keys(worn)
    .filter((id) => worn[id] !== "removed")
    .map((id) => game.clothing.at(id));
}

function occupantOf(game: Game, worn: Worn, slot: string): Garment | undefined {
  return garmentsOn(game, worn).find(({ occupies }) => occupies.includes(slot));
}

/** Sets a garment's condition, and takes off whatever then shares a slot with it. */
export function withWorn(
  game: Game,
  old: Worn,
  id: string,
  condition: GarmentCondition,
): { worn: Worn; displaced: Garment[] } {
  const worn = { ...old };
  const displaced: Garment[] = [];
  for (const slot of condition === "removed" ? [] : game.clothing.at(id).occupies) {
    const other = occupantOf(game, worn, slot);
    if (!other || other.id === id) continue;
    worn[other.id] = "removed";
    displaced.push(other);
  }
  worn[id] = condition;
  return { worn, displaced };
}

function wear(turn: Turn, who: string, id: string, condition: GarmentCondition): Garment[] {
  const { worn, displaced } = withWorn(turn.game, turn.state.characters[who].worn, id, condition);
  updateCharacter(turn, who, { worn });
  return displaced;
}

function wearRefusal(scope: Scope, who: string, thing: Garment, actor: Actor): Refusal {
  if (countOf(scope.state.characters[who].inventory, "clothing", thing.id) === 0)
    return `${subjectOf(scope, who, "have", "has")} no ${thing.name}.`;
  return lockRefusal(scope, who, { kind: "clothing", thing }, actor);
}

function openRefusal({ can_open, name }: Garment, condition: GarmentCondition): Refusal {
  return condition === "opened" && !can_open ? `${name} cannot be opened.` : undefined;
}

const notWearing = (scope: Scope, who: string, name: string): string =>
  `${subjectOf(scope, who, "are", "is")} not wearing ${name}.`;

export function putOn(
  turn: Turn,
  who: string,
  garment: Garment,
  condition: GarmentCondition | undefined,
  actor: Actor,
): Refusal {
  const refusal =
    wearRefusal(turn, who, garment, actor) ?? (condition && openRefusal(garment, condition));
  if (refusal) return refusal;
  for (const other of wear(turn, who, garment.id, condition ?? garment.condition))
    runEffects(turn, other.on_take_off);
  runEffects(turn, garment.on_put_on);
  return undefined;
}

export function takeOff(turn: Turn, who: string, garment: Garment): Refusal {
  if (!isWorn(turn.state.characters[who], garment.id)) return notWearing(turn, who, garment.name);
  wear(turn, who, garment.id, "removed");
  runEffects(turn, garment.on_take_off);
  return undefined;
}

export function setCondition(
  turn: Turn,
  who: string,
  garment: Garment,
  condition: GarmentCondition,
  actor: Actor,
): Refusal {
  const old = own(turn.state.characters[who].worn, garment.id);
  if (!old) return notWearing(turn, who, garment.name);
  const isReturning = old === "removed" && condition !== "removed";
  const refusal =
    openRefusal(garment, condition) ??
    (isReturning ? wearRefusal(turn, who, garment, actor) : undefined);
  if (!refusal) wear(turn, who, garment.id, condition);
  return refusal;
}

export function setSlotCondition(
  turn: Turn,
  who: string,
  slot: string,
  condition: GarmentCondition,
): Refusal {
  const garment = occupantOf(turn.game, turn.state.characters[who].worn, slot);
  if (!garment) return notWearing(turn, who, `anything in the slot ${quote(slot)}`);
  return setCondition(turn, who, garment, condition, "author");
}

export function putOnOutfit(turn: Turn, who: string, outfit: Outfit, actor: Actor): Refusal {
  let refusal = lockRefusal(turn, who, { kind: "outfits", thing: outfit }, actor);
  for (const id of Object.keys(outfit.items))
    refusal ??= wearRefusal(turn, who, turn.game.clothing.at(id), actor);
  if (refusal) return refusal;
  for (const [id, condition] of Object.entries(outfit.items)) wear(turn, who, id, condition);
  updateCharacter(turn, who, { outfit: outfit.id });
  runEffects(turn, outfit.on_put_on);
  return undefined;
}

export function takeOffOutfit(turn: Turn, who: string, outfit: Outfit): Refusal {
  if (turn.state.characters[who].outfit !== outfit.id) return notWearing(turn, who, outfit.name);
  for (const id of Object.keys(outfit.items)) wear(turn, who, id, "removed");
  updateCharacter(turn, who, { outfit: null });
  runEffects(turn, outfit.on_take_off);
  return undefined;
}

/** Each occupied slot with its garment, in slot order. */
export function slotsOf(game: Game, who: string, worn: Worn): [slot: string, garment: Garment][] {
  const garments = garmentsOn(game, worn);
  // A garment may come from another character's wardrobe, and bring a slot of its own.
  const borrowed = garments.flatMap(({ occupies }) => occupies).sort();
  return [...new Set([...game.characters.at(who).slots, ...borrowed])].flatMap((slot) => {
    const garment = garments.find(({ occupies }) => occupies.includes(slot));
    return garment ? [[slot, garment] as [string, Garment]] : [];
  });
}

/** How each garment that can be seen looks. */
export function appearanceOf({ game, state }: Scope, who: string): string[] {
  const { worn } = state.characters[who];
  const slots = slotsOf(game, who, worn);
  const isHidden = ([slot, garment]: [string, Garment]): boolean =>
    slots.some(
      ([, it]) => it !== garment && worn[it.id] === "intact" && it.conceals.includes(slot),
    );
  const seen = new Set(slots.filter((entry) => !isHidden(entry)).map(([, garment]) => garment));
  return [...seen].map(({ id, look, name }) => look[worn[id]] ?? look.intact ?? name);
}
