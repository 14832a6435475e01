import { own } from "../collections.ts";
import type { Game } from "../content/game.ts";
import type { Garment, Item, Outfit } from "../content/world.ts";
import type { Actor, Refusal, Scope } from "../turn/turn.ts";
import { isLocked } from "./places.ts";

/** Anything that can be held. */
export type Goods =
  | { readonly kind: "items"; readonly thing: Item }
  | { readonly kind: "clothing"; readonly thing: Garment }
  | { readonly kind: "outfits"; readonly thing: Outfit };

/** With no type, an id is an item before a garment, and a garment before an outfit. */
export function goodsOf(
  game: Game,
  id: string,
  type?: "item" | "clothing" | "outfit",
): Goods | undefined {
  const item = (type ?? "item") === "item" && game.items.get(id);
  if (item) return { kind: "items", thing: item };
  const garment = (type ?? "clothing") === "clothing" && game.clothing.get(id);
  if (garment) return { kind: "clothing", thing: garment };
  const outfit = (type ?? "outfit") === "outfit" && game.outfits.get(id);
  return outfit ? { kind: "outfits", thing: outfit } : undefined;
}

export function lockRefusal(
  scope: Scope,
  who: string,
  { kind, thing }: Goods,
  actor: Actor,
): Refusal {
  if (actor === "author") return undefined;
  const { locks, characters } = scope.state;
  const byEffect = own(kind === "outfits" ? characters[who].outfit_locks : locks[kind], thing.id);
  return isLocked(scope, thing, byEffect) ? `${thing.name} is locked.` : undefined;
}

/** "You do" or "Mara does", to start a refusal with. */
export function subjectOf({ game }: Scope, who: string, ofYou: string, ofOther: string): string {
  return who === "player" ? `You ${ofYou}` : `${game.characters.at(who).name} ${ofOther}`;
}
