export * from "../../../combat-engines/src/testing/fixtures.ts";
export { literalDuel } from "../../../combat-engines/src/testing/literal-duel.ts";
export { literalLane } from "../../../combat-engines/src/testing/literal-lane.ts";
export * from "../../../combat-engines/src/testing/random.ts";

export const configWith = (changes = {}) => ({
  v: 1,
  seed: "42",
  catalog: "catalog.json",
  report: "report.json",
  guard_inputs: [],
  care: { pet_trust_ppm: 1_000_000, soul: 100 },
  policy: "max-level",
  matches_per_pair: 20,
  team_generator: changes.teams ? "uniform-3-of-N" : "all-3v3-combinations",
  teams: null,
  deck_generator: "uniform-8-of-N",
  decks: 32,
  ...changes,
});
