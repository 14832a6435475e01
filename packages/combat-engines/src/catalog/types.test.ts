import { expect, test } from "vitest";
import { accountOf, chart, loadCatalog, replay, startDuel } from "../index.ts";
import { fixture, starter, starterJson, team } from "../testing/fixtures.ts";

const NAMES = {
  lazy: "fire",
  playful: "grass",
  curious: "ice",
  sassy: "rock",
  shy: "water",
  chaotic: "constructor",
};

/** The starter catalog with its own names for the same wheel, and no runtimes. */
function renamed(change = (_) => {}) {
  const text = JSON.stringify({ ...starterJson(), types: starter.types }, (key, value) =>
    key === "runtime" ? undefined : value,
  );
  const json = JSON.parse(
    text.replace(/"(\w+)"/g, (word, id) => (Object.hasOwn(NAMES, id) ? `"${NAMES[id]}"` : word)),
  );
  change(json);
  return json;
}

test.each(fixture("vectors/combat-replays.json").replays)(
  "$name plays alike under a catalog's own types",
  ({ input }) => {
    const catalog = loadCatalog(renamed());
    const { events } = replay(catalog, { ...input, catalog_hash: catalog.hash }).ok.log;
    expect(events).toEqual(replay(starter, input).ok.log.events);
  },
);

test("a chart need not be a wheel, and display names are told", () => {
  const catalog = loadCatalog(
    renamed(({ types, duel }) => {
      types[0] = { id: "fire", strong_against: ["water", "fire"] };
      duel.species[0].name = "Émber Pup";
      duel.moves.find(({ id }) => id === "lazy_jab").name = "Singe";
    }),
  );
  expect(["water", "fire", "grass"].map((foe) => chart("fire", foe, catalog.types))).toEqual([
    1, 1, 0,
  ]);
  const snapshots = [team(["lazy_a", "shy_b", "sassy_a"]), team(["shy_a", "lazy_b", "curious_a"])];
  const duel = startDuel(catalog, { seed: 1, snapshots });
  const { events } = duel.play([{ move: "lazy_jab" }, { rest: true }]).ok;
  // 24 * 13 // 10 is 31.
  expect(
    accountOf({ engine: "duel", events, inputs: { snapshots } }, { catalog })[0].lines[1],
  ).toBe("A's Émber Pup uses Singe: 31 damage (strong), leaving shy_a 89 hp.");
});

test.each([
  [({ types }) => types[0].strong_against.push("watr"), 'Did you mean "water"'],
  [({ types }) => types[0].strong_against.push("water"), 'already lists "water"'],
  [({ types }) => types.push({ id: "fire" }), "Another type"],
  [({ lane }) => Object.assign(lane.units[0], { temperament: "lazy" }), 'no type "lazy"'],
  [({ duel }) => delete duel.weights.constructor, 'need weights for "constructor"'],
  [({ duel }) => Object.assign(duel.weights, { fier: duel.weights.fire }), 'no type "fier"'],
  [(json) => delete json.types, 'List your own under "types"'],
  [({ duel }) => Object.assign(duel.moves[0], { name: "a\nb" }), "on one line"],
])("fault %# is named", (change, words) => {
  expect(() => loadCatalog(renamed(change))).toThrow(words);
});

test("default weights serve every type", () => {
  const json = renamed(({ duel }) =>
    Object.assign(duel, { weights: { default: duel.weights.fire } }),
  );
  expect(Object.keys(loadCatalog(json).data.duel.weights)).toEqual(["default"]);
});
