// The lane's measures, and what stands on it.
import type { Slot } from "../outcome.ts";
import type { Card } from "./cards.ts";

export const LANE_LENGTH = 1000;
export const TOWER_DISTANCE = 300;
/** How far from its own core a side may place a unit or building. */
export const FRONT_LINE = 450;
export const SUDDEN_DEATH_TICK = 1800;
export const TICKS = 2400;
export const CAPACITY_MAX_DDS = 100;
export const HAND_SIZE = 4;
export const DECK_SIZE = 8;

export interface EntityView {
  readonly id: number;
  readonly slot: Slot;
  readonly card: Card;
  readonly position: number;
  readonly hp: number;
  /** The first tick in which it can attack again. */
  readonly readyTick: number;
  /** True for a core while its tower stands. */
  readonly shielded: boolean;
  readonly moving: boolean;
  readonly target: EntityView | null;
}

export interface Entity extends EntityView {
  position: number;
  hp: number;
  readyTick: number;
  shielded: boolean;
  moving: boolean;
  target: Entity | null;
  /** Damage taken this tick, and not yet subtracted. */
  held: number;
  /** The tick in which a building expires, else -1. */
  readonly lastTick: number;
}

export interface LaneSideView {
  /** As in the snapshot: this is not the order of the queue. */
  readonly deck: readonly Card[];
  readonly critPpm: number;
  readonly capacityDds: number;
  readonly core: EntityView;
  /** At 0 hp once it is destroyed. */
  readonly tower: EntityView;
  /** In id order, structures included. */
  readonly entities: readonly EntityView[];
  readonly units: readonly EntityView[];
}

export interface Side extends LaneSideView {
  capacityDds: number;
  readonly core: Entity;
  readonly tower: Entity;
  readonly entities: Entity[];
  readonly units: Entity[];
}

/** All that a player may know. It follows the match, and leads to no seed, stream or foe's queue. */
export interface LaneView {
  readonly slot: Slot;
  /** The tick to be played. Its capacity has already accrued. */
  readonly tick: number;
  /** The first four are the hand. */
  readonly queue: readonly Card[];
  readonly own: LaneSideView;
  readonly foe: LaneSideView;
}

/** Turns a position into a distance from the slot's own core, and back. */
export function fromCore(slot: Slot, position: number): number {
  return slot === 0 ? position : LANE_LENGTH - position;
}

export function entityOf(id: number, slot: Slot, card: Card, position: number, tick = 0): Entity {
  return {
    id,
    slot,
    card,
    position,
    hp: card.hp,
    readyTick: tick + card.period - 1,
    shielded: false,
    moving: false,
    target: null,
    held: 0,
    lastTick: card.kind === "building" ? tick + card.lifetime - 1 : -1,
  };
}

/** What a spell cast at this position does to an enemy. 0 is no hit. */
export function spellDamage(spell: Card, position: number, enemy: EntityView): number {
  const isReached = Math.abs(enemy.position - position) <= spell.range && !enemy.shielded;
  return isReached ? spell.hits[enemy.card.armour] : 0;
}

/** The nearest enemy in range. Ties go to the lower position, then the lower id. */
export function targetOf({ card, position }: Entity, foe: Side): Entity | null {
  const enemies = card.targetsBuildings ? foe.entities : foe.units;
  let nearest: Entity | null = null;
  let least = card.range;
  for (let i = 0; i < enemies.length; i++) {
    const enemy = enemies[i];
    const distance = Math.abs(enemy.position - position);
    if (distance > least || enemy.shielded) continue;
    if (!card.targetsUnits && enemy.card.kind === "unit") continue;
    if (nearest !== null && distance === least && enemy.position >= nearest.position) continue;
    nearest = enemy;
    least = distance;
  }
  return nearest;
}

/** How fast an entity will move for as long as its target stays as it is. */
function paceOf({ card, target, slot, position }: Entity): number {
  return target === null && fromCore(slot, position) < LANE_LENGTH ? card.spd : 0;
}

/**
 * For at least this many ticks, 1 or more, choosing targets again would change none: no pair of
 * enemies that is closing in or parting can be in range of each other so soon.
 */
export function steadyTicks(side0: Side, side1: Side): number {
  let ticks = TICKS;
  for (let i = 0; i < side0.entities.length; i++) {
    const a = side0.entities[i];
    const pace = paceOf(a);
    for (let j = 0; j < side1.entities.length; j++) {
      const b = side1.entities[j];
      const closing = pace + paceOf(b);
      if (closing === 0) continue;
      const reach = Math.max(reachOf(a.card, b.card), reachOf(b.card, a.card));
      // Slot 0 moves up the lane and slot 1 down it, so a gap only ever falls.
      const gap = b.position - a.position;
      if (reach < 0 || gap < -reach) continue;
      if (gap <= reach + closing) return 1;
      if (gap - reach < ticks * closing) ticks = Math.ceil((gap - reach) / closing) | 0;
    }
  }
  return ticks;
}

/** The range at which one card can target another, or -1. */
function reachOf(card: Card, enemy: Card): number {
  return (enemy.kind === "unit" ? card.targetsUnits : card.targetsBuildings) ? card.range : -1;
}
