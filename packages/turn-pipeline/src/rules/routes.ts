import { remembered } from "../collections.ts";
import type { Game } from "../content/game.ts";
import type { Method, Zone } from "../content/world.ts";
import { roundHalfUp } from "./calendar.ts";

export interface Route {
  readonly distance: number;
  /** Empty allows all. */
  readonly methods: readonly string[];
}

const ANY_ROUTE: Route = { distance: 1, methods: [] };

const hasRoutes = remembered((game: Game) =>
  game.zones.all.some((it) => it.connections.length > 0),
);

export function routeOf(game: Game, from: Zone, { id }: Zone): Route | undefined {
  if (!hasRoutes(game)) return ANY_ROUTE;
  return from.connections.find(
    ({ to, exceptions }) => (to.includes(id) || to.includes("all")) && !exceptions.includes(id),
  );
}

/** The methods that a route allows, with the usual one first. */
export function methodsOf(game: Game, { methods }: Route): Method[] {
  const allowed =
    methods.length > 0 ? methods.map((name) => game.methods.at(name)) : game.methods.all;
  return allowed.toSorted((a, b) => Number(b.name === "walk") - Number(a.name === "walk"));
}

export function travelMinutes(game: Game, { distance }: Route, method: Method): number {
  const { time_cost, speed, category = "" } = method;
  if (speed !== undefined) return roundHalfUp((distance / speed) * 60);
  return roundHalfUp(distance * (time_cost ?? game.definition.time.categories[category]));
}
