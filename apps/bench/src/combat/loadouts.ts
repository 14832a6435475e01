import { readFileSync } from "node:fs";
import { type DuelSnapshot, type LaneSnapshot, loadCatalog } from "@tickwork/combat-engines";
import { SplitMix64 } from "@tickwork/determinism";

export const catalog = loadCatalog(
  JSON.parse(readFileSync("fixtures/combat/catalog.json", "utf8")),
);
export const dice = SplitMix64.fromSeed(1);

const care = { pet_trust_ppm: 1_000_000, soul: 100 };
const draw = (pool: ReadonlyMap<string, unknown> | null | undefined, count: number): string[] =>
  dice.shuffle([...(pool?.keys() ?? [])]).slice(0, count);

export function drawTeam(): DuelSnapshot {
  return { v: 1, team: draw(catalog.species, 3).map((species) => ({ species, care })) };
}

export function drawDeck(): LaneSnapshot {
  return { v: 1, deck: draw(catalog.lane?.cards, 8), care };
}
