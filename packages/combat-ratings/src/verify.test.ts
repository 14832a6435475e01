import { loadCatalog, replay } from "@tickwork/combat-engines";
import { expect, test } from "vitest";
import { drawTicket, loadTicket, submissionOf, verifyMatch } from "./index.ts";
import { honest, requestFor, starter, starterJson } from "./testing/matches.ts";

const host = { now: () => 0, randomBytes: (length) => new Uint8Array(length).fill(7) };
const ticket = drawTicket(starter, requestFor("ada", "bo"), host);

test("a player's snapshot is defended by the strongest bot, and a ticket survives JSON", () => {
  expect(ticket.players).toEqual([
    { bot: false },
    { bot: true, manifest_level: 4, policy_version: 1 },
  ]);
  expect(loadTicket(JSON.parse(JSON.stringify(ticket)))).toEqual(ticket);
});

test.each([
  [{ ...requestFor("ada"), seed: "1" }, "seed"],
  [{ ...requestFor("ada"), match_id: "0".repeat(32) }, "match_id"],
  [{ ...requestFor("ada"), base_payout: 2 ** 31 }, "base_payout"],
  [{ ...requestFor("ada"), engine: "lane" }, "attacker.snapshot"],
  [requestFor("ada", "ada"), "their own snapshot"],
  [requestFor("ada", 5), "no duel bot of level 5"],
  [requestFor(""), "cannot be empty"],
  [requestFor("a\0"), "NUL"],
  [requestFor("ada", "\ud800"), "lone surrogate"],
  [requestFor("a".repeat(257)), "at most 256"],
])("bad request %# is refused by name", (request, words) => {
  expect(() => drawTicket(starter, request, host)).toThrow(words);
});

test("a true log of a match in which the client moved for the bot is not verified", () => {
  const { seed, catalog_hash, players, snapshots } = ticket;
  const inputs = { snapshots, lists: [[{ rest: true }], [{ forfeit: true }]] };
  const { log } = replay(starter, { v: 1, engine: "duel", seed, catalog_hash, players, inputs }).ok;
  const { record } = verifyMatch(starter, ticket, submissionOf(ticket, log), 0);
  expect(record).toMatchObject({ status: "verification_failed", winner: 1 });
});

test("the wrong catalog is the server's fault, and no verdict", () => {
  const other = loadCatalog({ ...starterJson(), lane: null });
  expect(() => verifyMatch(other, ticket, honest(ticket), 0)).toThrow("another catalog");
});
