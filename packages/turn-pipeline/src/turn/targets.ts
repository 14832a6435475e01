// What an action's ids stand for.
import { PLAYER } from "../content/characters.ts";
import type { Game } from "../content/game.ts";
import type { Offer } from "../content/offers.ts";
import { type Goods, goodsOf } from "../rules/goods.ts";
import type { Deal } from "../rules/shops.ts";
import type { State } from "../state/state.ts";
import type { CheckedAction } from "./action.ts";

/** The enabled choice with this id in the list last offered. */
export function offeredAs({ offers }: Game, { offered }: State, id: string): Offer | undefined {
  const entry = offered.find(({ key }) => offers.byKey.get(key)?.choice.id === id);
  return entry && !entry.disabled ? offers.byKey.get(entry.key) : undefined;
}

export function wearableOf(game: Game, id: string): Goods | undefined {
  return goodsOf(game, id, "clothing") ?? goodsOf(game, id, "outfit");
}

export function dealOf(
  game: Game,
  action: Extract<CheckedAction, { action_type: "shop_buy" | "shop_sell" }>,
): Deal | undefined {
  const goods = goodsOf(game, action.item_id);
  const isPurchase = action.action_type === "shop_buy";
  const merchant = (isPurchase ? action.extra?.source : action.target) ?? undefined;
  const count = action.extra?.count ?? 1;
  return (
    goods && { side: isPurchase ? "purchase" : "sell", customer: PLAYER, merchant, goods, count }
  );
}
