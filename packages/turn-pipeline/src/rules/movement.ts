import { didYouMean, quote } from "@tickwork/documents";
import { own } from "../collections.ts";
import { PLAYER } from "../content/characters.ts";
import { DIRECTIONS, type Direction } from "../content/fields.ts";
import type { Location } from "../content/game.ts";
import type { Connection } from "../content/world.ts";
import { holds } from "../expression/expression.ts";
import type { Refusal, Scope, Turn } from "../turn/turn.ts";
import { atPlayersPace, runClock } from "./clock.ts";
import { discoverLocation, discoverZone, isLocked, isShut } from "./places.ts";
import { methodsOf, routeOf, travelMinutes } from "./routes.ts";

type Party = readonly string[];

interface Trip {
  readonly kind: "move" | "goto" | "travel";
  readonly to: Location;
  readonly minutes: number;
  readonly method?: { readonly name: string; readonly active: boolean };
}

export function isBarred(scope: Scope, connection: Connection): boolean {
  return isLocked(scope, connection) || isShut(scope, scope.game.locations.at(connection.to));
}

export function wayTowards(scope: Scope, direction: Direction): Connection | undefined {
  const { game, state } = scope;
  return game.locations
    .at(state.location)
    .connections.find(
      (it) =>
        it.direction === direction &&
        state.discovered.locations.includes(it.to) &&
        !isBarred(scope, it),
    );
}

export function move(turn: Turn, direction: Direction, party: Party): Refusal {
  const way = wayTowards(turn, direction);
  return way
    ? follow(turn, way, party)
    : `There is no open way ${DIRECTIONS[direction]} from here.`;
}

/** Takes a connection that is known to be open. */
export function follow(turn: Turn, way: Connection, party: Party): Refusal {
  const to = turn.game.locations.at(way.to);
  return setOff(turn, { kind: "move", to, minutes: localMinutes(turn, to) }, party);
}

export function goTo(
  turn: Turn,
  id: string,
  party: Party,
  reach: "within zone" | "anywhere",
): Refusal {
  const { game, state } = turn;
  const to = game.locations.get(id);
  if (!to) return `There is no location ${quote(id)}.${didYouMean(id, state.discovered.locations)}`;
  if (reach === "within zone" && to.zone !== game.locations.at(state.location).zone)
    return `${to.name} is in another zone. Travel there instead.`;
  if (isShut(turn, to)) return `${to.name} is locked.`;
  return setOff(turn, { kind: "goto", to, minutes: localMinutes(turn, to) }, party);
}

export function travel(turn: Turn, id: string, by: string | undefined, party: Party): Refusal {
  const { game, state } = turn;
  const [from, to] = [game.locations.at(state.location), game.locations.get(id)];
  if (!to || to.zone === from.zone) return goTo(turn, id, party, "within zone");
  if (isShut(turn, to)) return `${to.name} is locked.`;
  const route = routeOf(game, from.zone, to.zone);
  if (!route) return `There is no route from ${from.zone.name} to ${to.zone.name}.`;
  if (game.definition.movement.use_entry_exit) {
    const names = (ids: readonly string[]): string =>
      ids.map((each) => game.locations.at(each).name).join(" or ");
    const [{ exits }, { entrances }] = [from.zone, to.zone];
    if (exits.length > 0 && !exits.includes(from.id))
      return `The way out of ${from.zone.name} is at ${names(exits)}.`;
    if (entrances.length > 0 && !entrances.includes(to.id))
      return `The way into ${to.zone.name} is at ${names(entrances)}.`;
  }
  const allowed = methodsOf(game, route);
  const method = allowed.find(({ name }) => name === (by ?? name));
  if (allowed.length === 0) return "The game has no method of travel.";
  if (!method)
    return `This route is by ${allowed.map(({ name }) => name).join(" or ")}, not ${quote(by)}.`;
  return setOff(
    turn,
    { kind: "travel", to, minutes: travelMinutes(game, route, method), method },
    party,
  );
}

function localMinutes({ game, state }: Scope, { zone }: Location): number {
  const { categories, defaults } = game.definition.time;
  const ofNode = game.nodes.at(state.node).time_behavior?.movement;
  return zone.time_cost ?? categories[zone.time_category ?? ofNode ?? defaults.movement];
}

function companionRefusal(scope: Scope, id: string, { kind, to, method }: Trip): Refusal {
  const character = scope.game.characters.get(id);
  if (!character) return `There is no character ${quote(id)}.`;
  if (!scope.state.present.includes(id)) return `${character.name} is not here.`;
  const { gates } = scope.state.characters[id];
  const { movement } = character;
  const suits = (methods: readonly string[]): boolean =>
    !method || methods.length === 0 || methods.includes(method.name);
  const isWilling =
    (own(gates, `follow_player_${kind}`) ?? own(gates, "follow_player") ?? true) &&
    (!movement ||
      movement.willing_locations.some((rule) => rule.location === to.id && holds(scope, rule)) ||
      movement.willing_zones.some(
        (rule) => rule.zone === to.zone.id && suits(rule.methods) && holds(scope, rule),
      ));
  return isWilling ? undefined : `${character.name} will not go to ${to.name}.`;
}

function setOff(turn: Turn, trip: Trip, party: Party): Refusal {
  const { state } = turn;
  const { to, minutes, method } = trip;
  const companions = party.length === 0 ? [] : [...new Set(party)].filter((id) => id !== PLAYER);
  for (const id of companions) {
    const refusal = companionRefusal(turn, id, trip);
    if (refusal) return refusal;
  }
  state.location = to.id;
  state.companions = companions;
  if (!state.discovered.zones.includes(to.zone.id)) discoverZone(turn, to.zone);
  discoverLocation(turn, to.id);

  const isActive = method?.active ?? true;
  if (turn.isCostSettled) {
    runClock(turn, isActive ? atPlayersPace(turn, minutes) : minutes);
  } else {
    turn.journey ??= { active: 0, passive: 0 };
    turn.journey[isActive ? "active" : "passive"] += minutes;
  }
  return undefined;
}
