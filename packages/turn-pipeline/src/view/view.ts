// Reading a state between turns. Nothing here draws from a turn's generator.
import { remembered } from "../collections.ts";
import { PLAYER } from "../content/characters.ts";
import type { Game } from "../content/game.ts";
import type { Choice } from "../content/offers.ts";
import { fill } from "../expression/template.ts";
import { appearanceOf } from "../rules/clothing.ts";
import { type Goods, lockRefusal } from "../rules/goods.ts";
import { thresholdOf } from "../rules/meters.ts";
import { isShut } from "../rules/places.ts";
import { methodsOf, routeOf } from "../rules/routes.ts";
import { type Scene, sceneAt } from "../rules/scenes.ts";
import { type Merchant, merchantsHere, NO_PRICE, shopRefusal, totalOf } from "../rules/shops.ts";
import { startGame } from "../state/initial.ts";
import { type Inventory, isWorn, KINDS, type Kind, type State } from "../state/state.ts";
import { asOffered } from "../steps/13-build-choices.ts";
import { buildSummary, type StateSummary } from "../steps/14-build-summary.ts";
import { glance, type Scope } from "../turn/turn.ts";

export function summaryOf(game: Game, state: State): StateSummary {
  return buildSummary(glance(game, state));
}

/** The choices last offered. */
export function choicesOf(game: Game, state: State): Choice[] {
  const { offers } = game;
  return state.offered.flatMap(({ key, disabled }) => {
    const offer = offers.byKey.get(key);
    return offer ? [asOffered(glance(game, state), offer.choice, disabled)] : [];
  });
}

export interface Named {
  readonly id: string;
  readonly name: string;
}

/** A node as it reads in a state, by default that of a new game. */
export function sceneOf(game: Game, node: string, state: State = newGameOf(game)): Scene {
  return sceneAt(glance(game, state), node);
}

const newGameOf = remembered((game: Game) => startGame(game));

export interface Thing extends Named {
  readonly kind: Kind;
  readonly count: number;
  readonly description: string;
}

export interface ShopView extends Named {
  /** What to give as a trade's `source` or `target`. Null for the location's own shop. */
  readonly merchant: string | null;
  /** Why it will not sell now, if it will not. */
  readonly closed: string | null;
  readonly sells: readonly (Thing & { readonly price: number; readonly locked: boolean })[];
  readonly buys: readonly (Thing & { readonly price: number })[];
}

/** What the player can see and reach, by name. */
export interface Surroundings {
  readonly location: Named & { readonly description: string };
  readonly people: readonly (Named & {
    readonly appearance: readonly string[];
    /** The threshold label of each meter that has one. */
    readonly labels: Readonly<Record<string, string>>;
  })[];
  readonly carried: readonly (Thing & { readonly worn: boolean; readonly can: readonly Deed[] })[];
  readonly ground: readonly Thing[];
  readonly shops: readonly ShopView[];
  /** Discovered places in this zone, and those that a route leads to, with its methods. */
  readonly places: readonly (Named & {
    readonly zone: string;
    readonly locked: boolean;
    readonly methods: readonly string[] | null;
  })[];
}

export function goodsIn(game: Game, inventory: Inventory): (Goods & { count: number })[] {
  return KINDS.flatMap((kind) =>
    Object.entries(inventory[kind]).map(
      ([id, count]) => ({ kind, thing: game[kind].at(id), count }) as Goods & { count: number },
    ),
  );
}

function thingOf(scope: Scope, { kind, thing, count }: Goods & { count: number }): Thing {
  return {
    id: thing.id,
    name: thing.name,
    kind,
    count,
    description: fill(scope, thing.description ?? ""),
  };
}

/** What is worth offering to do with something carried. A turn may still refuse it. */
type Deed = "use" | "give" | "drop" | "put_on" | "take_off" | "open" | "close";

function deedsOf({ state }: Scope, { kind, thing }: Goods): Deed[] {
  const player = state.characters[PLAYER];
  if (kind === "outfits") return [player.outfit === thing.id ? "take_off" : "put_on"];
  if (kind === "clothing") {
    if (!isWorn(player, thing.id)) return ["put_on", "give", "drop"];
    if (player.worn[thing.id] !== "intact") return ["take_off", "close"];
    return thing.can_open ? ["take_off", "open"] : ["take_off"];
  }
  const isUsable = thing.on_use.length > 0 || thing.consumable || thing.use_text !== undefined;
  const deeds = { use: isUsable, give: thing.can_give, drop: thing.droppable };
  return (["use", "give", "drop"] as const).filter((deed) => deeds[deed]);
}

function shopView(scope: Scope, party: Merchant): ShopView {
  const { game, state } = scope;
  const merchant = party.among === "characters" ? party.id : undefined;
  const priced = (side: "purchase" | "sell", goods: Goods & { count: number }) => ({
    ...thingOf(scope, goods),
    price: totalOf(scope, { side, customer: PLAYER, merchant, goods, count: 1 }),
  });
  const hasPrice = ({ price }: { price: number }): boolean => !Number.isNaN(price);
  const refusal = shopRefusal(scope, party, "purchase");
  const stock = refusal ? [] : goodsIn(game, state[party.among][party.id].stock);
  const sells = stock.map((goods) => ({
    ...priced("purchase", goods),
    locked: lockRefusal(scope, PLAYER, goods, "player") !== undefined,
  }));
  const wanted = shopRefusal(scope, party, "sell")
    ? []
    : goodsIn(game, state.characters[PLAYER].inventory);
  return {
    id: party.id,
    name: party.shop?.name ?? party.name,
    merchant: merchant ?? null,
    closed: refusal ?? (sells.every(hasPrice) ? null : NO_PRICE),
    sells: sells.filter(hasPrice),
    buys: wanted.map((goods) => priced("sell", goods)).filter(hasPrice),
  };
}

export function surroundingsOf(game: Game, state: State): Surroundings {
  const scope = glance(game, state);
  const here = game.locations.at(state.location);
  const player = state.characters[PLAYER];
  return {
    location: {
      id: here.id,
      name: here.name,
      description: fill(scope, here.description ?? here.summary ?? ""),
    },
    people: state.present.map((id) => {
      const { name, appearance, meters } = game.characters.at(id);
      const labels = Object.entries(state.characters[id].meters).flatMap(([meter, value]) => {
        const label = thresholdOf(meters.get(meter), value);
        return label === null ? [] : [[meter, label]];
      });
      const looks = [...(appearance ? [fill(scope, appearance)] : []), ...appearanceOf(scope, id)];
      return { id, name, appearance: looks, labels: Object.fromEntries(labels) };
    }),
    carried: goodsIn(game, player.inventory).map((goods) => ({
      ...thingOf(scope, goods),
      can: deedsOf(scope, goods),
      worn:
        goods.kind === "outfits"
          ? player.outfit === goods.thing.id
          : goods.kind === "clothing" && isWorn(player, goods.thing.id),
    })),
    ground: goodsIn(game, state.locations[here.id].inventory).map((goods) => thingOf(scope, goods)),
    shops: merchantsHere(scope).map((party) => shopView(scope, party)),
    places: state.discovered.locations.flatMap((id) => {
      const place = game.locations.at(id);
      const route = place.zone === here.zone ? null : routeOf(game, here.zone, place.zone);
      if (route === undefined || place === here) return [];
      const methods = route && methodsOf(game, route).map(({ name }) => name);
      return [
        { id, name: place.name, zone: place.zone.name, locked: isShut(scope, place), methods },
      ];
    }),
  };
}
