import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { honest, requestFor, starter } from "../testing/matches.ts";
import { otherProcess } from "../testing/process.ts";
import { PASSWORD, startPostgres } from "../testing/server.ts";
import { storeSuite } from "../testing/suite.ts";
import { openStore } from "./index.ts";
import { connect } from "./server.ts";

const server = await startPostgres();
afterAll(server.close);

describe("on PostgreSQL", () => storeSuite(server.create));

/** A new store, made by all its processes at once. */
async function shared(count) {
  const database = await server.create();
  const others = await Promise.all(Array.from({ length: count }, () => otherProcess(database)));
  const [store, raw] = [await openStore({ database }), await connect(database)];
  onTestFinished(() => Promise.all([store.close(), raw.close()]));
  const countOf = async (rows) => (await raw.query(`SELECT to_json(count(*)) FROM ${rows}`))[0];
  /** Gives the number of records, if every match is wholly settled or open. */
  const soundRecords = async () => {
    const { records, ratings, payouts } = await store.rebuild();
    expect([...ratings, ...payouts]).toEqual([]);
    expect(await countOf("combat_tickets WHERE NOT is_open")).toBe(records);
    return records;
  };
  return { others, store, raw, countOf, soundRecords };
}

test("stores that are opened at once are migrated once", async () => {
  const database = await server.create();
  const stores = await Promise.all(Array.from({ length: 8 }, () => openStore({ database })));
  expect(await stores[7].ladder({ engine: "duel" })).toEqual([]);
  await Promise.all(stores.map((store) => store.close()));
});

test("50 submits of one match, from five processes, settle it once", async () => {
  const { others, store, countOf, soundRecords } = await shared(5);
  const good = honest((await store.issue(starter, requestFor("ada", "bo"))).ok.ticket);
  const answers = await Promise.all(
    others.map(({ call }) => call("submit", "ada", Array(10).fill(good))),
  );
  expect(answers.flat()).toEqual(Array(50).fill(await store.submit("ada", good)));
  expect(await soundRecords()).toBe(1);
  expect(await countOf("combat_payouts")).toBe(1 - answers[0][0].ok.record.winner);
});

const RINGS = [
  [
    ["a", "b"],
    ["c", "a"],
  ],
  [
    ["b", "a"],
    ["d", "c"],
  ],
  [
    ["e", "d"],
    ["f", "e"],
    ["g", "a"],
  ],
];

test("players who attack each other at once neither deadlock nor lose an update", async () => {
  const { others, store, soundRecords } = await shared(3);
  const attacks = Promise.all(others.map(({ call }, i) => call("attack", RINGS[i], 40)));
  for (let i = 0; i < 10; i++) {
    expect((await store.rebuild({ repair: i % 2 === 0 })).ratings).toEqual([]);
    await sleep(50);
  }
  await attacks;
  expect(await soundRecords()).toBe(7 * 40);
  const games = (await store.ladder({ engine: "duel" })).map(({ fid, games }) => [fid, games]);
  expect(Object.fromEntries(games)).toEqual({ a: 160, b: 80, c: 80, d: 80, e: 80, f: 40, g: 40 });
});

const MISHAPS = {
  "its process is killed": (other) => other.kill(),
  "the server restarts": () => server.crash().then(server.start),
};

test.each(Object.keys(MISHAPS))(
  "a match stays open if %s in the middle of settling",
  async (mishap) => {
    const { others, store, raw, countOf, soundRecords } = await shared(1);
    const good = honest((await store.issue(starter, requestFor("ada", "bo"))).ok.ticket);
    let submitted;
    // With this table locked, settling stops after it has closed the ticket and made the ratings.
    const held = raw.transaction("READ COMMITTED", async (query) => {
      await query("LOCK TABLE combat_payouts IN EXCLUSIVE MODE");
      submitted = others[0].call("submit", "ada", [good]).catch(({ message }) => message);
      await vi.waitUntil(() => countOf("pg_locks WHERE NOT granted"), 60_000);
      await MISHAPS[mishap](others[0]);
    });
    await held.catch(({ message }) => expect(message).toContain("PostgreSQL at"));
    expect(await submitted).toMatch(/The process ended|PostgreSQL at/);
    expect(await soundRecords()).toBe(0);
    expect(await store.submit("ada", good)).toHaveProperty("ok");
    expect(await soundRecords()).toBe(1);
  },
);

test("under load, a kill and a crash leave each match wholly settled or open", async () => {
  const { others, countOf, soundRecords } = await shared(3);
  const attacks = Promise.allSettled(others.map(({ call }, i) => call("attack", RINGS[i], 1e6)));
  const reach = (records) =>
    vi.waitUntil(async () => (await countOf("match_records")) >= records, 60_000);
  await reach(30);
  await others[0].kill();
  await reach(90);
  await server.crash();
  await attacks;
  await server.start();
  expect(await soundRecords()).toBeGreaterThanOrEqual(90);
});

test("a wrong password, an empty database and another encoding are named", async () => {
  const database = await server.create();
  const error = await openStore({ database: database.replace(PASSWORD, "wrong-word") }).catch(
    (each) => each,
  );
  expect(error.message).toMatch(/^PostgreSQL at 127.0.0.1:\d+ failed: password authentication/);
  expect(error.stack).not.toContain("wrong-word");
  await expect(openStore({ database, create: false })).rejects.toThrow("holds no store");
  const latin = await server.create("ENCODING 'LATIN1' TEMPLATE template0");
  await expect(openStore({ database: latin })).rejects.toThrow("not LATIN1");
});
