import { readFileSync } from "node:fs";
import { loadCatalog } from "../index.ts";

export const fixture = (name) =>
  JSON.parse(readFileSync(new URL(`../../../../fixtures/combat/${name}`, import.meta.url), "utf8"));

/** The starter catalog's JSON, after `change` has been at it. */
export function starterJson(change = (_) => {}) {
  const json = fixture("vectors/combat-starter-catalog.json");
  change(json);
  return json;
}

export const starter = loadCatalog(starterJson());
export const CARE = { pet_trust_ppm: 1_000_000, soul: 100 };
export const team = (ids, care = CARE) => ({
  v: 1,
  team: ids.map((species) => ({ species, care })),
});
export const deck = (ids, care = CARE) => ({ v: 1, deck: ids, care });

export function inputFor(catalog, snapshots, lists, seed = "1") {
  const engine = "team" in snapshots[0] ? "duel" : "lane";
  const players = [{ bot: false }, { bot: false }];
  return { v: 1, engine, seed, catalog_hash: catalog.hash, players, inputs: { snapshots, lists } };
}
