// Locks and discovery.
import { including, own } from "../collections.ts";
import type { Effect } from "../content/effects.ts";
import type { Location } from "../content/game.ts";
import type { Zone } from "../content/world.ts";
import { type Condition, holds, isGiven } from "../expression/expression.ts";
import { LOCK_KINDS } from "../state/state.ts";
import { type Scope, type Turn, updateCharacter } from "../turn/turn.ts";

export type Lock = Condition & { readonly locked: boolean };

/** The latest effect decides; with none, the condition; with none, the `locked` field. */
export function isLocked(scope: Scope, lock: Lock | undefined, byEffect?: boolean): boolean {
  if (byEffect !== undefined || !lock) return byEffect ?? false;
  return isGiven(lock) ? !holds(scope, lock) : lock.locked;
}

export function isShut(scope: Scope, { id, access, zone }: Location): boolean {
  const { locks } = scope.state;
  return (
    isLocked(scope, zone.access, own(locks.zones, zone.id)) ||
    isLocked(scope, access, own(locks.locations, id))
  );
}

export function discoverLocation({ state }: Turn, id: string): void {
  const { zones, locations } = state.discovered;
  if (!locations.includes(id)) state.discovered = { zones, locations: [...locations, id] };
}

/** A location with no `access` block is discovered with its zone. */
export function discoverZone({ state }: Turn, zone: Zone): void {
  const { zones, locations } = state.discovered;
  const open = zone.locations.filter(({ access }) => !access).map(({ id }) => id);
  state.discovered = {
    zones: including(zones, zone.id),
    locations: [...new Set([...locations, ...open])],
  };
}

export function setListed(
  { state }: Turn,
  kind: "actions" | "endings",
  id: string,
  isListed: boolean,
): void {
  const old = state.unlocked[kind];
  const ids = isListed ? including(old, id) : old.filter((other) => other !== id);
  state.unlocked = { ...state.unlocked, [kind]: ids };
}

export function setLocks(turn: Turn, effect: Extract<Effect, { type: "lock" | "unlock" }>): void {
  const { game, state } = turn;
  const locked = effect.type === "lock";
  const marks = (ids: readonly string[]) => Object.fromEntries(ids.map((id) => [id, locked]));
  for (const kind of LOCK_KINDS) {
    if (effect[kind].length > 0)
      state.locks = { ...state.locks, [kind]: { ...state.locks[kind], ...marks(effect[kind]) } };
  }
  if (effect.outfits.length > 0) {
    const old = state.characters[effect.character].outfit_locks;
    updateCharacter(turn, effect.character, { outfit_locks: { ...old, ...marks(effect.outfits) } });
  }
  for (const kind of ["actions", "endings"] as const)
    for (const id of effect[kind]) setListed(turn, kind, id, !locked);
  if (locked) return;
  for (const id of effect.zones) discoverZone(turn, game.zones.at(id));
  for (const id of effect.locations) discoverLocation(turn, id);
}
