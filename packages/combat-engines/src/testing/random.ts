// Seeded catalogs and snapshots that go to the edges of every range, with many ties.
import { SplitMix64 } from "@tickwork/determinism";
import { starterJson } from "./fixtures.ts";
import { cardsOf } from "./literal-lane.ts";

export function testDraws(seed) {
  const dice = SplitMix64.stream(seed, "test");
  const between = (least, most) => least + dice.bound(most - least + 1);
  const pick = (...items) => items[dice.bound(items.length)];
  const some = (items, count) => dice.shuffle([...items]).slice(0, count);
  return { between, pick, some, seed: () => String(dice.nextBigInt()) };
}

export function randomCatalog({ between, pick }) {
  const size = (usual) => (between(0, 15) === 0 ? pick(1, 1e6) : between(1, usual));
  return starterJson(({ care, duel, lane }) => {
    care.crit[1][1] = pick(125_000, 600_123, 1e6);
    care.soul[0][1] = pick(0, 200_000, 1e6);
    const staminaScale = pick(1, 1, 1, 70);
    for (const move of duel.moves) {
      move.stamina_cost = between(0, 7) * staminaScale;
      if (move.kind === "guard") move.effect.block_pct = pick(1, 50, 100);
      else if (move.power === 0) move.effect = { type: pick("heal", "sap"), amount: size(60) };
      else {
        move.power = size(70);
        move.effect = pick(
          { type: "none" },
          { type: "priority" },
          { type: "sap", amount: size(6) },
        );
      }
    }
    for (const row of duel.species) {
      const stamina_max = between(7, 14) * staminaScale;
      row.stats = { hp: size(200), atk: size(128), def: size(128), spd: size(3), stamina_max };
      row.moves[1] = pick(...["loaf", "knead", row.moves[1]].filter((id) => id !== row.moves[3]));
    }
    for (const weights of Object.values(duel.weights)) {
      const weight = () => pick(0, between(-20, 60), between(-10_000, 10_000));
      for (const key of ["own_hp", "foe_hp", "stamina", "faint"]) weights[key] = weight();
      for (const key of Object.keys(weights.bias)) weights.bias[key] = weight();
    }

    const { units, buildings, spells, tower, core } = lane;
    for (const row of [...units, ...buildings, ...spells, tower, core]) {
      row.atk = size(300);
      row.range = pick(20, 20, 100, between(20, 200), between(20, 1000));
      if (row.hp) Object.assign(row, { hp: size(2000), period: size(20) });
      if (row.cost > 2) row.cost = between(1, 10);
      if (row.spd) row.spd = between(1, 20);
      if (row.lifetime) row.lifetime = size(300);
      if (row.temperament) row.temperament = pick(null, row.temperament, row.temperament);
      if (row.targets === "any") row.targets = pick("any", "any", "units", "buildings");
    }
    for (const spell of spells) spell.structure_pct = pick(0, 1, 30, 100);
    for (const structure of [tower, core]) structure.hp = pick(1, 3000, 10_000, 1e6);
    lane.start_dds = between(0, 100);
    lane.policy = {
      guard_line: pick(0, 500, between(0, 500)),
      defend_at: pick(0, 450, between(0, 450)),
      lead_dds: between(1, 100),
      combo_dds: pick(0, 100, between(0, 100)),
      spell_value_pct: pick(0, between(0, 200), 1000),
    };
  });
}

export function randomSnapshots({ between, pick, some }, json, engine) {
  const care = () => ({ pet_trust_ppm: pick(1e6, between(0, 1e6)), soul: between(-20, 300) });
  return [0, 1].map(() =>
    engine === "duel"
      ? { v: 1, team: some(json.duel.species, 3).map(({ id }) => ({ species: id, care: care() })) }
      : { v: 1, deck: some(cardsOf(json.lane), 8).map(({ id }) => id), care: care() },
  );
}

/** Legal plays, often none and sometimes several, at positions that make ties. */
export function randomPlays({ between, pick }, slot, queue, capacityDds) {
  const plays = [];
  const cards = [...queue];
  for (let left = capacityDds; between(0, plays.length > 0 ? 1 : 30) === 0; ) {
    const [card] = cards.splice(between(0, 3), 1);
    cards.push(card);
    left -= 10 * card.cost;
    if (left < 0) break;
    const reach = card.kind === "spell" ? 1000 : 450;
    const x = pick(reach, 10 * between(0, reach / 10), between(0, reach));
    plays.push({ card_id: card.id, position: slot === 0 ? x : 1000 - x });
  }
  return plays;
}
