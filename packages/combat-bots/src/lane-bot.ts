// Every place here is an x: a distance from the bot's own core.
import type { Catalog, LaneView, Play } from "@tickwork/combat-engines";
import {
  type Card,
  type EntityView,
  FRONT_LINE,
  fromCore,
  HAND_SIZE,
  type LaneChooser,
  type LaneData,
  SUDDEN_DEATH_TICK,
  spellDamage,
} from "@tickwork/combat-engines/internal";
import { manifestOf } from "./manifest.ts";

/** Gives the cards to play this tick: one, or none. */
export type LaneBot = (view: LaneView) => readonly Play[];

type Policy = LaneData["policy"];

/** A rule plays, waits (null), or leaves the tick to the next rule (undefined). */
type Ruling = readonly Play[] | null | undefined;

const STRUCTURE_SCORE = 1000;

export function lanePolicy(catalog: Catalog, level?: number): LaneChooser {
  const { flags } = manifestOf(catalog, "lane", level);
  const { policy } = catalog.data.lane as LaneData;
  return (view) => {
    // Every rule ends in waiting when no card is affordable.
    if (cheapest(view).costDds > view.own.capacityDds) return null;
    let ruling: Ruling;
    if (flags.uses_spells_reactively) ruling = castSpell(view, policy);
    if (ruling === undefined && flags.defends_towers) ruling = defend(view, policy);
    if (ruling === undefined && flags.punishes_capacity_leads) ruling = punish(view, policy);
    if (ruling === undefined && flags.saves_for_combo) ruling = combo(view, policy);
    return ruling === undefined ? cycle(view, policy, flags.cycles_cheapest) : ruling;
  };
}

/** The lane bot of a level, by default the strongest. */
export function laneBot(catalog: Catalog, level?: number): LaneBot {
  const choose = lanePolicy(catalog, level);
  return (view) => choose(view) ?? [];
}

function play({ slot }: LaneView, card: Card, x: number): Play[] {
  return [{ card_id: card.id, position: fromCore(slot, x) }];
}

const isPusher = (card: Card): boolean => card.kind === "unit" && card.targetsBuildings;
const isDefender = (card: Card): boolean => card.targetsUnits && card.kind !== "structure";

function cheapest({ queue }: LaneView): Card {
  let best = queue[0];
  for (let i = 1; i < HAND_SIZE; i++) if (queue[i].cost < best.cost) best = queue[i];
  return best;
}

/** What a spell is worth on this enemy, if it reaches it. */
function worth(spell: Card, enemy: EntityView, tick: number): number {
  const amount = spellDamage(spell, enemy.position, enemy);
  const { card, hp } = enemy;
  if (card.kind !== "structure") return ((card.costDds * Math.min(amount, hp)) / card.hp) | 0;
  // Ids 0 and 1 are the cores.
  const wins = enemy.id < 2 && amount > 0 && tick >= SUDDEN_DEATH_TICK;
  return amount >= hp || wins ? STRUCTURE_SCORE : 0;
}

/** Reused, since this is worked out for each spell in each tick. */
const worths: number[] = [];

function castSpell(view: LaneView, policy: Policy): Ruling {
  const enemies = view.foe.entities;
  let best: Card | null = null;
  let bestScore = -1;
  let bestX = 0;
  for (let i = 0; i < HAND_SIZE; i++) {
    const spell = view.queue[i];
    if (spell.kind !== "spell" || spell.costDds > view.own.capacityDds) continue;
    const least = spell.cost * policy.spell_value_pct;
    let most = 0;
    for (let j = 0; j < enemies.length; j++) {
      worths[j] = worth(spell, enemies[j], view.tick);
      most += worths[j];
    }
    if (10 * most < least) continue;
    for (let j = 0; j < enemies.length; j++) {
      const { position } = enemies[j];
      let score = 0;
      for (let k = 0; k < enemies.length; k++) {
        if (worths[k] > 0 && spellDamage(spell, position, enemies[k]) > 0) score += worths[k];
      }
      const x = fromCore(view.slot, position);
      const isBetter = score > bestScore || (score === bestScore && spell === best && x < bestX);
      if (10 * score < least || !isBetter) continue;
      best = spell;
      bestScore = score;
      bestX = x;
    }
  }
  return best === null ? undefined : play(view, best, bestX);
}

function defend(view: LaneView, policy: Policy): Ruling {
  const { slot, own, foe, queue } = view;
  let leader: EntityView | null = null;
  let leaderX = policy.guard_line + 1;
  let threat = 0;
  for (let i = 0; i < foe.units.length; i++) {
    const unit = foe.units[i];
    const x = fromCore(slot, unit.position);
    if (x <= policy.guard_line) threat += unit.hp;
    if (x >= leaderX) continue;
    leader = unit;
    leaderX = x;
  }
  if (leader === null) return undefined;
  for (let i = 0; i < own.entities.length; i++) {
    const { card, position, hp } = own.entities[i];
    if (isDefender(card) && fromCore(slot, position) <= policy.guard_line) threat -= hp;
  }
  if (threat <= 0) return undefined;

  let holdsDefender = false;
  let best: Card | null = null;
  let bestScore = -1;
  for (let i = 0; i < HAND_SIZE; i++) {
    const card = queue[i];
    if (!isDefender(card)) continue;
    holdsDefender = true;
    if (card.costDds > own.capacityDds) continue;
    const score = Math.floor((card.hp * card.hits[leader.card.armour]) / card.period);
    if (score <= bestScore) continue;
    best = card;
    bestScore = score;
  }
  if (best !== null) return play(view, best, Math.min(policy.defend_at, leaderX));
  return holdsDefender ? null : undefined;
}

function push(view: LaneView): Ruling {
  let best: Card | null = null;
  let bestScore = -1;
  for (let i = 0; i < HAND_SIZE; i++) {
    const card = view.queue[i];
    if (!isPusher(card) || card.costDds > view.own.capacityDds) continue;
    const score = Math.floor((card.hp * card.atk) / card.period);
    if (score <= bestScore) continue;
    best = card;
    bestScore = score;
  }
  return best === null ? undefined : play(view, best, FRONT_LINE);
}

function punish(view: LaneView, policy: Policy): Ruling {
  const { own, foe } = view;
  const isOpen = foe.units.length === 0 && own.capacityDds - foe.capacityDds >= policy.lead_dds;
  return isOpen ? push(view) : undefined;
}

function combo(view: LaneView, policy: Policy): Ruling {
  const { slot, own } = view;
  if (own.capacityDds >= policy.combo_dds) return push(view);
  for (let i = 0; i < own.units.length; i++) {
    const { card, position } = own.units[i];
    if (isPusher(card) && fromCore(slot, position) >= FRONT_LINE) return push(view) ?? null;
  }
  return null;
}

function cycle(view: LaneView, policy: Policy, isCheapest: boolean): Play[] | null {
  const { slot, own, foe } = view;
  if (isCheapest && own.capacityDds < policy.combo_dds) return null;
  const card = isCheapest ? cheapest(view) : view.queue[0];
  if (card.costDds > own.capacityDds) return null;
  if (card.kind === "unit") return play(view, card, FRONT_LINE);
  if (card.kind === "building") return play(view, card, policy.defend_at);
  return play(view, card, fromCore(slot, (foe.tower.hp > 0 ? foe.tower : foe.core).position));
}
