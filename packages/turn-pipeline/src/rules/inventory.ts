import { own, without } from "../collections.ts";
import type { Effects } from "../content/effects.ts";
import { LIMITS } from "../limits.ts";
import { countOf, type Holdings, type Inventory, isWorn } from "../state/state.ts";
import {
  type Actor,
  put,
  type Refusal,
  type Scope,
  type Turn,
  updateCharacter,
} from "../turn/turn.ts";
import { runEffects } from "./effects.ts";
import { type Goods, lockRefusal, subjectOf } from "./goods.ts";

/** Somewhere that goods can be: on a character, on the ground, or in either's shop. */
export interface Store {
  readonly among: "characters" | "locations";
  readonly id: string;
  readonly part: keyof Holdings;
}

export const carriedBy = (id: string): Store => ({ among: "characters", id, part: "inventory" });
const groundAt = (id: string): Store => ({ among: "locations", id, part: "inventory" });
const isCarried = ({ among, part }: Store): boolean =>
  among === "characters" && part === "inventory";

function heldIn({ state }: Scope, { among, id, part }: Store, { kind, thing }: Goods): number {
  return countOf(state[among][id][part], kind, thing.id);
}

function roomIn(store: Store, goods: Goods): number {
  return isCarried(store) && goods.kind === "items" && !goods.thing.stackable ? 1 : LIMITS.count;
}

function withCount(inventory: Inventory, { kind, thing: { id } }: Goods, count: number): Inventory {
  const counts = count > 0 ? { ...inventory[kind], [id]: count } : without(inventory[kind], id);
  return { ...inventory, [kind]: counts };
}

/** Changes a count, with all that follows from it. The hooks that are due join `hooks`. */
function adjust(turn: Turn, store: Store, goods: Goods, change: number, hooks: Effects[]): void {
  const { among, id: who, part } = store;
  const old = heldIn(turn, store, goods);
  const count = Math.max(0, Math.min(old + change, Math.max(old, roomIn(store, goods))));
  if (count === old) return;
  const holder = turn.state[among][who];
  put(turn, among, who, { ...holder, [part]: withCount(holder[part], goods, count) });
  if (!isCarried(store)) return;

  const { id } = goods.thing;
  const character = turn.state.characters[who];
  if (goods.kind === "clothing" && count === 0 && isWorn(character, id)) {
    updateCharacter(turn, who, { worn: { ...character.worn, [id]: "removed" } });
    hooks.push(goods.thing.on_take_off);
  }
  hooks.push(count > old ? goods.thing.on_get : goods.thing.on_lost);
  if (goods.kind !== "outfits") return;

  const piece = (id: string): Goods => ({ kind: "clothing", thing: turn.game.clothing.at(id) });
  const granted = own(character.granted, id) ?? [];
  if (count === 0) {
    const outfit = character.outfit === id ? null : character.outfit;
    updateCharacter(turn, who, { outfit, granted: without(character.granted, id) });
    for (const each of granted) adjust(turn, store, piece(each), -1, hooks);
  } else if (count > old && goods.thing.grant_items) {
    const lacking = Object.keys(goods.thing.items).filter(
      (it) => heldIn(turn, store, piece(it)) === 0,
    );
    const all = [...new Set([...granted, ...lacking])];
    updateCharacter(turn, who, { granted: { ...character.granted, [id]: all } });
    for (const each of lacking) adjust(turn, store, piece(each), 1, hooks);
  }
}

/** An absent end stands for a party with endless stock and endless room. */
export function transferRefusal(
  scope: Scope,
  from: Store | undefined,
  to: Store | undefined,
  goods: Goods,
  count: number,
): Refusal {
  const { name } = goods.thing;
  const held = from ? heldIn(scope, from, goods) : count;
  if (from && held < count) {
    const amount = `${held === 0 ? "no" : `only ${held}`} ${name}`;
    if (isCarried(from)) return `${subjectOf(scope, from.id, "have", "has")} ${amount}.`;
    return from.part === "stock" ? `The shop has ${amount}.` : `There is ${amount} here.`;
  }
  if (!to || heldIn(scope, to, goods) + count <= roomIn(to, goods)) return undefined;
  if (!isCarried(to)) return `There is no room for more ${name}.`;
  return `${subjectOf(scope, to.id, "can", "can")} hold only ${roomIn(to, goods)} ${name}.`;
}

/** Both counts change before any hook runs, so that no hook sees half a transfer. */
export function shift(
  turn: Turn,
  from: Store | undefined,
  to: Store | undefined,
  goods: Goods,
  count: number,
): undefined {
  const hooks: Effects[] = [];
  if (from) adjust(turn, from, goods, -count, hooks);
  if (to) adjust(turn, to, goods, count, hooks);
  for (const hook of hooks) runEffects(turn, hook);
}

function transfer(turn: Turn, from: Store, to: Store, goods: Goods, count: number): Refusal {
  return transferRefusal(turn, from, to, goods, count) ?? shift(turn, from, to, goods, count);
}

export function addGoods(turn: Turn, who: string, goods: Goods, count: number): Refusal {
  return shift(turn, undefined, carriedBy(who), goods, count);
}

export function removeGoods(turn: Turn, who: string, goods: Goods, count: number): Refusal {
  return shift(turn, carriedBy(who), undefined, goods, count);
}

export function take(turn: Turn, who: string, goods: Goods, count: number, actor: Actor): Refusal {
  return (
    lockRefusal(turn, who, goods, actor) ??
    transfer(turn, groundAt(turn.state.location), carriedBy(who), goods, count)
  );
}

export function drop(turn: Turn, who: string, goods: Goods, count: number): Refusal {
  return transfer(turn, carriedBy(who), groundAt(turn.state.location), goods, count);
}

export function give(
  turn: Turn,
  giver: string,
  taker: string,
  goods: Goods,
  count: number,
): Refusal {
  if (giver === taker) return "A gift needs two different characters.";
  const refusal = transfer(turn, carriedBy(giver), carriedBy(taker), goods, count);
  if (!refusal && goods.kind === "items") runEffects(turn, goods.thing.on_give);
  return refusal;
}
