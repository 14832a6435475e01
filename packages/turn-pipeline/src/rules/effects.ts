// Effects change goods, clothes, modifiers, places and the clock, whose hooks are effects again.
// That recursion is the one import circle that biome.json allows in this package.
import type { Effect, Effects } from "../content/effects.ts";
import { holds } from "../expression/expression.ts";
import { fill } from "../expression/template.ts";
import { LIMITS } from "../limits.ts";
import {
  drawFraction,
  limitError,
  pickWeighted,
  type Refusal,
  type Turn,
  warn,
} from "../turn/turn.ts";
import { runClock } from "./clock.ts";
import {
  putOn,
  putOnOutfit,
  setCondition,
  setSlotCondition,
  takeOff,
  takeOffOutfit,
} from "./clothing.ts";
import { setFlag } from "./flags.ts";
import { withAmounts } from "./formulas.ts";
import { type Goods, goodsOf } from "./goods.ts";
import { addGoods, drop, give, removeGoods, take } from "./inventory.ts";
import { changeMeter } from "./meters.ts";
import { applyModifier, removeModifier } from "./modifiers.ts";
import { goTo, move, travel } from "./movement.ts";
import { setLocks } from "./places.ts";
import { trade } from "./shops.ts";

/** Runs an author's effects in order. One that cannot apply warns, and the rest go on. */
export function runEffects(turn: Turn, effects: Effects): void {
  if (effects.length === 0) return;
  if (++turn.effectDepth > LIMITS.effectDepth) {
    const message = `Effects are nested over ${LIMITS.effectDepth} levels deep. Do hooks set each other off in a loop?`;
    throw limitError(turn, message, effects[0].at);
  }
  for (const effect of effects) {
    if (++turn.effectCount > LIMITS.effectsPerTurn)
      throw limitError(turn, `One turn ran over ${LIMITS.effectsPerTurn} effects.`, effect.at);
    const isDue = holds(turn, effect);
    if (effect.type === "conditional") {
      runEffects(turn, isDue ? effect.then : effect.otherwise);
    } else if (isDue) {
      const ready = effect.formulas ? withAmounts(turn, effect) : effect;
      const refusal = typeof ready === "string" ? ready : apply(turn, ready);
      if (refusal) warn(turn, "effect_failed", `${effect.type} did nothing. ${refusal}`, effect.at);
    }
  }
  turn.effectDepth--;
}

function apply(turn: Turn, effect: Exclude<Effect, { type: "conditional" }>): Refusal {
  const { clothing, outfits, modifiers } = turn.game;
  switch (effect.type) {
    case "meter_change":
      return changeMeter(turn, effect);
    case "flag_set": {
      const { key, value, formulas } = effect;
      return setFlag(turn, key, typeof value === "string" && !formulas ? fill(turn, value) : value);
    }
    case "clothing_put_on":
      return putOn(turn, effect.target, clothing.at(effect.item), effect.condition, "author");
    case "clothing_take_off":
      return takeOff(turn, effect.target, clothing.at(effect.item));
    case "clothing_state":
      return setCondition(
        turn,
        effect.target,
        clothing.at(effect.item),
        effect.condition,
        "author",
      );
    case "clothing_slot_state":
      return setSlotCondition(turn, effect.target, effect.slot, effect.condition);
    case "outfit_put_on":
      return putOnOutfit(turn, effect.target, outfits.at(effect.item), "author");
    case "outfit_take_off":
      return takeOffOutfit(turn, effect.target, outfits.at(effect.item));
    case "move":
      return move(turn, effect.direction, effect.with_characters);
    case "move_to":
      return goTo(turn, effect.location, effect.with_characters, "anywhere");
    case "travel_to":
      return travel(turn, effect.location, effect.method, effect.with_characters);
    case "apply_modifier":
      return applyModifier(turn, effect.target, modifiers.at(effect.modifier_id), effect);
    case "remove_modifier":
      return removeModifier(turn, effect.target, modifiers.at(effect.modifier_id));
    case "advance_time":
      runClock(turn, effect.minutes);
      return undefined;
    case "unlock":
    case "lock":
      setLocks(turn, effect);
      return undefined;
    case "goto":
      turn.queuedGoto = effect;
      return undefined;
    case "random":
      runEffects(turn, pickWeighted(effect.choices, (it) => it.weight, drawFraction(turn)).effects);
      return undefined;
    default:
      return applyToGoods(turn, effect);
  }
}

function applyToGoods(turn: Turn, effect: Extract<Effect, { count: number }>): Refusal {
  const { target, count } = effect;
  if (count === 0) return undefined;
  const goods = goodsOf(turn.game, effect.item, effect.item_type) as Goods;
  switch (effect.type) {
    case "inventory_add":
      return addGoods(turn, target, goods, count);
    case "inventory_remove":
      return removeGoods(turn, target, goods, count);
    case "inventory_take":
      return take(turn, target, goods, count, "author");
    case "inventory_drop":
      return drop(turn, target, goods, count);
    case "inventory_give":
      return give(turn, effect.source, target, goods, count);
    default: {
      const { source, price } = effect;
      const parties =
        effect.type === "inventory_purchase"
          ? ({ side: "purchase", customer: target, merchant: source } as const)
          : ({ side: "sell", customer: source, merchant: target } as const);
      return trade(turn, { ...parties, goods, count, price }, "author");
    }
  }
}
