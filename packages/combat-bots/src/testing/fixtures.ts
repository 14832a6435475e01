import { readFileSync } from "node:fs";
import { parseDocument } from "@tickwork/documents";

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

export { default as brawl } from "../../../../fixtures/combat/brawl/engine.mjs";

export const brawlCatalog = () =>
  parseDocument(
    readFileSync(
      new URL("../../../../fixtures/combat/brawl/catalog.yaml", import.meta.url),
      "utf8",
    ),
  ).value;

/** Each side takes 1 to 3 stones in turn, and whoever takes the last wins. `changes` replaces rules. */
export const nim = (changes = {}) => ({
  name: "nim",
  version: 1,
  parts: ["a", "b", "c"],
  loadouts: 1,
  start: (_, random) => ({ stones: 9 + random(3), turn: 0 }),
  legalMoves: ({ stones, turn }, slot) =>
    slot === turn ? [1, 2, 3].filter((n) => n <= stones) : [],
  play: ({ stones, turn }, moves) => ({ stones: stones - moves[turn], turn: 1 - turn }),
  outcome: ({ stones, turn }) => (stones === 0 ? { winner: 1 - turn, reason: "last" } : null),
  ...changes,
});

export const engineConfigWith = (changes = {}) => ({
  v: 1,
  seed: "42",
  engine: "engine.mjs",
  report: "report.json",
  matches_per_pair: 4,
  ...changes,
});
