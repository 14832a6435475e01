// What a store must do on either driver.
import { readFileSync } from "node:fs";
import { loadEngine } from "@tickwork/combat-bots";
import { loadCatalog, logHash, replay } from "@tickwork/combat-engines";
import { SplitMix64 } from "@tickwork/determinism";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { migrate } from "../postgres/migrations.ts";
import { openDatabase } from "../postgres/open.ts";
import { storeOn } from "../postgres/store.ts";
import {
  brawlEngine,
  brawlRequest,
  fixture,
  honest,
  playOut,
  requestFor,
  starter,
  starterJson,
} from "./matches.ts";

export function storeSuite(locate) {
  let database;
  let store;
  let host;
  let clock;
  const sql = (text) => database.query(text);
  const wipe = () => sql("DROP SCHEMA public CASCADE").then(() => sql("CREATE SCHEMA public"));
  const issue = async (...terms) => (await store.issue(starter, requestFor(...terms))).ok.ticket;
  const ladder = async (engine = "duel") =>
    (await store.ladder({ engine })).map(({ fid, rating, games }) => [fid, rating, games]);
  const differences = async () => {
    const { ratings, payouts } = await store.rebuild();
    return [...ratings, ...payouts];
  };

  beforeAll(async () => {
    database = await openDatabase({ database: await locate() });
  });
  afterAll(() => database.close());
  beforeEach(async () => {
    await wipe();
    await migrate(database, true);
    const dice = SplitMix64.fromSeed(1);
    clock = 1_800_000_000_000;
    host = {
      now: () => clock,
      randomBytes: (length) => Uint8Array.from({ length }, () => dice.bound(256)),
    };
    store = storeOn(database, host);
  });

  test.each(["duel", "lane"])(
    "an honest %s list gives the record, and is rated and paid",
    async (engine) => {
      const ticket = await issue("ada", 1, engine);
      const submission = honest(ticket);
      const { ok } = await store.submit("ada", submission);
      expect(ok).toEqual({
        record: {
          match_id: ticket.match_id,
          engine,
          attacker_fid: "ada",
          defender_fid: null,
          bot_ref: { bot: true, manifest_level: 1, policy_version: 1 },
          seed: ticket.seed,
          inputs: { snapshots: ticket.snapshots, lists: [submission.list, expect.any(Array)] },
          log_hash: submission.log_hash,
          winner: 0,
          status: "verified",
          verified_at: clock,
        },
        reason: null,
        // 32 * (1 - 0.7597) against a bot of 800, one tier down: 76.25% of the base.
        attacker: { before: 1000, after: 1008, games: 1 },
        defender: null,
        payout: 762,
      });
      const { seed, catalog_hash, players } = ticket;
      const [stored] = await store.history({ fid: "ada", engine });
      const input = { v: 1, engine, seed, catalog_hash, players, inputs: stored.record.inputs };
      expect(logHash(replay(starter, input).ok.log)).toBe(submission.log_hash);
      expect(await ladder(engine)).toEqual([["ada", 1008, 1]]);
    },
  );

  test("a wrong shape is invalid_request, whoever sends it, and leaves the ticket open", async () => {
    const good = honest(await issue("ada"));
    const rests = (length) => Array.from({ length }, () => ({ rest: true }));
    const bad = [
      null,
      { ...good, winner: 0 },
      { ...good, list: rests(2401) },
      { ...good, list: [{ rest: 1 }] },
      { ...good, match_id: "\0" },
    ];
    for (const value of bad)
      expect((await store.submit("bo", value)).error.code).toBe("invalid_request");
    const laneList = { ...good, list: [{ tick: 0, card_id: "ram", position: 0 }] };
    expect((await store.submit("ada", laneList)).error.code).toBe("invalid_request");
    expect(await ladder()).toEqual([]);
    expect((await store.submit("ada", { ...good, list: rests(2400) })).error.code).toBe(
      "verification_failed",
    );
  });

  test("another's ticket, or none, is unknown_match, even once it is settled", async () => {
    const good = honest(await issue("ada", "bo"));
    const codes = [
      await store.submit("bo", good),
      await store.submit("ada", { ...good, match_id: "0".repeat(32) }),
    ];
    expect(await store.submit("ada", good)).toHaveProperty("ok");
    codes.push(await store.submit("bo", good));
    expect(codes.map(({ error }) => error.code)).toEqual(Array(3).fill("unknown_match"));
  });

  test("an identical submission gets the first answer again, and any other already_settled", async () => {
    const ticket = await issue("ada", 1, "lane");
    const good = honest(ticket);
    const first = await store.submit("ada", good);
    await playOut(store, "ada", 1, "lane");
    const before = await ladder("lane");
    clock = ticket.expires_at;
    const reordered = good.list.map(({ tick, position, card_id }) => ({ tick, position, card_id }));
    expect(JSON.stringify(await store.submit("ada", { ...good, list: reordered }))).toBe(
      JSON.stringify(first),
    );
    expect((await store.submit("ada", { ...good, list: [] })).error.code).toBe("already_settled");
    expect(await ladder("lane")).toEqual(before);
  });

  test("at expires_at the attacker loses, and a millisecond earlier does not", async () => {
    const [early, late] = [await issue("ada"), await issue("bo", "cy")];
    clock = early.expires_at - 1;
    expect(await store.submit("ada", honest(early))).toHaveProperty("ok");
    clock++;
    const answer = await store.submit("bo", honest(late));
    expect(answer.error).toMatchObject({
      code: "ticket_expired",
      settlement: { record: { winner: 1, inputs: null, log_hash: null, bot_ref: null }, payout: 0 },
    });
    expect(await store.submit("bo", honest(late))).toEqual(answer);
    expect(await ladder()).toEqual([
      ["cy", 1032, 1],
      ["ada", 1008, 1],
      ["bo", 968, 1],
    ]);
  });

  test.each([
    [
      "an illegal action",
      ({ list }) => ({ list: list.with(0, { move: "\0\ud800" }) }),
      "unknown_move",
    ],
    ["a list cut short", ({ list }) => ({ list: list.slice(0, -1) }), "choices_exhausted"],
    ["unused entries", ({ list }) => ({ list: [...list, { rest: true }] }), "goes on after"],
  ])("%s is verification_failed, and a loss for good", async (_, tamper, reason) => {
    const good = honest(await issue("ada"));
    const bad = { ...good, ...tamper(good) };
    const answer = await store.submit("ada", bad);
    expect(answer.error).toMatchObject({
      code: "verification_failed",
      message: expect.stringContaining(reason),
      settlement: { record: { winner: 1, inputs: null, log_hash: null }, payout: 0 },
    });
    expect(await store.submit("ada", bad)).toEqual(answer);
    expect((await store.submit("ada", good)).error.code).toBe("already_settled");
    expect(await ladder()).toEqual([["ada", 976, 1]]);
  });

  test.each([
    ["a win with another hash", () => ({ log_hash: "0".repeat(64) }), 0, 1008, 762],
    [
      "a forfeit with the hash of a win",
      ({ list }) => ({ list: list.with(-1, { forfeit: true }) }),
      1,
      976,
      0,
    ],
  ])(
    "%s is verification_failed, and the replay decides",
    async (_, tamper, winner, rating, payout) => {
      const good = honest(await issue("ada"));
      const bad = { ...good, ...tamper(good) };
      const answer = await store.submit("ada", bad);
      expect(answer.error).toMatchObject({
        code: "verification_failed",
        message: expect.stringContaining("replay stands"),
        settlement: {
          record: { winner, inputs: { lists: [bad.list, expect.any(Array)] } },
          payout,
        },
      });
      expect(answer.error.settlement.record.log_hash).not.toBe(bad.log_hash);
      expect(await store.submit("ada", bad)).toEqual(answer);
      expect([await ladder(), await differences()]).toEqual([[["ada", rating, 1]], []]);
    },
  );

  test("a registered engine is rated by its name, and each ticket is replayed by its own version", async () => {
    const next = loadEngine({ ...brawlEngine.definition, version: 2 });
    await expect(store.issue(brawlEngine, brawlRequest("ada"))).rejects.toThrow("not opened with");
    const both = storeOn(database, host, [brawlEngine, next]);
    const { ticket } = (await both.issue(brawlEngine, brawlRequest("ada"))).ok;
    expect(ticket).toMatchObject({ engine: "brawl", engine_version: "1" });
    expect((await both.issue(next, brawlRequest("ada"))).error.ticket).toEqual(ticket);
    const good = honest(ticket, brawlEngine);
    await expect(storeOn(database, host, [next]).submit("ada", good)).rejects.toThrow(
      'version "1"',
    );
    expect((await both.submit("bo", good)).error.code).toBe("unknown_match");
    expect((await both.submit("ada", { ...good, list: ["x".repeat(1000)] })).error.code).toBe(
      "invalid_request",
    );
    expect((await both.submit("ada", good)).ok).toMatchObject({
      record: { winner: 0 },
      payout: 1000,
    });

    const { match_id } = (await both.issue(next, brawlRequest("ada"))).ok.ticket;
    const illegal = await both.submit("ada", { ...good, match_id, list: [{ move: "\0" }] });
    expect(illegal.error.message).toContain("illegal action in turn 0");
    // Expiry and a rebuild need no engine. Against 800: 1000 + 8, then - 25, then - 24.
    clock = (await both.issue(next, brawlRequest("ada"))).ok.ticket.expires_at;
    expect(await store.expire()).toBe(1);
    expect([await ladder("brawl"), await ladder(), await differences()]).toEqual([
      [["ada", 959, 3]],
      [],
      [],
    ]);
  });

  test("a player holds one open ticket an engine, and one that ran out is lost at the next issue", async () => {
    const answers = await Promise.all([1, 2, 3].map(() => store.issue(starter, requestFor("ada"))));
    const [{ ticket }, ...more] = answers.flatMap(({ ok }) => ok ?? []);
    expect(more).toEqual([]);
    expect(answers.find(({ error }) => error).error).toMatchObject({ code: "ticket_open", ticket });
    await issue("ada", 1, "lane");
    await issue("bo");
    clock = ticket.expires_at;
    expect((await store.issue(starter, requestFor("ada"))).ok.expired).toHaveLength(2);
    expect((await store.submit("ada", honest(ticket))).error.code).toBe("already_settled");
    expect([await store.expire(), await store.expire()]).toEqual([1, 0]);
    expect(await ladder()).toEqual([
      ["ada", 976, 1],
      ["bo", 976, 1],
    ]);
  });

  test("concurrent submits of one match settle it once", async () => {
    const good = honest(await issue("ada"));
    const answers = await Promise.all(Array.from({ length: 8 }, () => store.submit("ada", good)));
    expect(new Set(answers.map((each) => JSON.stringify(each))).size).toBe(1);
    expect(await ladder()).toEqual([["ada", 1008, 1]]);
  });

  test("a match is replayed on the catalog of its ticket, and a damaged one settles nothing", async () => {
    const richer = loadCatalog({ ...starterJson(), payout: [[0, 4_000_000]] });
    const request = { ...requestFor("ada"), base_payout: 2 ** 31 - 1 };
    const good = honest((await store.issue(richer, request)).ok.ticket, richer);
    await sql("UPDATE combat_catalogs SET data = replace(data::text, '4000000', '3999999')::json");
    await expect(storeOn(database, host).submit("ada", good)).rejects.toThrow("missing or damaged");
    await sql("UPDATE combat_catalogs SET data = replace(data::text, '3999999', '4000000')::json");
    await issue("bo");
    await storeOn(database, host).submit("ada", good);
    expect((await store.submit("ada", good)).ok.payout).toBe(4 * (2 ** 31 - 1));
  });

  test("a write that fails leaves the ticket open and nobody rated", async () => {
    const good = honest(await issue("ada"));
    await sql("ALTER TABLE combat_payouts ADD CONSTRAINT broke CHECK (false)");
    await expect(store.submit("ada", good)).rejects.toThrow("broke");
    expect(await ladder()).toEqual([]);
    await sql("ALTER TABLE combat_payouts DROP CONSTRAINT broke");
    expect((await store.submit("ada", good)).ok.payout).toBe(762);
  });

  test("the greatest seed and any text in an id round-trip", async () => {
    const ids = [
      "\ufeffada",
      "ada",
      "ADA ",
      "e\u0301",
      "\u00e9",
      "'); DROP TABLE x;--",
      '{"a",\\}',
      "NULL",
      "__proto__",
      "\n\x1b\u2028",
      "😀".repeat(128),
      "語".repeat(256),
    ];
    const { randomBytes } = host;
    host.randomBytes = (length) =>
      length === 8 ? new Uint8Array(8).fill(255) : randomBytes(length);
    for (const [i, fid] of ids.entries()) {
      const other = ids[(i + 1) % ids.length];
      await playOut(store, fid, other);
      const [{ record }] = await store.history({ fid, engine: "duel", limit: 1 });
      expect(record).toMatchObject({
        attacker_fid: fid,
        defender_fid: other,
        seed: "18446744073709551615",
        status: "verified",
      });
    }
    expect((await ladder()).map(([fid, , games]) => [fid, games]).sort()).toEqual(
      ids.map((fid) => [fid, 2]).sort(),
    );
    expect(await differences()).toEqual([]);
  });

  test("the ladder and a history come in pages", async () => {
    const ids = [];
    for (const pair of [
      ["a", "b"],
      ["b", "a"],
      ["c", "b"],
      ["a", 2],
      ["c", "a"],
    ]) {
      ids.push((await playOut(store, ...pair)).ok.record.match_id);
    }
    const page = await store.history({ fid: "a", engine: "duel", limit: 2, offset: 1 });
    expect(page.map(({ record }) => record.match_id)).toEqual([ids[3], ids[1]]);
    const all = await store.ladder({ engine: "duel" });
    expect(await store.ladder({ engine: "duel", limit: 1, offset: 1 })).toEqual([all[1]]);
  });

  test("a rebuild says which rating and payout differ, and since when; repair restores ratings", async () => {
    const first = (await playOut(store, "ada")).ok.record.match_id;
    await playOut(store, "bo", "cy");
    await sql("UPDATE combat_ratings SET rating = 2000 WHERE fid = 'ada'");
    const second = (await playOut(store, "ada")).ok.record.match_id;
    await sql("DELETE FROM combat_ratings WHERE fid = 'cy'");
    await sql("INSERT INTO combat_ratings VALUES ('lane', 'di', 3000, 9)");
    await sql(`UPDATE combat_payouts SET amount = 5 WHERE match_id = '${first}'`);
    expect(await store.rebuild({ repair: true })).toMatchObject({
      records: 3,
      ratings: [
        {
          fid: "ada",
          stored: { rating: 2000 },
          rebuilt: { rating: 1015, games: 2 },
          since_match_id: second,
        },
        { fid: "di", rebuilt: null, since_match_id: null },
        { fid: "cy", stored: null, rebuilt: { games: 1 } },
      ],
      payouts: [
        { match_id: first, stored: 5, rebuilt: 762 },
        { match_id: second, stored: 50, rebuilt: 762 },
      ],
    });
    expect((await store.rebuild()).ratings).toEqual([]);
  });

  test("a store from a newer version is refused, untouched", async () => {
    await playOut(store, "ada");
    await sql("INSERT INTO combat_migrations VALUES (999)");
    await expect(migrate(database, true)).rejects.toThrow("The store has version 999");
    expect(await sql("SELECT json_agg(version ORDER BY version) FROM combat_migrations")).toEqual([
      [1, 2, 999],
    ]);
    expect(await ladder()).toEqual([["ada", 1008, 1]]);
  });

  async function openSample(version) {
    await wipe();
    const sample = new URL(
      `../../../../fixtures/combat/formats/store-v${version}.sql`,
      import.meta.url,
    );
    for (const statement of readFileSync(sample, "utf8").split(";\n").slice(0, -1))
      await sql(statement);
    await migrate(database, false);
  }

  test("the sample of version 2 opens whole, with no engine registered", async () => {
    await openSample(2);
    expect(await ladder("nim")).toEqual([["ada", 1008, 1]]);
    expect(await store.rebuild()).toEqual({ records: 5, ratings: [], payouts: [] });
  });

  test("the sample of version 1 opens whole, and its open ticket can be played", async () => {
    await openSample(1);
    const expected = fixture("formats/store-v1.json");
    expect(await store.history({ fid: "ada", engine: "duel" })).toEqual(expected.history);
    expect((await store.submit("ada", expected.submission)).ok.record.status).toBe("verified");
    expect(await store.rebuild()).toEqual({ records: 5, ratings: [], payouts: [] });
  });
}
