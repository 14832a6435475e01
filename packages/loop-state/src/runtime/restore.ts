// Fits a save to a model that has been patched since. Nothing that a player holds is thrown away.
import { quote } from "@tickwork/documents/problems";
import { show } from "../live/faults.ts";
import type { Player } from "./player.ts";
import type { Layout } from "./program.ts";
import { type LuckOptions, traitNumber } from "./runner.ts";
import { type ById, checkState, entriesOf, type State } from "./state.ts";

/** A difference between a save and the model as it is now. */
export interface SaveChange {
  /** The first three are edits of the model. The others are what was done to the player's run. */
  readonly change: "added" | "gone" | "renamed" | "clamped" | "returned" | "adjusted";
  readonly kind: "pool" | "trait" | "count" | "edge";
  readonly id: string;
  readonly message: string;
  /** For a Pool or an edge, the amount that the change is about. */
  readonly amount?: number;
}

export interface Restored {
  readonly state: State;
  readonly changes: readonly SaveChange[];
}

type Report = (
  change: SaveChange["change"],
  kind: SaveChange["kind"],
  id: string,
  words: string,
  amount?: number,
) => void;

const NOUNS = { pool: "Pool", trait: "trait", count: "count", edge: "edge" };

/** One part of a save: what was in use, and what earlier patches had put aside. */
class Part<Value extends number | string> {
  readonly live: Map<string, Value>;
  readonly kept: Map<string, Value>;
  private readonly kind: SaveChange["kind"];
  private readonly report: Report;

  constructor(kind: SaveChange["kind"], report: Report, live?: ById<Value>, kept?: ById<Value>) {
    this.kind = kind;
    this.report = report;
    this.live = entriesOf(live);
    this.kept = entriesOf(kept);
  }

  has(id: string): boolean {
    return this.live.has(id) || this.kept.has(id);
  }

  rename(from: string, to: string): void {
    if (!this.has(to)) for (const map of [this.live, this.kept]) move(map, from, to);
  }

  /** The saved value, if there is one. */
  take(id: string): Value | undefined {
    const isBack = !this.live.has(id) && this.kept.has(id);
    const from = isBack ? this.kept : this.live;
    const value = from.get(id);
    from.delete(id);
    if (isBack) this.tell("returned", id, "is back, with the", value as Value, "that was kept");
    return value;
  }

  /** Puts aside all that was not taken. */
  keepRest(): void {
    for (const [id, value] of this.live) {
      this.kept.set(id, value);
      this.tell("gone", id, "is gone. Its", value, "is kept in the save");
    }
  }

  private tell(change: "returned" | "gone", id: string, ...words: [string, Value, string]): void {
    const [before, value, after] = words;
    const shown = typeof value === "number" ? show(value) : quote(value);
    const amount = this.kind === "pool" ? (value as number) : undefined;
    this.report(change, this.kind, id, `${before} ${shown} ${after}`, amount);
  }
}

function move<Value>(map: Map<string, Value>, from: string, to: string): void {
  const value = map.get(from);
  if (value !== undefined && map.delete(from)) map.set(to, value);
}

export function restoreOn(runner: Player, json: unknown, options: LuckOptions): Restored {
  const saved = checkState(json);
  const { layout, members } = runner;
  const changes: SaveChange[] = [];
  const report: Report = (change, kind, id, words, amount) => {
    const message = `The ${NOUNS[kind]} ${quote(id)} ${words}.`;
    changes.push({ change, kind, id, message, ...(amount !== undefined && { amount }) });
  };
  const values = new Part("pool", report, saved.values, saved.kept?.values);
  const traits = new Part("trait", report, saved.traits, saved.kept?.traits);
  const counts = new Part("count", report, saved.counts, saved.kept?.counts);
  const excess = entriesOf(saved.kept?.excess);

  const renamed = new Map<string, string>();
  for (const [id, old] of layout.renames.pools) {
    if (values.has(id) || !values.has(old)) continue;
    renamed.set(old, id);
    values.rename(old, id);
    move(excess, old, id);
    for (const total of ["gained", "spent"]) counts.rename(`${total}(${old})`, `${total}(${id})`);
    report("renamed", "pool", id, `was ${quote(old)}`);
  }
  for (const [id, old] of layout.renames.counts) {
    if (counts.has(id) || !counts.has(old)) continue;
    counts.rename(old, id);
    report("renamed", "count", id, `was ${quote(old)}`);
  }

  const given = new Map<string, number | string>();
  for (const trait of layout.traits) {
    const value = traits.take(trait.id);
    if (value === undefined) report("added", "trait", trait.id, "is new, and has been drawn");
    else if (!Number.isNaN(traitNumber(trait, value))) given.set(trait.id, value);
    else report("adjusted", "trait", trait.id, `cannot be ${quote(value)}, and was drawn again`);
  }
  traits.keepRest();
  runner.start({ ...options, seed: options.seed ?? saved.seed }, given);

  const { triggerQueue, inTransit, stranded } = fitQueues(layout, saved, report);
  const arriving = new Map<string, number>();
  for (const [target, amount] of stranded) {
    const id = renamed.get(target) ?? target;
    arriving.set(id, (arriving.get(id) ?? 0) + amount);
  }
  const fitted = members.map(({ id, pool, index }) => {
    const [initial, capacity] = [pool.place, pool.capacity].map((at) => runner.read(at, index));
    const held = values.take(id);
    if (held === undefined) report("added", "pool", id, `is new, at ${show(initial)}`, initial);
    let value = (held ?? initial) + (arriving.get(id) ?? 0);
    arriving.delete(id);
    const aside = excess.get(id);
    let over = aside?.amount ?? 0;
    if (value > capacity) {
      const cut = value - capacity;
      const words = `holds at most ${show(capacity)}. The ${show(cut)} over that is kept in the save`;
      report("clamped", "pool", id, words, cut);
      [value, over] = [capacity, over + cut];
    } else if (aside && capacity > aside.capacity) {
      const back = Math.min(over, capacity - value);
      if (back > 0) report("returned", "pool", id, `has room again for ${show(back)}`, back);
      [value, over] = [Math.min(capacity, value + back), over - back];
    }
    if (over > 0) excess.set(id, { amount: over, capacity });
    else excess.delete(id);
    return [id, value];
  });
  values.keepRest();
  for (const [id, amount] of arriving) values.kept.set(id, (values.kept.get(id) ?? 0) + amount);

  const counted = layout.counts.map(([id]) => {
    const value = counts.take(id);
    // The first release kept no counts, so their absence is no edit of the model.
    if (value === undefined && saved.version) report("added", "count", id, "is new, at 0");
    return [id, value ?? 0];
  });
  counts.keepRest();

  const parts = Object.entries({
    values: values.kept,
    excess,
    traits: traits.kept,
    counts: counts.kept,
  }).flatMap(([name, map]) => (map.size > 0 ? [[name, Object.fromEntries<unknown>(map)]] : []));
  const state: State = {
    ...saved,
    values: Object.fromEntries(fitted),
    triggerQueue,
    inTransit,
    traits: runner.save(saved).traits,
    counts: Object.fromEntries(counted),
    kept: parts.length > 0 ? Object.fromEntries(parts) : undefined,
  };
  runner.load(state);
  return { state: runner.save(state), changes };
}

/** An amount whose edge is gone arrives at once. A pulse on such an edge is dropped. */
function fitQueues({ queues }: Layout, saved: State, report: Report) {
  const kinds = new Map(queues.map(({ id, isTrigger }) => [id, isTrigger]));
  const stranded: [target: string, amount: number][] = [];
  const triggerQueue = saved.triggerQueue.filter(({ edgeId }) => {
    if (kinds.get(edgeId) === true) return true;
    report("gone", "edge", edgeId, "is gone, and so is the trigger that was on its way");
    return false;
  });
  const inTransit = saved.inTransit?.filter(({ edgeId, target = edgeId, amount }) => {
    if (kinds.get(edgeId) === false) return true;
    stranded.push([target, amount]);
    const words = `is gone or takes no time, so the ${show(amount)} on it goes to ${quote(target)} now`;
    report("gone", "edge", edgeId, words, amount);
    return false;
  });
  return { triggerQueue, inTransit, stranded };
}
