import { own } from "../collections.ts";
import type { Meter } from "../content/characters.ts";
import { type Refusal, type Turn, updateCharacter } from "../turn/turn.ts";

export type Operation = "add" | "subtract" | "set" | "multiply" | "divide";

export interface MeterChange {
  readonly target: string;
  readonly meter: string;
  readonly op: Operation;
  readonly value: number;
  /** Default true. */
  readonly respect_caps?: boolean;
  /** Default false, as for decay and payments. */
  readonly cap_per_turn?: boolean;
}

export function operate(op: Operation, old: number, value: number): number {
  if (op === "add") return old + value;
  if (op === "subtract") return old - value;
  if (op === "set") return value;
  return op === "multiply" ? old * value : old / value;
}

/** Writes a meter through its three limits: the turn's cap, modifiers' clamps, and its range. */
export function changeMeter(turn: Turn, change: MeterChange): Refusal {
  const { target, meter: id, op, value, respect_caps = true } = change;
  if (op === "divide" && value === 0) return "A meter cannot be divided by zero.";
  const meter = turn.game.characters.at(target).meters.get(id) as Meter;
  const { meters, modifiers } = turn.state.characters[target];
  const old = meters[id];
  let next = operate(op, old, value);

  const isCappable = change.cap_per_turn && (op === "add" || op === "subtract");
  const cap = isCappable ? meter.delta_cap_per_turn : undefined;
  const net = turn.cappedChanges?.get(meter) ?? 0;
  if (cap !== undefined)
    next = clamp(next, old + Math.min(0, -cap - net), old + Math.max(0, cap - net));

  let [floor, ceiling] = [-Infinity, Infinity];
  for (const active of modifiers) {
    const limits = own(turn.game.modifiers.at(active.id).clamp_meters, id);
    floor = Math.max(floor, limits?.min ?? floor);
    ceiling = Math.min(ceiling, limits?.max ?? ceiling);
  }
  next = clamp(next, floor, ceiling);

  if (respect_caps) next = clamp(next, meter.min, meter.max);
  if (!Number.isFinite(next)) return "The result is not a finite number.";
  if (cap !== undefined) {
    turn.cappedChanges ??= new Map();
    turn.cappedChanges.set(meter, net + next - old);
  }
  // Adding 0 turns -0, which JSON lacks, into 0.
  if (next !== old) updateCharacter(turn, target, { meters: { ...meters, [id]: next + 0 } });
  return undefined;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

export function thresholdOf(meter: Meter | undefined, value: number): string | null {
  const bands = Object.entries(meter?.thresholds ?? {});
  return bands.find(([, { min, max }]) => min <= value && value <= max)?.[0] ?? null;
}
