import type { Chart } from "../arithmetic.ts";
import type { Pair, Slot, Winner } from "../outcome.ts";
import type { Deed, DuelAction, Species } from "./species.ts";

export type DuelReason = "knockout" | "forfeit" | "round_cap";
export type StaminaCause = "cost" | "rest" | "sap" | "upkeep";

export type DuelEvent = { round: number } & (
  | { type: "round_started" }
  | { type: "committed"; slot: Slot; hash: string }
  | { type: "revealed"; slot: Slot; action: DuelAction }
  | { type: "disobeyed" | "moved"; slot: Slot; move: string }
  | { type: "rested"; slot: Slot }
  | { type: "stamina_changed"; slot: Slot; from: number; to: number; cause: StaminaCause }
  | {
      type: "damaged";
      slot: Slot;
      amount: number;
      hp: number;
      chart: Chart;
      crit: boolean;
      guarded: boolean;
    }
  | { type: "guarded"; slot: Slot; block_pct: number }
  | { type: "healed"; slot: Slot; amount: number; hp: number }
  | { type: "fainted" | "entered"; slot: Slot; pet: number }
  | { type: "battle_ended"; winner: Winner; reason: DuelReason }
);

/** Writes a duel down. Keys are in byte order, which lets `logHash` skip sorting them. */
export class DuelRecorder {
  readonly events: DuelEvent[] = [];
  readonly lists: Pair<DuelAction[]> = [[], []];
  private round = 0;

  started(round: number): void {
    this.round = round;
    this.events.push({ round, type: "round_started" });
  }

  committed(slot: Slot, species: Species, choice: number): void {
    const hash = species.commitments[choice];
    this.events.push({ hash, round: this.round, slot, type: "committed" });
  }

  revealed(slot: Slot, species: Species, choice: number): void {
    this.lists[slot].push(species.actionOf(choice));
    const action = species.actionOf(choice);
    this.events.push({ action, round: this.round, slot, type: "revealed" });
  }

  move(type: "disobeyed" | "moved", slot: Slot, move: string): void {
    this.events.push({ move, round: this.round, slot, type });
  }

  rested(slot: Slot): void {
    this.events.push({ round: this.round, slot, type: "rested" });
  }

  stamina(slot: Slot, from: number, to: number, cause: StaminaCause): void {
    if (from === to) return;
    this.events.push({ cause, from, round: this.round, slot, to, type: "stamina_changed" });
  }

  damaged(slot: Slot, amount: number, hp: number, { chart, crit }: Deed, guarded: boolean): void {
    const { round } = this;
    this.events.push({ amount, chart, crit, guarded, hp, round, slot, type: "damaged" });
  }

  guarded(slot: Slot, blockPct: number): void {
    this.events.push({ block_pct: blockPct, round: this.round, slot, type: "guarded" });
  }

  healed(slot: Slot, amount: number, hp: number): void {
    this.events.push({ amount, hp, round: this.round, slot, type: "healed" });
  }

  pet(type: "fainted" | "entered", slot: Slot, pet: number): void {
    this.events.push({ pet, round: this.round, slot, type });
  }

  ended(winner: Winner, reason: DuelReason): void {
    this.events.push({ reason, round: this.round, type: "battle_ended", winner });
  }
}
