import { quote } from "@tickwork/documents";
import { PLAYER } from "../content/characters.ts";
import { fill, tell } from "../expression/template.ts";
import { putOn, putOnOutfit, setCondition, takeOff, takeOffOutfit } from "../rules/clothing.ts";
import { runEffects } from "../rules/effects.ts";
import { goodsOf, lockRefusal } from "../rules/goods.ts";
import { carriedBy, drop, give, removeGoods, take, transferRefusal } from "../rules/inventory.ts";
import { follow, goTo, isBarred, move, travel } from "../rules/movement.ts";
import { NO_PRICE, trade } from "../rules/shops.ts";
import type { CheckedAction } from "../turn/action.ts";
import { dealOf, offeredAs, wearableOf } from "../turn/targets.ts";
import { type Refusal, type Turn, TurnError, warn } from "../turn/turn.ts";

type Of<Type> = Extract<CheckedAction, { action_type: Type }>;

export function executeAction(turn: Turn, action: CheckedAction): void {
  const refusal = attempt(turn, action);
  if (refusal === NO_PRICE) {
    // The fault is the author's, not the player's, and `totalOf` has said where it lies.
    const cause = turn.warnings.findLast(({ code }) => code === "bad_expression");
    throw new TurnError("bad_price", `${refusal} ${cause?.message ?? ""}`.trim(), cause);
  }
  if (refusal) throw new TurnError("action_refused", refusal);
}

const unknown = (id: string): string => `There is no item ${quote(id)}.`;

function attempt(turn: Turn, action: CheckedAction): Refusal {
  switch (action.action_type) {
    case "start":
    case "say":
    case "do":
      return undefined;
    case "choice":
      return choose(turn, action.choice_id);
    case "use":
      return use(turn, action.item_id);
    case "give":
      return present(turn, action);
    case "move":
      return move(turn, action.direction, action.with_characters ?? []);
    case "goto":
      return goTo(turn, action.location, action.with_characters ?? [], "within zone");
    case "travel":
      return travel(
        turn,
        action.location,
        action.extra?.method ?? undefined,
        action.with_characters ?? [],
      );
    case "shop_buy":
    case "shop_sell": {
      const deal = dealOf(turn.game, action);
      return deal ? trade(turn, deal, "player") : unknown(action.item_id);
    }
    case "inventory":
      return takeOrDrop(turn, action);
    case "clothing":
      return dress(turn, action);
  }
}

function choose(turn: Turn, id: string): Refusal {
  const { game, state } = turn;
  turn.offer = offeredAs(game, state, id);
  if (!turn.offer) {
    warn(turn, "choice_not_found", `The choice ${quote(id)} is not on offer.`);
    return undefined;
  }
  const { connection, owner, effects, reply = [] } = turn.offer;
  runEffects(turn, effects);
  turn.beats.push(...tell(turn, reply, turn.shown));
  if (!connection) return undefined;
  const isOpen = owner === state.location && !isBarred(turn, connection);
  return isOpen ? follow(turn, connection, []) : "That way is no longer open.";
}

function use(turn: Turn, id: string): Refusal {
  const goods = goodsOf(turn.game, id);
  if (!goods) return unknown(id);
  if (goods.kind !== "items") return `${goods.thing.name} is to be worn, not used.`;
  const refusal =
    transferRefusal(turn, carriedBy(PLAYER), undefined, goods, 1) ??
    lockRefusal(turn, PLAYER, goods, "player");
  if (refusal) return refusal;
  const { on_use, consumable, use_text } = goods.thing;
  runEffects(turn, on_use);
  if (consumable) removeGoods(turn, PLAYER, goods, 1);
  if (use_text) turn.summary = fill(turn, use_text);
  return undefined;
}

function present(turn: Turn, { item_id, target }: Of<"give">): Refusal {
  const goods = goodsOf(turn.game, item_id);
  if (!goods) return unknown(item_id);
  if (goods.kind === "items" && !goods.thing.can_give)
    return `${goods.thing.name} cannot be given away.`;
  if (!turn.state.present.includes(target))
    return `${turn.game.characters.get(target)?.name ?? quote(target)} is not here.`;
  return give(turn, PLAYER, target, goods, 1);
}

function takeOrDrop(turn: Turn, { item_id, extra: { op, count } }: Of<"inventory">): Refusal {
  const goods = goodsOf(turn.game, item_id);
  if (!goods) return unknown(item_id);
  if (op === "take") return take(turn, PLAYER, goods, count ?? 1, "player");
  if (goods.kind === "items" && !goods.thing.droppable)
    return `${goods.thing.name} cannot be dropped.`;
  return drop(turn, PLAYER, goods, count ?? 1);
}

function dress(turn: Turn, { item_id, extra }: Of<"clothing">): Refusal {
  const goods = wearableOf(turn.game, item_id);
  if (goods?.kind === "clothing") {
    if (extra.op === "state")
      return setCondition(turn, PLAYER, goods.thing, extra.condition, "player");
    if (extra.op === "take_off") return takeOff(turn, PLAYER, goods.thing);
    return putOn(turn, PLAYER, goods.thing, extra.condition ?? undefined, "player");
  }
  if (goods?.kind !== "outfits" || extra.op === "state")
    return `There is no garment ${quote(item_id)}.`;
  if (extra.op === "take_off") return takeOffOutfit(turn, PLAYER, goods.thing);
  return putOnOutfit(turn, PLAYER, goods.thing, "player");
}
