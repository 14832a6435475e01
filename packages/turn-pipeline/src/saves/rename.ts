// Carries a save over to the ids that the game's `was` fields give.
import { quote } from "@tickwork/documents";
import { type Log, mapValues, type Table } from "../collections.ts";
import { idsIn, keyOf } from "../content/offers.ts";
import type { Renames } from "../content/renames.ts";
import type { Holdings, Inventory, Kind, State } from "../state/state.ts";
import { GOODS, type Outline } from "./outline.ts";

const OWNERS: Table<string> = { meter: "character", stage: "arc" };

interface Saved {
  readonly state: State;
  readonly outline: Outline;
}

export function renameSaved(
  renames: Renames,
  { state, outline }: Saved,
  tell: (kind: string, id: string, message: string) => void,
): Saved {
  const of = (kind: string) => (id: string) => renames.get(kind)?.get(id) ?? id;
  const within = (kind: string, owner: string) => (id: string) =>
    idsIn(of(kind)(keyOf(of(OWNERS[kind])(owner), id)))[1];
  const keyed = (kind: string) => (key: string) => {
    const [owner = "", id = ""] = idsIn(key);
    if (kind === "choice") return keyOf(of("event")(of("node")(owner)), id);
    if (!Object.hasOwn(OWNERS, kind)) return of(kind)(key);
    return keyOf(of(OWNERS[kind])(owner), within(kind, owner)(id));
  };
  const list = (ids: readonly string[], rename: (id: string) => string) => [
    ...new Set(ids.map(rename)),
  ];
  const log = (pages: Log, rename: (id: string) => string): Log =>
    pages.map((it) => it.map(rename));
  const inventory = (old: Inventory): Inventory =>
    mapValues(GOODS, (kind, part) =>
      rekeyed(old[part as Kind], of(kind), (a, b) => a + b),
    ) as Inventory;
  const holdings = (old: Holdings): Holdings => ({
    inventory: inventory(old.inventory),
    stock: inventory(old.stock),
  });

  for (const [kind, ids] of Object.entries(outline.ids)) {
    for (const old of renames.has(kind) ? ids : []) {
      const id = keyed(kind)(old);
      if (idsIn(id).at(-1) !== idsIn(old).at(-1))
        tell(kind, id, `The ${kind} ${quote(old)} is now ${quote(id)}.`);
    }
  }

  const characters = mapValues(state.characters, (old, who) => ({
    ...old,
    ...holdings(old),
    meters: rekeyed(old.meters, within("meter", who)),
    modifiers: old.modifiers.map((it) => ({ ...it, id: of("modifier")(it.id) })),
    outfit: old.outfit && of("outfit")(old.outfit),
    worn: rekeyed(old.worn, of("garment")),
    granted: rekeyed(
      mapValues(old.granted, (ids) => list(ids, of("garment"))),
      of("outfit"),
    ),
    outfit_locks: rekeyed(old.outfit_locks, of("outfit")),
  }));
  const arcs = mapValues(state.arcs, ({ stage, history, spent }, arc) => ({
    stage: stage && within("stage", arc)(stage),
    history: log(history, within("stage", arc)),
    spent: list(spent, within("stage", arc)),
  }));
  const { discovered, unlocked, locks } = state;
  return {
    state: {
      ...state,
      node: of("node")(state.node),
      location: of("location")(state.location),
      flags: rekeyed(state.flags, of("flag")),
      characters: rekeyed(characters, of("character")),
      locations: rekeyed(mapValues(state.locations, holdings), of("location")),
      present: list(state.present, of("character")),
      companions: list(state.companions, of("character")),
      discovered: {
        zones: list(discovered.zones, of("zone")),
        locations: list(discovered.locations, of("location")),
      },
      unlocked: {
        actions: list(unlocked.actions, of("action")),
        endings: list(unlocked.endings, of("node")),
      },
      locks: {
        items: rekeyed(locks.items, of("item")),
        clothing: rekeyed(locks.clothing, of("garment")),
        zones: rekeyed(locks.zones, of("zone")),
        locations: rekeyed(locks.locations, of("location")),
        characters: rekeyed(locks.characters, of("character")),
      },
      cooldowns: rekeyed(state.cooldowns, of("event")),
      events_seen: list(state.events_seen, of("event")),
      events_now: list(state.events_now, of("event")),
      arcs: rekeyed(arcs, of("arc")),
      nodes_history: log(state.nodes_history, of("node")),
      events_history: log(state.events_history, of("event")),
    },
    outline: {
      ids: mapValues(outline.ids, (ids, kind) => list(ids, keyed(kind))),
      ranges: rekeyed(outline.ranges, keyed("meter")),
      placed: outline.placed.map((key) => {
        const [among, holder = "", part = "", kind = "", id = ""] = idsIn(key);
        const owner = of(among === "characters" ? "character" : "location")(holder);
        return keyOf(among ?? "", owner, part, kind, of(GOODS[kind as Kind])(id));
      }),
    },
  };
}

/** Where two ids become one, `join` merges their values. By default the one that already had the id wins. */
function rekeyed<Value>(
  table: Table<Value>,
  rename: (id: string) => string,
  join?: (a: Value, b: Value) => Value,
): Record<string, Value> {
  const values = new Map<string, Value>();
  for (const [old, value] of Object.entries(table)) {
    const id = rename(old);
    const other = values.get(id);
    values.set(
      id,
      other === undefined ? value : (join?.(other, value) ?? (id === old ? value : other)),
    );
  }
  return Object.fromEntries(values);
}
