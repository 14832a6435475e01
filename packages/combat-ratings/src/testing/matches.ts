import { loadEngine } from "@tickwork/combat-bots";
import { brawl, brawlCatalog } from "../../../combat-bots/src/testing/fixtures.ts";
import { deck, starter, team } from "../../../combat-engines/src/testing/fixtures.ts";
import { startClient } from "../index.ts";

export { fixture, nim, starter, starterJson } from "../../../combat-bots/src/testing/fixtures.ts";

const SNAPSHOTS = {
  duel: team(["lazy_a", "shy_b", "sassy_a"]),
  lane: deck(["ram", "runner", "brawler", "archer", "tank", "turret", "zap", "blast"]),
};

/** `defender` is a player's id or a bot's level. */
export const requestFor = (fid, defender = 1, engine = "duel") => ({
  engine,
  attacker: { fid, snapshot: SNAPSHOTS[engine] },
  defender: {
    [typeof defender === "string" ? "fid" : "level"]: defender,
    snapshot: SNAPSHOTS[engine],
  },
  base_payout: 1000,
});

export const brawlEngine = loadEngine(brawl, brawlCatalog());

export const brawlRequest = (fid, level = 1) => ({
  engine: "brawl",
  attacker: { fid, snapshot: ["cinder", "urchin"] },
  defender: { level, snapshot: ["fern", "magma"] },
  base_payout: 1000,
});

/** Plays on as the strongest bot would, and gives the submission. */
export function playedOut(client) {
  while (!client.outcome()) client.play(client.suggest());
  return client.submission();
}

export const honest = (ticket, game = starter) => playedOut(startClient(game, ticket));

export async function playOut(store, ...terms) {
  const answer = await store.issue(starter, requestFor(...terms));
  const { ticket } = answer.ok ?? answer.error;
  return store.submit(ticket.attacker_fid, honest(ticket));
}
