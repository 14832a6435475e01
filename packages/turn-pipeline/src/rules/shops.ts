import { quote } from "@tickwork/documents";
import { own } from "../collections.ts";
import type { Shop } from "../content/world.ts";
import { evaluate, passes } from "../expression/expression.ts";
import { type Actor, type Refusal, type Scope, type Turn, warn } from "../turn/turn.ts";
import { roundHalfUp } from "./calendar.ts";
import { type Goods, lockRefusal, subjectOf } from "./goods.ts";
import { carriedBy, type Store, shift, transferRefusal } from "./inventory.ts";
import { changeMeter } from "./meters.ts";
import { moneyText } from "./money.ts";

export interface Deal {
  /** From the customer's side. */
  readonly side: "purchase" | "sell";
  readonly customer: string;
  /** A character or a location. Default: the current location. */
  readonly merchant?: string | undefined;
  readonly goods: Goods;
  readonly count: number;
  readonly price?: number | undefined;
}

export interface Merchant extends Store {
  readonly name: string;
  readonly shop: Shop | undefined;
}

function merchantOf({ game, state }: Scope, id?: string): Merchant | undefined {
  const among = id !== undefined && game.characters.has(id) ? "characters" : "locations";
  const party = game[among].get(id ?? state.location);
  return party && { among, id: party.id, part: "stock", name: party.name, shop: party.shop };
}

/** The merchants that a player can trade with here. */
export function merchantsHere(scope: Scope): Merchant[] {
  return [undefined, ...scope.state.present.filter((id) => id !== "player")]
    .flatMap((id) => merchantOf(scope, id) ?? [])
    .filter(({ shop }) => shop);
}

/** What a deal costs. NaN, with a warning, if the shop's multiplier is no number from 0 up. */
export function totalOf(scope: Scope, { side, merchant, goods, count, price }: Deal): number {
  const shop = merchantOf(scope, merchant)?.shop;
  const rule = side === "purchase" ? shop?.multiplier_buy : shop?.multiplier_sell;
  const value = rule ? evaluate(scope, rule) : 1;
  if (typeof value === "number" && value >= 0 && value < Infinity)
    return roundHalfUp((price ?? goods.thing.value) * value * count * 100) / 100;
  if (rule && value !== undefined) {
    const message = `The price multiplier is ${quote(value)}, and must be a number from 0 up.`;
    warn(scope, "bad_expression", message, rule.at);
  }
  return Number.NaN;
}

export const NO_PRICE = "The price cannot be worked out.";

export function shopRefusal(scope: Scope, { shop }: Merchant, side: Deal["side"]): Refusal {
  if (!scope.game.definition.economy.enabled) return "This game has no buying or selling.";
  if (!shop) return undefined;
  if (shop.when && !passes(scope, shop.when)) return `${shop.name} is closed.`;
  const rule = side === "purchase" ? shop.can_sell : shop.can_buy;
  if (!rule || passes(scope, rule)) return undefined;
  return `${shop.name} is not ${side === "purchase" ? "selling" : "buying"} now.`;
}

function accessRefusal({ state }: Scope, { among, id, name, shop }: Merchant): Refusal {
  if (among === "locations" ? id !== state.location : !state.present.includes(id))
    return `${name} is not here.`;
  return shop ? undefined : `${name} has no shop.`;
}

/** Trades whole or not at all. */
export function trade(turn: Turn, deal: Deal, actor: Actor): Refusal {
  const { side, customer, goods, count } = deal;
  const merchant = merchantOf(turn, deal.merchant);
  if (!merchant) return `There is no merchant ${quote(deal.merchant)}.`;
  const trader = merchant.among === "characters" ? merchant.id : undefined;
  if (trader === customer) return "A trade needs two different parties.";
  // First, so that a multiplier draws the same number here as for the action's summary.
  const total = totalOf(turn, deal);
  if (Number.isNaN(total)) return NO_PRICE;
  if (!Number.isFinite(total)) return "The price is not a finite number.";

  const isPurchase = side === "purchase";
  const { shop } = merchant;
  const keeper = trader === undefined ? undefined : carriedBy(trader);
  const [from, to] = isPurchase
    ? [shop && merchant, carriedBy(customer)]
    : [carriedBy(customer), shop ? (shop.resell ? merchant : undefined) : keeper];
  const [payer, payee] = isPurchase ? [customer, trader] : [trader, customer];
  const refusal =
    (actor === "player" ? accessRefusal(turn, merchant) : undefined) ??
    shopRefusal(turn, merchant, side) ??
    (isPurchase ? lockRefusal(turn, customer, goods, actor) : undefined) ??
    transferRefusal(turn, from, to, goods, count) ??
    fundsRefusal(turn, payer, total);
  if (refusal) return refusal;
  pay(turn, payer, -total);
  pay(turn, payee, total);
  return shift(turn, from, to, goods, count);
}

function moneyOf({ state }: Scope, who: string | undefined): number | undefined {
  return who === undefined ? undefined : own(state.characters[who].meters, "money");
}

function fundsRefusal(scope: Scope, payer: string | undefined, total: number): Refusal {
  const money = moneyOf(scope, payer);
  // The margin forgives what binary fractions lose over a run of payments.
  if (payer === undefined || money === undefined || money >= total - 1e-9) return undefined;
  return `${subjectOf(scope, payer, "cannot", "cannot")} afford ${moneyText(scope.game, total)}.`;
}

function pay(turn: Turn, target: string | undefined, value: number): void {
  if (target !== undefined && moneyOf(turn, target) !== undefined)
    changeMeter(turn, { target, meter: "money", op: "add", value });
}
