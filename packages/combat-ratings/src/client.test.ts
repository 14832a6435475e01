import { duelBot, loadEngine } from "@tickwork/combat-bots";
import { loadCatalog, startDuel } from "@tickwork/combat-engines";
import { SplitMix64 } from "@tickwork/determinism";
import { expect, test } from "vitest";
import {
  checkSubmission,
  drawTicket,
  resumeClient,
  startClient,
  submissionOf,
  verifyMatch,
} from "./index.ts";
import {
  brawlEngine,
  brawlRequest,
  fixture,
  nim,
  playedOut,
  requestFor,
  starter,
  starterJson,
} from "./testing/matches.ts";

const dice = SplitMix64.fromSeed(process.env.PROPERTY_SEED ?? 1);
const host = {
  now: () => 0,
  randomBytes: (length) => Uint8Array.from({ length }, () => dice.bound(256)),
};
const viaJson = (value) => JSON.parse(JSON.stringify(value));

function anyMove(client) {
  const moves = client.legalMoves()?.filter((move) => !move?.forfeit);
  if (moves) return moves[dice.bound(moves.length)];
  return dice.bound(4) === 0 ? client.suggest() : [];
}

test.each([
  ["duel", 40, 4, starter, (level) => requestFor("ada", level), 4],
  ["lane", 8, 300, starter, (level) => requestFor("ada", level, "lane"), 4],
  ["brawl", 12, 4, brawlEngine, (level) => brawlRequest("ada", level), 3],
])(
  "a %s that is reloaded and fumbled at random points verifies",
  (_, matches, oneIn, game, request, levels) => {
    let reloads = 0;
    for (let i = 0; i < matches; i++) {
      const ticket = drawTicket(game, request(1 + (i % levels)), host);
      const steady = startClient(game, ticket);
      let client = startClient(game, viaJson(ticket));
      while (!client.outcome()) {
        if (dice.bound(oneIn) === 0)
          expect(client.play({ move: "nonsense" })).toMatchObject({
            ok: false,
            code: expect.any(String),
            message: expect.stringMatching(/\.$/),
          });
        const move = anyMove(client);
        expect(client.play(move)).toEqual(steady.play(move));
        if (dice.bound(oneIn) > 0) continue;
        client = resumeClient(game, viaJson(client.save()));
        reloads++;
      }
      expect([client.submission(), client.events()]).toEqual([
        steady.submission(),
        steady.events(),
      ]);
      const sent = checkSubmission(
        viaJson(client.submission()),
        game === starter ? undefined : game,
      ).data;
      expect(verifyMatch(game, ticket, sent, 0).record).toMatchObject({
        status: "verified",
        winner: client.outcome().winner,
      });
    }
    expect(reloads).toBeGreaterThan(matches);
  },
);

test("a screen that changes what it is shown changes no match", () => {
  const ticket = drawTicket(brawlEngine, brawlRequest("ada"), host);
  const client = startClient(brawlEngine, ticket);
  client.view().sides[1].team[0].hp = 1;
  expect(verifyMatch(brawlEngine, ticket, playedOut(client), 0).record.status).toBe("verified");
});

test("a saved client of version 1 resumes, and verifies", () => {
  const saved = fixture("formats/saved-client-v1.json");
  const client = resumeClient(starter, saved);
  expect(client.steps()).toBe(5);
  expect(verifyMatch(starter, saved.ticket, playedOut(client), 0).record.status).toBe("verified");
});

test("a client refuses another game, a damaged save, and a submission before the end", () => {
  const ticket = drawTicket(starter, requestFor("ada"), host);
  const client = startClient(starter, ticket);
  expect(() => client.submission()).toThrow("has not ended");
  expect(() => startClient(loadCatalog({ ...starterJson(), lane: null }), ticket)).toThrow(
    "another catalog",
  );
  expect(() => startClient(brawlEngine, ticket)).toThrow('for the engine "duel"');
  expect(() => resumeClient(starter, { ...client.save(), moves: [{ move: "x" }] })).toThrow(
    "do not play out",
  );
  const side = (snapshot) => ({ snapshot });
  const request = {
    engine: "nim",
    attacker: { fid: "ada", ...side(["a"]) },
    defender: { level: 1, ...side(["b"]) },
  };
  const old = drawTicket(loadEngine(nim()), request, host);
  expect(() => startClient(loadEngine(nim({ version: 2 })), old)).toThrow(
    "version 1 of nim, not 2",
  );
});

test("submissionOf refuses a log that is not the ticket's", () => {
  const ticket = drawTicket(starter, requestFor("ada", 2), host);
  const logOf = (changes) => {
    const duel = startDuel(starter, { ...ticket, ...changes });
    while (!duel.outcome())
      duel.play([duel.legalActions(0)[0], duelBot(starter, 4)(duel.view(1), () => 0)]);
    return duel.log();
  };
  expect(() => submissionOf(ticket, logOf({ players: undefined }))).toThrow("differs in players");
  expect(() => submissionOf(ticket, logOf({ seed: 1 }))).toThrow("differs in seed");
  const forfeit = startDuel(starter, ticket);
  forfeit.play([{ rest: true }, { forfeit: true }]);
  expect(() => submissionOf(ticket, forfeit.log(), starter)).toThrow(
    "bot would have moved otherwise",
  );
  const client = startClient(starter, ticket);
  expect(playedOut(client)).toEqual(submissionOf(ticket, client.log(), starter));
});
