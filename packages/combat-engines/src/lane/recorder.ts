import type { Pair, Slot, Winner } from "../outcome.ts";
import type { EntityView } from "./field.ts";

export type LaneReason = "core_destroyed" | "sudden_death" | "time";

export interface Play {
  card_id: string;
  position: number;
}

/** An entry of a lane list. */
export interface Placement extends Play {
  tick: number;
}

export type LaneEvent = { tick: number } & (
  | { type: "sudden_death_started" }
  | { type: "placed"; slot: Slot; card_id: string; position: number; capacity_dds: number }
  | { type: "spawned"; id: number; slot: Slot; card_id: string; position: number }
  | { type: "attacked"; source: number | string; target: number; amount: number; crit: boolean }
  | { type: "targeted"; id: number; target: number | null }
  | { type: "moved"; id: number; position: number; moving: boolean }
  | { type: "destroyed"; id: number; cause: "damage" | "expired" }
  | { type: "tower_destroyed"; slot: Slot }
  | { type: "core_damaged"; slot: Slot; amount: number; hp: number }
  | { type: "battle_ended"; winner: Winner; reason: LaneReason }
);

/** Writes a lane match down. Keys are in byte order, which lets `logHash` skip sorting them. */
export class LaneRecorder {
  readonly events: LaneEvent[] = [];
  readonly lists: Pair<Placement[]> = [[], []];
  tick = 0;

  suddenDeath(): void {
    this.events.push({ tick: this.tick, type: "sudden_death_started" });
  }

  placed(slot: Slot, card_id: string, position: number, capacity_dds: number): void {
    const { tick } = this;
    this.lists[slot].push({ card_id, position, tick });
    this.events.push({ capacity_dds, card_id, position, slot, tick, type: "placed" });
  }

  spawned({ id, slot, card, position }: EntityView): void {
    this.events.push({ card_id: card.id, id, position, slot, tick: this.tick, type: "spawned" });
  }

  attacked(source: number | string, target: number, amount: number, crit: boolean): void {
    this.events.push({ amount, crit, source, target, tick: this.tick, type: "attacked" });
  }

  targeted({ id, target }: EntityView): void {
    this.events.push({ id, target: target?.id ?? null, tick: this.tick, type: "targeted" });
  }

  moved({ id, moving, position }: EntityView): void {
    this.events.push({ id, moving, position, tick: this.tick, type: "moved" });
  }

  destroyed({ id, hp }: EntityView): void {
    const cause = hp === 0 ? "damage" : "expired";
    this.events.push({ cause, id, tick: this.tick, type: "destroyed" });
  }

  towerDestroyed(slot: Slot): void {
    this.events.push({ slot, tick: this.tick, type: "tower_destroyed" });
  }

  coreDamaged({ slot, hp }: EntityView, amount: number): void {
    this.events.push({ amount, hp, slot, tick: this.tick, type: "core_damaged" });
  }

  ended(winner: Winner, reason: LaneReason): void {
    this.events.push({ reason, tick: this.tick, type: "battle_ended", winner });
  }
}
