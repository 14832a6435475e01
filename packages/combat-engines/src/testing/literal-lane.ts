import { canonicalJson, fnv64 } from "@tickwork/determinism";
import { chances, chart, damage, div, higher, stream } from "./literal.ts";

export const cardsOf = ({ units, buildings, spells }) => [
  ...units.map((row) => ({ ...row, kind: "unit" })),
  ...buildings.map((row) => ({ ...row, kind: "building", targets: "units" })),
  ...spells.map((row) => ({ ...row, kind: "spell" })),
];

export const blow = (card, enemy, crit = false) =>
  damage(card.atk, 64, chart(card.temperament, enemy.card.temperament), crit);

const isShielded = (entities, { id }) => id < 2 && entities.some((each) => each.id === id + 2);

/** Each enemy that a spell hits, with the damage. */
export function spellHits(entities, slot, spell, position) {
  return entities
    .filter((each) => each.slot !== slot && !isShielded(entities, each))
    .filter((enemy) => Math.abs(enemy.position - position) <= spell.range)
    .map((enemy) => {
      const amount = blow(spell, enemy);
      return [enemy, enemy.id < 4 ? div(amount * spell.structure_pct, 100) : amount];
    })
    .filter(([, amount]) => amount > 0);
}

function aim(entities, { slot, card, position }) {
  const distance = (enemy) => Math.abs(enemy.position - position);
  return entities
    .filter((each) => each.slot !== slot && distance(each) <= card.range)
    .filter((enemy) => !isShielded(entities, enemy))
    .filter((enemy) => card.targets !== (enemy.card.kind === "unit" ? "buildings" : "units"))
    .sort((a, b) => distance(a) - distance(b) || a.position - b.position || a.id - b.id)[0];
}

/** `choose(slot, {tick, sides, entities})` gives legal plays. */
export function literalLane(json, seed, snapshots, choose) {
  const { lane } = json;
  const [order, critical, cards] = [stream(seed, "deck"), stream(seed, "crit"), cardsOf(lane)];
  const sides = snapshots.map(({ deck, care }) => ({
    dds: lane.start_dds,
    queue: order.shuffle(deck.map((id) => cards.find((card) => card.id === id))),
    crit: chances(json, care).crit,
  }));
  const [events, lists] = [[], [[], []]];
  let [entities, nextId] = [[], 0];
  const spawn = (slot, card, position, born) => {
    const fresh = { hp: card.hp, cooldown: card.period, target: null, moving: false };
    entities.push({ id: nextId, slot, card, position, born, ...fresh });
    return nextId++;
  };
  for (const [i, position] of [0, 1000, 300, 700].entries()) {
    const id = i < 2 ? "core" : "tower";
    spawn(i % 2, { ...lane[id], id, kind: "structure", targets: "units" }, position);
  }
  const cores = entities.slice(0, 2);

  for (let tick = 0; ; tick++) {
    const emit = (type, keys) => events.push({ type, tick, ...keys });
    const held = [];
    const hit = (source, enemy, amount, crit) => {
      held[enemy.id] = (held[enemy.id] ?? 0) + amount;
      emit("attacked", { source, target: enemy.id, amount, crit });
    };
    if (tick === 1800) emit("sudden_death_started");
    for (const side of tick % 3 === 2 ? sides : []) {
      side.dds = Math.min(100, side.dds + (tick < 1800 ? 1 : 2));
    }

    const casts = [];
    for (const [slot, plays] of [0, 1].map((i) => choose(i, { tick, sides, entities })).entries()) {
      const side = sides[slot];
      for (const { card_id, position } of plays) {
        const card = side.queue.find(({ id }) => id === card_id);
        side.queue = [...side.queue.filter((each) => each !== card), card];
        side.dds -= 10 * card.cost;
        lists[slot].push({ tick, card_id, position });
        emit("placed", { slot, card_id, position, capacity_dds: side.dds });
        if (card.kind === "spell") casts.push([slot, card, position]);
        else emit("spawned", { id: spawn(slot, card, position, tick), slot, card_id, position });
      }
    }
    for (const cast of casts) {
      for (const [enemy, amount] of spellHits(entities, ...cast))
        hit(cast[1].id, enemy, amount, false);
    }

    for (const entity of entities) {
      const target = aim(entities, entity) ?? null;
      if (target !== entity.target) emit("targeted", { id: entity.id, target: target?.id ?? null });
      entity.target = target;
    }
    for (const unit of entities.filter(({ card }) => card.kind === "unit")) {
      const { id, slot, card, position } = unit;
      const moving = unit.target === null;
      if (moving !== unit.moving) emit("moved", { id, position, moving });
      unit.moving = moving;
      if (moving) unit.position = Math.max(0, Math.min(1000, position + (1 - 2 * slot) * card.spd));
    }
    for (const entity of entities) {
      const { id, slot, card, target } = entity;
      entity.cooldown = Math.max(0, entity.cooldown - 1);
      if (entity.cooldown > 0 || target === null) continue;
      const crit = card.kind === "unit" && critical.roll(sides[slot].crit);
      entity.cooldown = card.period;
      hit(id, target, blow(card, target, crit), crit);
    }

    entities = entities.filter((entity) => {
      const { id, card, born } = entity;
      entity.hp = Math.max(0, entity.hp - (held[id] ?? 0));
      if (id < 4 || (entity.hp > 0 && tick !== born + card.lifetime - 1)) return true;
      emit("destroyed", { id, cause: entity.hp === 0 ? "damage" : "expired" });
      return false;
    });
    for (const { id, slot, hp } of entities)
      if (id > 1 && hp === 0) emit("tower_destroyed", { slot });
    entities = entities.filter(({ hp }) => hp > 0);
    const struck = cores.filter(({ id }) => held[id]);
    for (const { id, slot, hp } of struck) emit("core_damaged", { slot, amount: held[id], hp });

    const byHp = higher(cores[0].hp, cores[1].hp);
    if (cores.some(({ hp }) => hp === 0)) {
      emit("battle_ended", { winner: byHp, reason: "core_destroyed" });
    } else if (tick >= 1800 && struck.length > 0) {
      const winner = struck.length === 2 ? byHp : 1 - struck[0].slot;
      emit("battle_ended", { winner, reason: "sudden_death" });
    } else if (tick === 2399) emit("battle_ended", { winner: byHp, reason: "time" });
    else continue;

    const state = {
      tick,
      sides: sides.map(({ dds, queue }) => ({
        capacity_dds: dds,
        queue: queue.map(({ id }) => id),
      })),
      entities: entities.map(({ id, slot, card, position, hp, cooldown }) => {
        return { id, slot, card_id: card.id, position, hp, cooldown };
      }),
    };
    return { lists, events, state_hash: fnv64(canonicalJson(state)) };
  }
}
