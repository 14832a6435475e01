import { SplitMix64 } from "@tickwork/determinism";
import {
  type IllegalAction,
  illegal,
  leader,
  type Outcome,
  type Pair,
  type Slot,
  type Winner,
} from "../outcome.ts";
import type { Card, LaneCards } from "./cards.ts";
import {
  CAPACITY_MAX_DDS,
  type Entity,
  entityOf,
  FRONT_LINE,
  fromCore,
  HAND_SIZE,
  LANE_LENGTH,
  type LaneView,
  type Side,
  SUDDEN_DEATH_TICK,
  spellDamage,
  steadyTicks,
  TICKS,
  TOWER_DISTANCE,
  targetOf,
} from "./field.ts";
import type { LaneReason, LaneRecorder, Play } from "./recorder.ts";

/** A side before a match: its cards, and what its care is worth. */
export interface Army {
  readonly deck: readonly Card[];
  readonly critPpm: number;
}

/** The value that `state_hash` covers. */
export interface LaneState {
  entities: {
    card_id: string;
    cooldown: number;
    hp: number;
    id: number;
    position: number;
    slot: Slot;
  }[];
  sides: { capacity_dds: number; queue: string[] }[];
  tick: number;
}

/** Gives the cards to play this tick, or null for none. */
export type LaneChooser = (view: LaneView) => readonly Play[] | null;

const SLOTS = [0, 1] as const;
const deckOrderOf = SplitMix64.labelled("deck");
const critsOf = SplitMix64.labelled("crit");

/** Moves a card of the hand to the back of the queue, and gives it. */
function cycle(queue: Card[], id: string): Card | null {
  const index = queue.findIndex((card) => card.id === id);
  if (index < 0 || index >= HAND_SIZE) return null;
  const card = queue[index];
  for (let i = index + 1; i < queue.length; i++) queue[i - 1] = queue[i];
  queue[queue.length - 1] = card;
  return card;
}

function drop(list: Entity[], entity: Entity): void {
  for (let i = list.indexOf(entity) + 1; i < list.length; i++) list[i - 1] = list[i];
  list.pop();
}

/** The lane engine. It is silent when it has no recorder. */
export class LaneBattle {
  outcome: Outcome<LaneReason> | null = null;
  /** The tick to be played; once the match has ended, the last one played. */
  tick = 0;
  readonly views: Pair<Omit<LaneView, "tick"> & { tick: number }>;
  private readonly sides: Pair<Side>;
  private readonly queues: Pair<Card[]>;
  private readonly entities: Entity[];
  private readonly crits: SplitMix64;
  private readonly log: LaneRecorder | null;
  private nextId = 4;
  /** Whether any damage is held, or a building expires, this tick. */
  private hasLosses = false;
  /** No target can change before this tick, unless an entity comes or goes. */
  private aimTick = 0;

  constructor(rules: LaneCards, seed: bigint, armies: Pair<Army>, log: LaneRecorder | null) {
    const [side0, side1] = SLOTS.map((slot): Side => {
      const core = entityOf(slot, slot, rules.core, fromCore(slot, 0));
      const tower = entityOf(2 + slot, slot, rules.tower, fromCore(slot, TOWER_DISTANCE));
      core.shielded = true;
      const { deck, critPpm } = armies[slot];
      const entities = [core, tower];
      return { deck, critPpm, capacityDds: rules.startDds, core, tower, entities, units: [] };
    });
    const order = deckOrderOf(seed);
    this.sides = [side0, side1];
    this.queues = [order.shuffle(side0.deck.slice()), order.shuffle(side1.deck.slice())];
    this.entities = [side0.core, side1.core, side0.tower, side1.tower];
    this.views = [
      { slot: 0, tick: 0, queue: this.queues[0], own: side0, foe: side1 },
      { slot: 1, tick: 0, queue: this.queues[1], own: side1, foe: side0 },
    ];
    this.crits = critsOf(seed);
    this.log = log;
  }

  /** Plays to the end, or to the first illegal action. */
  run(choose0: LaneChooser, choose1: LaneChooser): IllegalAction | null {
    while (this.outcome === null) {
      const fault = this.step(choose0(this.views[0]), choose1(this.views[1]));
      if (fault !== null) return fault;
    }
    return null;
  }

  /** Plays one tick, then accrues for the next. An illegal action changes nothing. */
  step(plays0: readonly Play[] | null, plays1: readonly Play[] | null): IllegalAction | null {
    const fault = (plays0 && this.faultOf(0, plays0)) ?? (plays1 && this.faultOf(1, plays1));
    if (fault !== null) return fault;
    if (this.log !== null) {
      this.log.tick = this.tick;
      if (this.tick === SUDDEN_DEATH_TICK) this.log.suddenDeath();
    }
    if (plays0 !== null || plays1 !== null) this.place([plays0 ?? [], plays1 ?? []]);
    if (this.tick >= this.aimTick) this.aim();
    this.march();
    this.attack();
    if (this.hasLosses) this.takeLosses();
    if (this.outcome !== null) return null;
    if (this.tick === TICKS - 1) this.end(this.byCoreHp(), "time");
    else this.accrue();
    return null;
  }

  state(): LaneState {
    const played = this.outcome === null ? this.tick - 1 : this.tick;
    return {
      entities: this.entities
        .filter(({ hp }) => hp > 0)
        .map(({ card, readyTick, hp, id, position, slot }) => {
          const cooldown = Math.max(0, readyTick - played);
          return { card_id: card.id, cooldown, hp, id, position, slot };
        }),
      sides: SLOTS.map((slot) => ({
        capacity_dds: this.sides[slot].capacityDds,
        queue: this.queues[slot].map(({ id }) => id),
      })),
      tick: this.tick,
    };
  }

  private faultOf(slot: Slot, plays: readonly Play[]): IllegalAction | null {
    const queue = [...this.queues[slot]];
    let capacityDds = this.sides[slot].capacityDds;
    for (const { card_id, position } of plays) {
      const card = cycle(queue, card_id);
      if (card === null) return illegal("not_in_hand", this.tick, slot);
      capacityDds -= card.costDds;
      if (capacityDds < 0) return illegal("capacity", this.tick, slot);
      const x = fromCore(slot, position);
      const reach = card.kind === "spell" ? LANE_LENGTH : FRONT_LINE;
      if (x < 0 || x > reach) return illegal("position", this.tick, slot);
    }
    return null;
  }

  private accrue(): void {
    const tick = ++this.tick;
    this.views[0].tick = this.views[1].tick = tick;
    if (tick % 3 !== 2) return;
    const income = tick < SUDDEN_DEATH_TICK ? 1 : 2;
    for (let slot = 0; slot < 2; slot++) {
      const side = this.sides[slot];
      side.capacityDds = Math.min(side.capacityDds + income, CAPACITY_MAX_DDS);
    }
  }

  private place(plays: Pair<readonly Play[]>): void {
    const casts: { spell: Card; position: number; foe: Side }[] = [];
    for (const slot of SLOTS) {
      const side = this.sides[slot];
      for (const play of plays[slot]) {
        const card = cycle(this.queues[slot], play.card_id) as Card;
        const position = play.position | 0;
        side.capacityDds -= card.costDds;
        this.log?.placed(slot, card.id, position, side.capacityDds);
        if (card.kind === "spell") casts.push({ spell: card, position, foe: this.sides[1 - slot] });
        else this.spawn(entityOf(this.nextId++, slot, card, position, this.tick));
      }
    }
    for (const { spell, position, foe } of casts) {
      for (const enemy of foe.entities) {
        const amount = spellDamage(spell, position, enemy);
        if (amount > 0) this.hit(spell.id, enemy, amount, false);
      }
    }
  }

  private spawn(entity: Entity): void {
    const side = this.sides[entity.slot];
    this.aimTick = 0;
    this.entities.push(entity);
    side.entities.push(entity);
    if (entity.card.kind === "unit") side.units.push(entity);
    this.log?.spawned(entity);
  }

  private hit(source: number | string, target: Entity, amount: number, crit: boolean): void {
    target.held += amount;
    this.hasLosses = true;
    this.log?.attacked(source, target.id, amount, crit);
  }

  private aim(): void {
    const { entities, sides } = this;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      const target = targetOf(entity, sides[1 - entity.slot]);
      if (target === entity.target) continue;
      entity.target = target;
      this.log?.targeted(entity);
    }
    this.aimTick = this.tick + steadyTicks(sides[0], sides[1]);
  }

  private march(): void {
    const { entities } = this;
    for (let i = 2; i < entities.length; i++) {
      const entity = entities[i];
      const { spd } = entity.card;
      if (spd === 0) continue;
      const moving = entity.target === null;
      if (moving !== entity.moving) {
        entity.moving = moving;
        this.log?.moved(entity);
      }
      if (!moving) continue;
      entity.position =
        entity.slot === 0
          ? Math.min(entity.position + spd, LANE_LENGTH)
          : Math.max(entity.position - spd, 0);
    }
  }

  private attack(): void {
    const { entities, tick } = this;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      if (entity.lastTick === tick) this.hasLosses = true;
      if (entity.readyTick > tick) continue;
      const { card, target } = entity;
      if (target === null) continue;
      const crit = card.kind === "unit" && this.crits.roll(this.sides[entity.slot].critPpm);
      entity.readyTick = tick + card.period;
      this.hit(entity.id, target, (crit ? card.crits : card.hits)[target.card.armour], crit);
    }
  }

  private takeLosses(): void {
    const { entities, sides } = this;
    const coreHits0 = sides[0].core.held;
    const coreHits1 = sides[1].core.held;
    this.hasLosses = false;
    for (let i = 0; i < entities.length; i++) {
      const entity = entities[i];
      entity.hp = Math.max(0, entity.hp - entity.held);
      entity.held = 0;
      if (entity.hp > 0 && entity.lastTick !== this.tick) continue;
      if (entity.card.kind === "structure") continue;
      this.log?.destroyed(entity);
      this.remove(entity);
      i--;
    }
    for (let slot = 0; slot < 2; slot++) {
      const { core, tower } = sides[slot];
      if (tower.hp > 0 || !core.shielded) continue;
      core.shielded = false;
      this.remove(tower);
      this.log?.towerDestroyed(tower.slot);
    }
    if (coreHits0 > 0 || coreHits1 > 0) this.judgeCores(coreHits0, coreHits1);
  }

  private remove(entity: Entity): void {
    const side = this.sides[entity.slot];
    this.aimTick = 0;
    drop(this.entities, entity);
    drop(side.entities, entity);
    if (entity.card.kind === "unit") drop(side.units, entity);
  }

  private judgeCores(hits0: number, hits1: number): void {
    const [{ core: core0 }, { core: core1 }] = this.sides;
    if (hits0 > 0) this.log?.coreDamaged(core0, hits0);
    if (hits1 > 0) this.log?.coreDamaged(core1, hits1);
    if (core0.hp === 0 || core1.hp === 0) this.end(this.byCoreHp(), "core_destroyed");
    else if (this.tick >= SUDDEN_DEATH_TICK) {
      this.end(hits0 > 0 && hits1 > 0 ? this.byCoreHp() : leader(hits1, hits0), "sudden_death");
    }
  }

  private byCoreHp(): Winner {
    return leader(this.sides[0].core.hp, this.sides[1].core.hp);
  }

  private end(winner: Winner, reason: LaneReason): void {
    this.outcome = { winner, reason };
    this.log?.ended(winner, reason);
  }
}
