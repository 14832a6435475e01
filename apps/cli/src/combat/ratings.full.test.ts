import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { connect } from "../../../../packages/combat-ratings/src/postgres/server.ts";
import { starterJson } from "../../../../packages/combat-ratings/src/testing/matches.ts";
import { startPostgres } from "../../../../packages/combat-ratings/src/testing/server.ts";
import { MAIN, ROOT, scratch, start, tickwork } from "../testing/cli.ts";

const CATALOG = ["--catalog", "catalog.json"];
const server = await startPostgres();
afterAll(server.close);

async function newStore() {
  const [cwd, database] = [scratch({ "catalog.json": starterJson() }), await server.create()];
  const raw = await connect(database);
  onTestFinished(raw.close);
  const combat = (args, input) =>
    tickwork(["combat", ...args, "--database", database], { cwd, input });
  return { cwd, combat, sql: raw.query };
}

test("a ticket is issued once, and a tampered submission loses it", async () => {
  const { cwd, combat } = await newStore();
  const issue = ["issue", ...CATALOG, "--player", "ada", "--level", "1", "--out", "ticket.json"];
  expect([(await combat(issue)).code, (await combat(issue)).code]).toEqual([0, 1]);
  const client = ["combat", "play", ...CATALOG, "--ticket", "ticket.json", "--auto"];
  await tickwork([...client, "--out", "sent.json"], { cwd });
  const good = JSON.parse(readFileSync(join(cwd, "sent.json"), "utf8"));
  const submit = (player, changes) => {
    writeFileSync(join(cwd, "sent.json"), JSON.stringify({ ...good, ...changes }));
    return combat(["submit", "sent.json", "--player", player]);
  };
  expect(await submit("bo")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("unknown_match"),
  });
  const extra = await submit("ada", { winner: 0 });
  expect(extra.stderr).toMatch(/sent.json:1:\d+ +winner .*\[invalid_request\]/);
  expect(extra.code).toBe(2);
  const tampered = await submit("ada", { list: good.list.with(-1, { forfeit: true }) });
  expect(tampered.stdout).toMatch(/verification_failed: level 1 bot wins.*1000 to 976/s);
  expect(tampered.code).toBe(1);
});

test("a duel that was left is played again, on the same ticket", async () => {
  const { combat } = await newStore();
  const play = async (input) =>
    JSON.parse((await combat(["play", ...CATALOG, "--json"], input)).stdout);
  const { unfinished } = await play("rest\n");
  expect((await play("forfeit\n")).ok.record.match_id).toBe(unfinished.match_id);
});

test("the ladder expires tickets, keeps ids as text, and repairs a rating", async () => {
  const { combat, sql } = await newStore();
  await combat(["issue", ...CATALOG, "--player", "=1+1", "--defender", "\x1b[2J"]);
  await sql("UPDATE combat_tickets SET expires_at = 0");
  expect((await combat(["ladder", "--expire"])).stdout).toMatch(/1 +\\u001b\[2J +1,032 +5 +1\n/);
  expect((await combat(["ladder", "--csv", "--offset", "1"])).stdout).toBe(
    "rank,player,rating,tier,games\n2,'=1+1,968,4,1\n",
  );
  expect((await combat(["ladder", "--player", "\x1b[2J"])).stdout).toMatch(
    /defence +=1\+1 +win +1,032 +32 +0 +ticket_expired/,
  );
  await sql("UPDATE combat_ratings SET rating = 2000 WHERE fid = '=1+1'");
  const found = await combat(["ladder", "--rebuild"]);
  expect(found.stdout).toMatch(/=1\+1 +duel +2000 after 1 game +968 after 1 game/);
  const [repaired, after] = [
    await combat(["ladder", "--repair"]),
    await combat(["ladder", "--rebuild"]),
  ];
  expect([found.code, repaired.code, after.code]).toEqual([1, 0, 0]);
});

test("a disk that takes no more is named, and a ticket that cannot be written is said to be open", async () => {
  const cwd = scratch();
  const issue = [
    "combat",
    "issue",
    "--catalog",
    `${ROOT}fixtures/combat/catalog.json`,
    "--player",
    "ada",
  ];
  const limited = await start(
    "sh",
    ["-c", 'ulimit -f 2000; exec "$@"', "sh", process.execPath, MAIN, ...issue],
    { cwd },
  ).finished;
  expect(limited).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("cannot be opened: EFBIG"),
  });
  const { code, stderr } = await tickwork([...issue, "--out", "/dev/full"], { cwd });
  expect([code, stderr]).toEqual([
    3,
    expect.stringMatching(/is open all the same.*the disk is full/s),
  ]);
});
