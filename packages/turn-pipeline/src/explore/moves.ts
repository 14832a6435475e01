// What an automatic player can do besides the choices on offer.
import { PLAYER } from "../content/characters.ts";
import type { Game } from "../content/game.ts";
import { isShut } from "../rules/places.ts";
import { methodsOf, routeOf } from "../rules/routes.ts";
import { merchantsHere } from "../rules/shops.ts";
import { isWorn, type State } from "../state/state.ts";
import type { Action } from "../turn/action.ts";
import { glance } from "../turn/turn.ts";
import { goodsIn } from "../view/view.ts";

export interface Move {
  /** The same for the same deed in any state. */
  readonly key: string;
  readonly action: Action;
  readonly weight: number;
}

/** For deeds that mostly undo progress, or that there are very many of. */
const SELDOM = 0.15;

const WAIT: Move = { key: "wait", action: { action_type: "do", action_text: "wait" }, weight: 1 };

/** Some may be refused. Trying one costs less than knowing beforehand. */
export function worldMoves(game: Game, state: State): Move[] {
  const scope = glance(game, state);
  const moves = [WAIT];
  const add = (weight: number, action: Action, ...ids: string[]): void => {
    moves.push({ key: `${action.action_type} ${ids.join(" ")}`, action, weight });
  };
  const player = state.characters[PLAYER];
  const others = state.present.filter((id) => id !== PLAYER);
  const merchants = merchantsHere(scope);

  for (const { kind, thing } of goodsIn(game, player.inventory)) {
    const item_id = thing.id;
    if (kind === "items") {
      if (thing.on_use.length > 0 || thing.consumable)
        add(1, { action_type: "use", item_id }, item_id);
      for (const target of thing.can_give ? others : [])
        add(
          thing.on_give.length > 0 ? 1 : SELDOM,
          { action_type: "give", item_id, target },
          item_id,
          target,
        );
      if (thing.droppable)
        add(SELDOM, { action_type: "inventory", item_id, extra: { op: "drop" } }, "drop", item_id);
    } else {
      const isOn = kind === "outfits" ? player.outfit === item_id : isWorn(player, item_id);
      const op = isOn ? "take_off" : "put_on";
      add(isOn ? SELDOM : 1, { action_type: "clothing", item_id, extra: { op } }, op, item_id);
      for (const condition of isOn && kind === "clothing" ? ["opened", "displaced"] : [])
        add(
          SELDOM / 4,
          { action_type: "clothing", item_id, extra: { op: "state", condition } },
          condition,
          item_id,
        );
    }
    for (const { among, id } of merchants) {
      const target = among === "characters" && { target: id };
      add(SELDOM, { action_type: "shop_sell", item_id, ...target }, item_id, id);
    }
  }
  for (const { thing } of goodsIn(game, state.locations[state.location].inventory))
    add(
      3,
      { action_type: "inventory", item_id: thing.id, extra: { op: "take" } },
      "take",
      thing.id,
    );
  for (const { among, id } of merchants) {
    const extra = among === "characters" && { extra: { source: id } };
    for (const { thing } of goodsIn(game, state[among][id].stock))
      add(1.5, { action_type: "shop_buy", item_id: thing.id, ...extra }, thing.id, id);
  }

  const here = game.locations.at(state.location);
  for (const location of state.discovered.locations) {
    const place = game.locations.at(location);
    if (place === here || isShut(scope, place)) continue;
    const go = (action: Action, ...ids: string[]): void => {
      add(1, action, location, ...ids);
      for (const id of others)
        add(SELDOM, { ...action, with_characters: [id] }, location, ...ids, id);
    };
    const route = place.zone !== here.zone && routeOf(game, here.zone, place.zone);
    if (place.zone === here.zone) go({ action_type: "goto", location });
    if (!route || !isOnTheWay(game, here.id, here.zone.exits)) continue;
    if (!isOnTheWay(game, location, place.zone.entrances)) continue;
    for (const { name: method } of methodsOf(game, route))
      go({ action_type: "travel", location, extra: { method } }, method);
  }
  return moves;
}

function isOnTheWay({ definition }: Game, id: string, gates: readonly string[]): boolean {
  return !definition.movement.use_entry_exit || gates.length === 0 || gates.includes(id);
}
