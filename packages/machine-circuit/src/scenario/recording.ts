import type { Snapshot } from "./run.ts";

/** For each place in each list of a snapshot, each new value and the tick that set it. */
export type Tracks = Partial<Record<keyof Snapshot, [tick: number, item: unknown][][]>>;

/** Keeps a run's snapshots, holding only what changed, for a display that cannot run its handlers. */
export class Recording {
  readonly tracks: Tracks = {};
  private readonly latest = new Map<unknown, string>();

  add(tick: number, snapshot: Snapshot): void {
    for (const kind of Object.keys(snapshot) as (keyof Snapshot)[]) {
      const [items, tracks = []] = [snapshot[kind], this.tracks[kind]];
      this.tracks[kind] = tracks;
      while (tracks.length < items.length) tracks.push([]);
      for (const [i, track] of tracks.entries()) {
        const text = JSON.stringify(items[i] ?? null);
        if (this.latest.get(track) !== text) track.push([tick, items[i] ?? null]);
        this.latest.set(track, text);
      }
    }
  }
}

export function snapshotAt(tracks: Tracks, tick: number): Snapshot {
  const lists = Object.entries(tracks).map(([kind, list]) => [
    kind,
    list.flatMap((track) => track.findLast(([since]) => since <= tick)?.[1] ?? []),
  ]);
  return Object.fromEntries(lists);
}
