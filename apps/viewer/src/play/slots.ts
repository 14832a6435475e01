// A game's saves in the browser. They are filed under the game's id, so a new export finds them.
import type { Passage } from "@tickwork/turn-pipeline";

export interface Slot {
  readonly label: string;
  /** Milliseconds since 1970. */
  readonly time: number;
  /** What `captureSave` gave. */
  readonly save: unknown;
  /** The last turns as they were read. */
  readonly turns: readonly (readonly Passage[])[];
}

/** The slot that follows the game. */
export const AUTOSAVE = "auto";

/** Each method throws if the browser's storage is full or switched off. */
export class Slots {
  private readonly prefix: string;

  constructor(gameId: string) {
    this.prefix = `tickwork-story/1/${encodeURIComponent(gameId)}/`;
  }

  keyOf(name: string): string {
    return this.prefix + name;
  }

  read(name: string): Slot | undefined {
    const text = localStorage.getItem(this.keyOf(name));
    if (text === null) return undefined;
    const damaged = { label: "A damaged save", time: 0, save: text, turns: [] };
    try {
      const slot = JSON.parse(text);
      return typeof slot.label === "string" && slot.turns.every(Array.isArray) ? slot : damaged;
    } catch {
      return damaged;
    }
  }

  write(name: string, slot: Slot): void {
    localStorage.setItem(this.keyOf(name), JSON.stringify(slot));
  }

  /** Writes a new slot, so that saving never replaces a save. */
  add(slot: Slot): void {
    this.write(`${Date.now()}-${crypto.getRandomValues(new Uint32Array(1))}`, slot);
  }

  remove(name: string): void {
    localStorage.removeItem(this.keyOf(name));
  }

  /** All but the autosave, the newest first. */
  list(): (Slot & { readonly name: string })[] {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.prefix) && key !== this.keyOf(AUTOSAVE))
      .map((key) => key.slice(this.prefix.length))
      .map((name) => ({ ...(this.read(name) as Slot), name }))
      .sort((a, b) => b.time - a.time);
  }
}
