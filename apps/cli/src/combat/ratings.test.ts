import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { drawTicket, verifyMatch } from "@tickwork/combat-ratings";
import { expect, test } from "vitest";
import {
  requestFor,
  starter,
  starterJson,
} from "../../../../packages/combat-ratings/src/testing/matches.ts";
import { scratch, tickwork } from "../testing/cli.ts";

const CATALOG = ["--catalog", "catalog.json"];
const host = { now: () => 0, randomBytes: (length) => new Uint8Array(length).fill(7) };
const ticket = drawTicket(starter, requestFor("ada", 2), host);
const folder = (files) => scratch({ "catalog.json": starterJson(), ...files });
const playTicket = (cwd, input, ...args) =>
  tickwork(["combat", "play", ...CATALOG, "--ticket", "ticket.json", ...args], { cwd, input });

test("play settles a duel in a folder, and submit gives the same answer again", async () => {
  const cwd = folder();
  const combat = (...args) => tickwork(["combat", ...args, "--json"], { cwd, input: "forfeit\n" });
  const played = await combat("play", ...CATALOG, "--defender", "bo", "--out", "sent.json");
  expect(JSON.parse(played.stdout).ok).toMatchObject({
    record: { status: "verified", winner: 1 },
    attacker: { after: 968 },
    defender: { after: 1032 },
  });
  const again = await combat("submit", "sent.json", "--player", "player");
  expect([again.stdout, again.code]).toEqual([played.stdout, 0]);

  const sent = JSON.parse(readFileSync(join(cwd, "sent.json"), "utf8"));
  writeFileSync(join(cwd, "sent.json"), JSON.stringify({ ...sent, list: [] }));
  const other = await combat("submit", "sent.json", "--player", "player");
  expect([JSON.parse(other.stdout).error.code, other.code]).toEqual(["already_settled", 1]);
});

test("a slip of the keys costs no round, and what is typed verifies", async () => {
  const input = `lazy jap\r\n\r\n9\r\nLazy Jab\r\n${"2\n2\n5\n".repeat(100)}`;
  const { stdout, stderr } = await playTicket(folder({ "ticket.json": ticket }), input, "--json");
  expect(stderr).toContain('Did you mean "lazy_jab"?');
  expect(stderr).toMatch(/costs \d+ stamina, and \w+ has \d+/);
  const submission = JSON.parse(stdout);
  expect(submission.list[0]).toEqual({ move: "lazy_jab" });
  expect(verifyMatch(starter, ticket, submission, 0).record.status).toBe("verified");
});

test("a lane needs --auto, whose moves verify", async () => {
  const lane = drawTicket(starter, requestFor("ada", 2, "lane"), host);
  const cwd = folder({ "ticket.json": lane });
  expect((await playTicket(cwd, "")).code).toBe(2);
  const submission = JSON.parse((await playTicket(cwd, "", "--auto", "--json")).stdout);
  expect(verifyMatch(starter, lane, submission, 0).record.status).toBe("verified");
});

test("an unfinished duel writes no submission", async () => {
  const cwd = folder({ "ticket.json": ticket });
  const { stderr } = await playTicket(cwd, "rest\n", "--out", "sent.json");
  expect(stderr).toContain("The match is unfinished");
  expect(readdirSync(cwd)).not.toContain("sent.json");
});

test("a duel left and taken up again with --save sends what one sitting would", async () => {
  const cwd = folder({ "ticket.json": ticket, "other.json": { notes: "mine" } });
  const rest = "1\n5\n".repeat(100);
  await playTicket(cwd, "2\n5\n1\n", "--save", "duel.json");
  const resumed = await playTicket(cwd, rest, "--save", "duel.json", "--json");
  expect(resumed.stderr).toContain("Carrying on from round 3.");
  expect(resumed.stdout).toBe((await playTicket(cwd, `2\n5\n1\n${rest}`, "--json")).stdout);
  expect(verifyMatch(starter, ticket, JSON.parse(resumed.stdout), 0).record.status).toBe(
    "verified",
  );
  expect((await playTicket(cwd, "1\n", "--save", "other.json")).code).toBe(2);
  expect(readFileSync(join(cwd, "other.json"), "utf8")).toContain("mine");
});

test.each([
  [["issue", ...CATALOG, "--player", "ada", "--defender", "ada"], "their own snapshot"],
  [["issue", ...CATALOG, "--player", "ada", "--seed", "1"], "unknown option"],
  [["issue", ...CATALOG, "--player", "ada", "--level", "9"], "no duel bot of level 9"],
  [["play", ...CATALOG, "--engine", "lane"], "Only a duel"],
  [["ladder"], "There is no store here"],
])("%j is refused, and makes no store", async (args, words) => {
  const cwd = folder();
  const { code, stderr } = await tickwork(["combat", ...args], { cwd });
  expect(stderr).toContain(words);
  expect([code, readdirSync(cwd)]).toEqual([2, ["catalog.json"]]);
});

test("a server that cannot be reached gives exit 3, and the password is not shown", async () => {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const args = ["--debug", "combat", "ladder", "--database", `postgres://ada:hunter2@${host}/db`];
  const { code, stdout, stderr } = await tickwork(args).finally(() => server.close());
  expect(stderr).toContain(`PostgreSQL at ${host} failed`);
  expect(stdout + stderr).not.toContain("hunter2");
  expect(code).toBe(3);
});
