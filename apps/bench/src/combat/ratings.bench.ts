import assert from "node:assert/strict";
import { botMatch } from "@tickwork/combat-bots";
import { type Catalog, type Log, loadCatalog } from "@tickwork/combat-engines";
import { type Submission, submissionOf } from "@tickwork/combat-ratings";
import { SplitMix64 } from "@tickwork/determinism";
import type {
  Database,
  Param,
  Query,
} from "../../../../packages/combat-ratings/src/postgres/database.ts";
import { migrate } from "../../../../packages/combat-ratings/src/postgres/migrations.ts";
import { connect } from "../../../../packages/combat-ratings/src/postgres/server.ts";
import {
  type MatchStore,
  storeOn,
} from "../../../../packages/combat-ratings/src/postgres/store.ts";
import { startPostgres } from "../../../../packages/combat-ratings/src/testing/server.ts";
import { report } from "../measure.ts";
import { catalog, drawDeck, drawTeam } from "./loadouts.ts";

const [ROUNDS, BATCH, READS] = [8, 50, 100];
const MATCHES_A_PLAYER = 10;

/** Copies the store's one match under other ids and players, which is far quicker than playing. */
async function fill({ query }: Database, matches: number): Promise<void> {
  const players = matches / MATCHES_A_PLAYER;
  const ids = "md5(i::text), engine";
  const sides = `'p' || i % ${players}, 'p' || (i + 1) % ${players}`;
  const copies = `generate_series(2, ${matches}) i`;
  await query(`INSERT INTO combat_tickets SELECT ${ids}, seed, catalog_hash, ${sides}, players,
    snapshots, base_payout, expires_at, false FROM combat_tickets, ${copies}`);
  await query(`INSERT INTO match_records SELECT nextval('match_records_seq_seq'), ${ids}, ${sides},
    bot_ref, seed, inputs, log_hash, winner, status, verified_at, reason, submission_hash,
    attacker_change, defender_change FROM match_records, ${copies}`);
  await query(`INSERT INTO combat_payouts SELECT match_id, attacker_fid, 100 FROM match_records
    WHERE seq % 2 = 0`);
  await query(`INSERT INTO combat_ratings SELECT 'duel', 'p' || i, 600 + i * 7919 % 800, 20
    FROM generate_series(0, ${players - 1}) i`);
  await query("VACUUM ANALYZE");
}

type Statement = [sql: string, params?: readonly Param[]];
type Step = (on: Database) => Promise<unknown>;

/** Notes each statement and transaction, as a step that runs the same SQL on another database. */
function noting(database: Database, steps: Step[]): Database {
  return {
    ...database,
    query(...statement: Statement) {
      steps.push((on) => on.query(...statement));
      return database.query(...statement);
    },
    transaction(isolation, work) {
      const statements: Statement[] = [];
      steps.push((on) =>
        on.transaction(isolation, async (query) => {
          for (const statement of statements) await query(...statement);
        }),
      );
      return database.transaction(isolation, (query) => {
        const noted: Query = (...statement) => {
          statements.push(statement);
          return query(...statement);
        };
        return work(noted);
      });
    },
  };
}

interface Site {
  readonly database: Database;
  readonly steps: Step[];
  readonly store: MatchStore;
  readonly catalog: Catalog;
}

const server = await startPostgres();
const databases: Database[] = [];

/** All sites draw the same tickets. Each has its own catalog, so that no bot is warmed by another. */
async function site(): Promise<Site> {
  const database = await connect(await server.create());
  databases.push(database);
  await migrate(database, true);
  const dice = SplitMix64.fromSeed(1);
  const randomBytes = (length: number) => Uint8Array.from({ length }, () => dice.bound(256));
  const steps: Step[] = [];
  const store = storeOn(noting(database, steps), { now: Date.now, randomBytes });
  return { database, steps, store, catalog: loadCatalog(catalog.data) };
}

const seconds: Record<string, number> = {};
async function time<Item>(
  name: string,
  items: Item[],
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const start = performance.now();
  for (const item of items) await work(item);
  seconds[name] = (seconds[name] ?? 0) + (performance.now() - start) / 1000;
}

try {
  const sites = [await site(), await site(), await site()];
  const [small, twin, large] = sites;
  const prepare = async (engine: "duel" | "lane", fid: string, other: string) => {
    const draw = engine === "duel" ? drawTeam : drawDeck;
    const [attacker, defender] = [fid, other].map((id) => ({ fid: id, snapshot: draw() }));
    const request = { engine, attacker, defender, base_payout: 100 };
    const [answer] = await Promise.all(sites.map((it) => it.store.issue(it.catalog, request)));
    assert("ok" in answer);
    const { ticket } = answer.ok;
    const log = { ...botMatch(catalog, ticket), players: ticket.players } as Log;
    return { fid, submission: submissionOf(ticket, log) };
  };
  const submitTo =
    ({ store }: Site) =>
    async (it: { fid: string; submission: Submission }) =>
      assert("ok" in (await store.submit(it.fid, it.submission)));

  const first = await prepare("duel", "first", "second");
  for (const each of sites) {
    await submitTo(each)(first);
    await fill(each.database, each === large ? 100_000 : 10_000);
  }
  await large.database.query("CHECKPOINT");

  // The sites take turns, so noise falls on all alike.
  for (let round = 0; round < ROUNDS; round++) {
    const players = Array.from({ length: BATCH }, (_, i) => round * BATCH + i);
    for (const engine of ["duel", "lane"] as const) {
      const matches = [];
      for (const i of players) matches.push(await prepare(engine, `p${i}`, `p${999 - i}`));
      small.steps.length = 0;
      await time(`${engine} small`, matches, submitTo(small));
      await time(`${engine} sql`, small.steps, (step) => step(twin.database));
      await time(`${engine} large`, matches, submitTo(large));
    }
    const fids = Array.from({ length: READS }, (_, i) => `p${round * READS + i}`);
    for (const [size, { store }] of Object.entries({ small, large })) {
      await time(`standings ${size}`, fids, () => store.ladder({ engine: "duel" }));
      await time(`history ${size}`, fids, (fid) => store.history({ engine: "duel", fid }));
    }
  }
  const settled = "SELECT to_json(count(*)) FROM match_records";
  assert.deepEqual(await twin.database.query(settled), await small.database.query(settled));
} finally {
  await Promise.all(databases.map((database) => database.close()));
  await server.close();
}

const growth = (name: string): void =>
  report(
    "  time at 100,000 stored matches against 10,000",
    seconds[`${name} large`] / seconds[`${name} small`],
    "x",
    "1.5 or less",
  );
for (const engine of ["duel", "lane"]) {
  const own = seconds[`${engine} small`];
  report(`verifying and settling a ${engine}, one at a time`, (ROUNDS * BATCH) / own, "matches/s");
  report("  against the same SQL alone", seconds[`${engine} sql`] / own, "x", "0.5 or more");
  growth(engine);
}
for (const name of ["standings", "history"]) {
  report(`a page of ${name}`, (ROUNDS * READS) / seconds[`${name} small`], "pages/s");
  growth(name);
}
