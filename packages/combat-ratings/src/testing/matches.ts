import { botMatch } from "@tickwork/combat-bots";
import { deck, starter, team } from "../../../combat-engines/src/testing/fixtures.ts";
import { defendingLevel, replayTicket, submissionOf } from "../index.ts";

export { fixture, starter, starterJson } from "../../../combat-engines/src/testing/fixtures.ts";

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

/** What an honest client sends, having played as the strongest bot would. */
export function honest(ticket, catalog = starter) {
  const { inputs } = botMatch(catalog, { ...ticket, levels: [4, defendingLevel(ticket)] });
  return submissionOf(ticket, replayTicket(catalog, ticket, inputs.lists[0]).ok.log);
}

export async function playOut(store, ...terms) {
  const answer = await store.issue(starter, requestFor(...terms));
  const { ticket } = answer.ok ?? answer.error;
  return store.submit(ticket.attacker_fid, honest(ticket));
}
