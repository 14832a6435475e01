import { canonicalJson, fnv64 } from "@tickwork/determinism";
import { chances, chart, damage, div, higher, stream } from "./literal.ts";

export const affordable = (pet) => pet.moves.filter((move) => move.stamina_cost <= pet.stamina);

function setStamina(pet, wanted, cause, emit) {
  const to = Math.max(0, Math.min(pet.stats.stamina_max, wanted));
  if (to !== pet.stamina) emit("stamina_changed", { slot: pet.slot, from: pet.stamina, to, cause });
  pet.stamina = to;
}

/** Steps 6 and 7. A null move is a rest. */
export function act(pets, moves, crits, emit) {
  const [rank0, rank1] = moves.map((move) => ({ guard: 0, priority: 1 })[move?.effect.type] ?? 2);
  const secondLeads = rank0 === rank1 ? pets[1].stats.spd > pets[0].stats.spd : rank1 < rank0;
  const blocks = [0, 0];
  for (const slot of secondLeads ? [1, 0] : [0, 1]) {
    const [pet, foe, move] = [pets[slot], pets[1 - slot], moves[slot]];
    if (pet.hp === 0) continue;
    if (!move) {
      emit("rested", { slot });
      setStamina(pet, pet.stamina + div(pet.stats.stamina_max, 2), "rest", emit);
      continue;
    }
    emit("moved", { slot, move: move.id });
    setStamina(pet, pet.stamina - move.stamina_cost, "cost", emit);
    if (move.power > 0) {
      const advantage = chart(move.temperament, foe.temperament);
      const [crit, guarded] = [crits[slot], blocks[1 - slot] > 0];
      const raw = damage(move.power, pet.stats.atk, advantage, crit);
      let amount = Math.max(1, div(raw * 64, foe.stats.def));
      if (guarded) amount = Math.max(1, div(amount * (100 - blocks[1 - slot]), 100));
      foe.hp = Math.max(0, foe.hp - amount);
      emit("damaged", { slot: 1 - slot, amount, hp: foe.hp, chart: advantage, crit, guarded });
    }
    const { type, amount, block_pct } = move.effect;
    if (type === "guard") {
      blocks[slot] = block_pct;
      emit("guarded", { slot, block_pct });
    } else if (type === "heal") {
      const gain = Math.min(amount, pet.stats.hp - pet.hp);
      pet.hp += gain;
      emit("healed", { slot, amount: gain, hp: pet.hp });
    } else if (type === "sap" && foe.hp > 0) setStamina(foe, foe.stamina - amount, "sap", emit);
  }
}

export function upkeep(pets, emit) {
  for (const [slot, pet] of pets.entries()) {
    const gain = chart(pet.temperament, pets[1 - slot].temperament) === 1 ? 2 : 1;
    setStamina(pet, pet.stamina + gain, "upkeep", emit);
    if (affordable(pet).length === 0) pet.status = "exhausted";
  }
}

/** `choose(slot, actives)` gives a legal action. */
export function literalDuel(json, seed, snapshots, choose) {
  const teams = snapshots.map(({ team }, slot) =>
    team.map(({ species, care }) => {
      const row = json.duel.species.find(({ id }) => id === species);
      const moves = row.moves.map((id) => json.duel.moves.find((move) => move.id === id));
      const fresh = { hp: row.stats.hp, stamina: row.stats.stamina_max, status: "none" };
      return { ...row, moves, slot, ...fresh, ...chances(json, care) };
    }),
  );
  const [active, events, lists] = [[0, 0], [], [[], []]];
  const [obedience, critical] = [stream(seed, "obedience"), stream(seed, "crit")];
  const actives = () => teams.map((team, slot) => team[active[slot]]);

  for (let round = 0; ; round++) {
    const emit = (type, keys) => events.push({ type, round, ...keys });
    const end = (winner, reason) => {
      emit("battle_ended", { winner, reason });
      const sides = teams.map((team, slot) => ({
        active_idx: active[slot],
        pets: team.map(({ id, hp, stamina, status }) => ({ species_id: id, hp, stamina, status })),
      }));
      return { lists, events, state_hash: fnv64(canonicalJson({ round, sides })) };
    };
    const pets = actives();
    const actions = [0, 1].map((slot) => choose(slot, pets));
    emit("round_started");
    for (const slot of [0, 1])
      emit("committed", { slot, hash: fnv64(canonicalJson(actions[slot])) });
    for (const [slot, action] of actions.entries()) {
      lists[slot].push(action);
      emit("revealed", { slot, action });
    }
    const [stays0, stays1] = actions.map((action) => Number(!action.forfeit));
    if (!stays0 || !stays1) return end(higher(stays0, stays1), "forfeit");

    const moves = actions.map(({ move }, slot) => {
      if (!move) return null;
      if (!obedience.roll(pets[slot].disobey))
        return pets[slot].moves.find(({ id }) => id === move);
      emit("disobeyed", { slot, move });
      return null;
    });
    const crits = moves.map((move, slot) => move?.power > 0 && critical.roll(pets[slot].crit));
    act(pets, moves, crits, emit);
    for (const pet of pets) pet.status = "none";
    for (const { slot } of pets.filter(({ hp }) => hp === 0)) {
      emit("fainted", { slot, pet: active[slot] });
      if (active[slot] === 2) return end(1 - slot, "knockout");
      emit("entered", { slot, pet: ++active[slot] });
    }
    upkeep(actives(), emit);
    if (round < 99) continue;
    const score = (team) => team.reduce((sum, { hp }) => sum + (hp > 0 ? 1e9 + hp : 0), 0);
    return end(higher(...teams.map(score)), "round_cap");
  }
}
