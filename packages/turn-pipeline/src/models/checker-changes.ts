// Checks one entry of a Checker's reply, and runs it under the same rules as a player's action.

import { check, formatProblem, quote } from "@tickwork/documents";
import * as z from "zod";
import { appended } from "../collections.ts";
import { type Meter, PLAYER } from "../content/characters.ts";
import { meterOperation } from "../content/effects.ts";
import { count, direction, garmentCondition, minutes, scalar } from "../content/fields.ts";
import { putOn, setCondition, setSlotCondition, takeOff } from "../rules/clothing.ts";
import { setFlag } from "../rules/flags.ts";
import { goodsOf } from "../rules/goods.ts";
import { addGoods, drop, give, removeGoods, take } from "../rules/inventory.ts";
import { changeMeter, operate } from "../rules/meters.ts";
import { applyModifier, removeModifier } from "../rules/modifiers.ts";
import { goTo, move, travel } from "../rules/movement.ts";
import { discoverLocation, discoverZone, setListed } from "../rules/places.ts";
import { type Deal, totalOf, trade } from "../rules/shops.ts";
import { glance, type Refusal, type Turn, updateCharacter, warn } from "../turn/turn.ts";
import type { Allowance } from "./allowance.ts";
import type { Section } from "./checker-entries.ts";
import { plainText } from "./plain-text.ts";

type Change = (turn: Turn, fields: unknown, allowance: Allowance) => Refusal;

function change<Shape extends z.core.$ZodShape>(
  shape: Shape,
  apply: (turn: Turn, fields: z.output<z.ZodObject<Shape>>, allowance: Allowance) => Refusal,
): Change {
  const schema = z.object(shape);
  return (turn, fields, allowance) => {
    const checked = check(schema, fields);
    return checked.ok ? apply(turn, checked.data, allowance) : formatProblem(checked.problems[0]);
  };
}

const id = z.string();
const maybe = id.nullish();
const missing = (what: string, name: unknown): string =>
  name === undefined || name === null
    ? `It names no ${what}.`
    : `There is no ${what} ${quote(name)}.`;

/** Runs `apply` if the game has such a character. */
function on(turn: Turn, who: string | null | undefined, apply: (who: string) => Refusal): Refusal {
  return who && turn.game.characters.has(who) ? apply(who) : missing("character", who);
}

const signed = z.string().regex(/^\s*[+=-]\s*-?\d+(\.\d+)?\s*$/, 'Expected "+N", "-N" or "=N".');

const meters = change(
  {
    target: id,
    meter: id,
    value: z.union([z.number(), signed]),
    operation: meterOperation.nullish(),
  },
  (turn, { target, meter, value, operation }, allowance) =>
    on(turn, target, () => {
      if (!turn.game.characters.at(target).meters.has(meter)) return missing("meter", meter);
      const amount = typeof value === "number" ? value : Number(value.replace(/[=\s]/g, ""));
      const op = `${value}`.includes("=") ? "set" : (operation ?? "add");
      const now = turn.state.characters[target].meters[meter];
      const delta =
        op === "add" ? amount : op === "subtract" ? -amount : operate(op, now, amount) - now;
      if (!Number.isFinite(delta)) return "The result is not a finite number.";
      const step = allowance.stepOf(target, meter);
      const { delta_cap_per_turn: cap = Infinity } = turn.game.characters
        .at(target)
        .meters.get(meter) as Meter;
      // The meter's own cap cuts a change without a warning, as it does an author's.
      const allowed = step < cap ? allowance.room(target, meter, delta) : delta;
      if (allowed !== delta) {
        const message = `The Checker's change of ${delta} to ${target}.${meter} was cut to ${allowed + 0}. See models.checker.may_change.meters.`;
        warn(turn, "checker_limited", message);
      }
      allowance.spend(target, meter, allowed);
      return changeMeter(turn, { target, meter, op: "add", value: allowed, cap_per_turn: true });
    }),
);

const flags = change({ key: id, value: scalar }, (turn, { key, value }, allowance) => {
  if (!turn.game.flags.has(key)) return missing("flag", key);
  const refusal = allowance.refusal("flags", key);
  if (refusal && !allowance.stagedFlags.includes(key)) return refusal;
  if (refusal)
    warn(turn, "checker_limited", `The mock set a flag that a real Checker could not. ${refusal}`);
  return setFlag(turn, key, typeof value === "string" ? plainText(value) : value);
});

const inventory = change(
  {
    op: z.enum(["add", "remove", "take", "drop", "give", "purchase", "sell"]),
    item: id,
    item_type: z.enum(["item", "clothing", "outfit"]).nullish(),
    count: count.nullish(),
    price: z.number().min(0).nullish(),
    ...{ owner: maybe, from: maybe, to: maybe, buyer: maybe, seller: maybe },
  },
  (turn, { op, item, item_type, owner, from, to, buyer, seller, ...numbers }, allowance) => {
    const goods = goodsOf(turn.game, item, item_type ?? undefined);
    if (!goods) return missing("item", item);
    const count = numbers.count ?? 1;
    const isTransfer = op !== "add" && op !== "remove";
    if (!(isTransfer && allowance.allowsTransfer(item)) && !allowance.allows("items", item))
      return allowance.refusal("items", item);
    const isKept =
      goods.kind === "items" &&
      ((op === "drop" && !goods.thing.droppable) ||
        (op === "give" && (from ?? owner) === PLAYER && !goods.thing.can_give));
    if (isKept && !allowance.isUnlimited) return `${goods.thing.name} cannot be parted with.`;
    return allowance.withGoods(goods, count, () => {
      switch (op) {
        case "add":
          return on(turn, owner ?? to, (who) => addGoods(turn, who, goods, count));
        case "remove":
          return on(turn, owner ?? from, (who) => removeGoods(turn, who, goods, count));
        case "take":
          return on(turn, owner ?? to ?? from ?? PLAYER, (who) =>
            take(turn, who, goods, count, "player"),
          );
        case "drop":
          return on(turn, owner ?? from ?? PLAYER, (who) => drop(turn, who, goods, count));
        case "give":
          return on(turn, from ?? owner, (giver) =>
            on(turn, to, (taker) => give(turn, giver, taker, goods, count)),
          );
        default: {
          const [customer, merchant] = op === "purchase" ? [buyer, seller] : [seller, buyer];
          const terms = { side: op, goods, count, price: numbers.price ?? undefined };
          return on(turn, customer ?? PLAYER, (customer) =>
            tradeAtOwnPrice(
              turn,
              { ...terms, customer, merchant: merchant ?? undefined },
              allowance,
            ),
          );
        }
      }
    });
  },
);

/** What a price of the Checker's own saves or costs the customer counts as a change of money. */
function tradeAtOwnPrice(turn: Turn, deal: Deal, allowance: Allowance): Refusal {
  const totalAt = (price?: number): number =>
    totalOf(glance(turn.game, turn.state, turn.rng), { ...deal, price });
  const gain = (totalAt(deal.price) - totalAt()) * (deal.side === "sell" ? 1 : -1);
  if (Number.isFinite(gain) && allowance.room(deal.customer, "money", gain) !== gain)
    return "The price is further from the shop's than the Checker may move money. See models.checker.may_change.meters.";
  const refusal = trade(turn, deal, "player");
  if (!refusal) allowance.spend(deal.customer, "money", gain);
  return refusal;
}

const clothing = change(
  {
    character: maybe,
    target: maybe,
    type: maybe,
    item: maybe,
    slot: maybe,
    state: garmentCondition.nullish(),
  },
  (turn, { character, target, type, item, slot, state }, allowance) =>
    allowance.switchRefusal("clothing") ??
    on(turn, character ?? target, (who) => {
      if (type !== "put_on" && type !== "take_off" && type !== "item_state") {
        if (!slot || !state) return "It needs a type, or a slot and a state.";
        return setSlotCondition(turn, who, slot, state);
      }
      const garment = turn.game.clothing.get(item ?? "");
      if (!garment) return missing("garment", item);
      if (type === "put_on") return putOn(turn, who, garment, state ?? undefined, "player");
      if (type === "take_off") return takeOff(turn, who, garment);
      return state ? setCondition(turn, who, garment, state, "player") : "It names no state.";
    }),
);

const movement = change(
  {
    type: z.enum(["move", "move_to", "travel_to"]),
    direction: direction.nullish(),
    location: maybe,
    method: maybe,
    with: z.array(id).nullish(),
  },
  (turn, { type, direction, location, method, ...rest }, allowance) => {
    const party = rest.with ?? [];
    // Arriving discovers a place, so it needs the same permission as a discovery.
    const place = type === "move" ? undefined : turn.game.locations.get(location ?? "");
    const { zones, locations } = turn.state.discovered;
    const refusal =
      allowance.switchRefusal("movement") ??
      (place && !zones.includes(place.zone.id)
        ? allowance.refusal("places", place.zone.id)
        : undefined) ??
      (place && !locations.includes(place.id) ? allowance.refusal("places", place.id) : undefined);
    if (refusal) return refusal;
    if (type === "move") return direction ? move(turn, direction, party) : "It names no direction.";
    if (!location) return "It names no location.";
    if (type === "move_to") return goTo(turn, location, party, "within zone");
    return travel(turn, location, method ?? undefined, party);
  },
);

const modifiers = change(
  { op: id, modifier: id, target: id, duration: minutes.nullish() },
  (turn, { op, modifier: name, target, duration }, allowance) =>
    on(turn, target, () => {
      const modifier = turn.game.modifiers.get(name);
      if (!modifier) return missing("modifier", name);
      if (!allowance.allows("modifiers", name)) return allowance.refusal("modifiers", name);
      if (op === "remove") return removeModifier(turn, target, modifier);
      return applyModifier(turn, target, modifier, { duration: duration ?? undefined });
    }),
);

const discoveries = change(
  { kind: z.enum(["locations", "zones", "actions", "endings"]), id },
  (turn, { kind, id }, allowance) => {
    const { game } = turn;
    const exists = kind === "endings" ? game.nodes.get(id)?.type === "ending" : game[kind].has(id);
    if (!exists) return missing(kind.slice(0, -1), id);
    const refusal = allowance.refusal(
      kind === "zones" || kind === "locations" ? "places" : kind,
      id,
    );
    if (refusal) return refusal;
    if (kind === "zones") discoverZone(turn, game.zones.at(id));
    else if (kind === "locations") discoverLocation(turn, id);
    else setListed(turn, kind, id, true);
    return undefined;
  },
);

const character_memories = change(
  { target: id, text: id.min(1).max(2000) },
  (turn, { target, text }, allowance) =>
    allowance.switchRefusal("memories") ??
    on(turn, target, () => {
      if (target === PLAYER) return "Only other characters keep memories.";
      const { memories } = turn.state.characters[target];
      updateCharacter(turn, target, { memories: appended(memories, plainText(text)) });
      return undefined;
    }),
);

const narrative_summary = change({ text: id.max(20_000) }, ({ state }, { text }) => {
  state.narrative_summary = plainText(text);
  state.turns_since_summary = 0;
  return undefined;
});

export const CHANGES: Record<Section, Change> = {
  meters,
  flags,
  inventory,
  clothing,
  movement,
  modifiers,
  discoveries,
  character_memories,
  narrative_summary,
};
