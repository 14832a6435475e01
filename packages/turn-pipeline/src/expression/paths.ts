import { type Log, mapValues, own, remembered, type Table } from "../collections.ts";
import { clockText, weekdayOf } from "../rules/calendar.ts";
import type { CharacterState } from "../state/state.ts";
import type { Scope } from "../turn/turn.ts";
import { member, type Value } from "./values.ts";

/** Gives the value under a root's first key, or all of the root without one. */
type Root = (scope: Scope, key?: Value) => Value;

function whole(read: (scope: Scope) => Value): Root {
  return (scope, key) => (key === undefined ? read(scope) : member(read(scope), key));
}

/** Works out only the entry that is asked for. */
function keyed<Entry>(
  tableOf: (scope: Scope) => Table<Entry>,
  read: (entry: Entry, scope: Scope) => Value,
): Root {
  return (scope, key) => {
    if (key === undefined) return mapValues(tableOf(scope), (entry) => read(entry, scope));
    const entry = typeof key === "object" ? undefined : own(tableOf(scope), `${key}`);
    return entry === undefined ? null : read(entry, scope);
  };
}

function perCharacter(read: (character: CharacterState) => Value): Root {
  return keyed(({ state }) => state.characters, read);
}

const TIME: Table<(scope: Scope) => Value> = {
  day: ({ state }) => state.day,
  slot: ({ state }) => state.slot,
  time_hhmm: ({ state }) => clockText(state.minute),
  weekday: ({ game, state }) => weekdayOf(game, state.day),
};

const flattened = remembered((log: Log) => log.flat());

export const ROOTS: Table<Root> = {
  time: keyed(
    () => TIME,
    (read, scope) => read(scope),
  ),
  turn: whole(({ state }) => state.turn),
  node: whole(({ state }) => ({ id: state.node })),
  location: whole(({ game, state }) => {
    const { id, name, zone, privacy } = game.locations.at(state.location);
    return { id, name, zone: zone.id, privacy };
  }),
  flags: whole(({ state }) => state.flags),
  meters: perCharacter(({ meters }) => meters),
  gates: perCharacter(({ gates }) => gates),
  characters: whole(({ game }) => [...game.characters.keys()]),
  present: whole(({ state }) => state.present),
  modifiers: perCharacter(({ modifiers }) => modifiers.map(({ id }) => id)),
  inventory: perCharacter(({ inventory }) => inventory),
  clothing: perCharacter(({ outfit, worn }) => ({ outfit, items: worn })),
  arcs: keyed(
    ({ state }) => state.arcs,
    ({ stage, history }) => ({
      stage,
      get history() {
        return flattened(history);
      },
    }),
  ),
  discovered: whole(({ state }) => state.discovered),
  unlocked: whole(({ state }) => state.unlocked),
};

export function readPath(scope: Scope, root: Root | undefined, keys: readonly Value[]): Value {
  let value = root ? root(scope, keys[0]) : null;
  for (let i = 1; i < keys.length; i++) value = member(value, keys[i]);
  return value;
}
