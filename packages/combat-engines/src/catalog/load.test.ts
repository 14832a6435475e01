import { formatPath } from "@tickwork/documents";
import { expect, test } from "vitest";
import { catalogWarnings, loadCatalog } from "../index.ts";
import { fixture, starterJson } from "../testing/fixtures.ts";

function faultsOf(json) {
  try {
    loadCatalog(json);
    return [];
  } catch ({ problems }) {
    return problems.map(({ path, code }) => `${formatPath(path)} ${code}`).sort();
  }
}

test("faults of shape and of consistency are all reported at once, by path", () => {
  const json = starterJson(({ care, payout, duel, lane }) => {
    care.crit[1][1] = 0;
    payout[1][0] = -4;
    duel.species[0].stats.hp = 0;
    duel.species[1].id = "lazy_a";
    duel.species[2].moves[0] = "playfull_jab";
    duel.species[3].moves[2] = "playful_trick";
    duel.species[4].stats.stamina_max = 5;
    duel.species[5].moves[2] = "dash";
    duel.moves[0].power = 0;
    duel.moves[1].effect = { type: "heal", amount: 1 };
    duel.bots[1].level = 3;
    lane.units[2].id = "tower";
    lane.tower.colour = "red";
    lane.bots[3].flags.defends_towers = false;
  });
  expect(faultsOf(json)).toEqual([
    "care.crit[1][1] bad-table",
    "duel.bots[1].level bad-level",
    "duel.moves[0].power bad-move",
    "duel.moves[1].effect.type bad-move",
    "duel.species[0].stats.hp bad-field",
    "duel.species[1].id duplicate-id",
    "duel.species[2].moves[0] unknown-id",
    "duel.species[3].moves[2] bad-move-set",
    "duel.species[4].moves[1] bad-move-set",
    "duel.species[5].moves bad-move-set",
    "lane.bots[3].flags.defends_towers bad-level",
    "lane.tower.colour bad-field",
    "lane.units[2].id reserved-id",
    "payout[1][0] bad-table",
  ]);
});

const set = (rows, fields) => rows.map((row) => Object.assign(row, fields));

test.each([
  ["no buildings-only bypass unit", ({ units }) => set(units, { targets: "any" })],
  ["no cheap bypass card", ({ units, spells }) => set([...units, ...spells], { cost: 3 })],
  ["no bypass spell", ({ spells }) => set(spells, { bypass: false })],
])("a lane with %s is refused", (_, change) => {
  expect(faultsOf(starterJson(({ lane }) => change(lane)))).toEqual(["lane bad-bypass"]);
});

test.each([
  [null],
  [[]],
  ["catalog"],
  [{ duel: { species: [null, 1] }, lane: { bots: [[], {}] } }],
])("%j gives problems, and no other error", (json) =>
  expect(faultsOf(json).length).toBeGreaterThan(0),
);

test("equal speeds and unused moves are warned of", () => {
  const json = starterJson(({ duel }) => {
    duel.species[1].stats.spd = 70;
    duel.moves.push({ ...duel.moves[0], id: "spare" });
  });
  const codes = catalogWarnings(loadCatalog(json)).map(({ code }) => code);
  expect(codes).toEqual(["same-speed", "unused-move"]);
});

test("the example catalog has its full roster, and no warning", () => {
  const catalog = loadCatalog(fixture("catalog.json"));
  const { duel, lane } = catalog.data;
  const lists = [duel.species, duel.moves, lane.units, lane.buildings, lane.spells];
  expect(lists.map(({ length }) => length)).toEqual([12, 24, 8, 3, 3]);
  expect(catalogWarnings(catalog)).toEqual([]);
});
