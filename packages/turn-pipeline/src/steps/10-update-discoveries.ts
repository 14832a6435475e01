import { remembered } from "../collections.ts";
import type { Game } from "../content/game.ts";
import { type Expression, passes } from "../expression/expression.ts";
import { discoverLocation, discoverZone, setListed } from "../rules/places.ts";
import type { Turn } from "../turn/turn.ts";

/** Only what has a rule, so that a turn costs no more in a game with many nodes. */
const watchedIn = remembered(({ zones, locations, actions, nodes }: Game) => ({
  zones: zones.all.filter(({ access }) => access?.discovered_when),
  locations: locations.all.filter(({ access }) => access?.discovered_when),
  actions: actions.all.filter(({ unlock_when }) => unlock_when),
  endings: nodes.all.filter(({ type, unlock_when }) => type === "ending" && unlock_when),
}));

export function updateDiscoveries(turn: Turn): void {
  const { state } = turn;
  const watched = watchedIn(turn.game);
  const isNew = (known: readonly string[], id: string, rule: Expression | undefined): boolean =>
    !known.includes(id) && passes(turn, rule as Expression);
  for (const zone of watched.zones)
    if (isNew(state.discovered.zones, zone.id, zone.access?.discovered_when))
      discoverZone(turn, zone);
  for (const { id, access, zone } of watched.locations) {
    if (zone.access?.hidden_until_discovered && !state.discovered.zones.includes(zone.id)) continue;
    if (isNew(state.discovered.locations, id, access?.discovered_when)) discoverLocation(turn, id);
  }
  for (const kind of ["actions", "endings"] as const) {
    for (const { id, unlock_when } of watched[kind])
      if (isNew(state.unlocked[kind], id, unlock_when)) setListed(turn, kind, id, true);
  }
}
