import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  configWith,
  fixture,
  starterJson,
} from "../../../../packages/combat-bots/src/testing/fixtures.ts";
import { scratch, tickwork } from "../testing/cli.ts";

const CATALOG = ["--catalog", "catalog.json"];
const combat = (cwd, ...args) => tickwork(["combat", ...args], { cwd });
const read = (cwd, name) => readFileSync(join(cwd, name), "utf8");

test("check lists every fault with its line and path", async () => {
  const json = starterJson(({ duel, lane }) => {
    duel.species[0].moves[3] = "dahs";
    lane.units[0].spd = 21;
  });
  const { code, stderr } = await combat(scratch({ "bad.json": json }), "check", "bad.json");
  expect(stderr).toMatch(/bad.json:\d+:\d+ +duel.species\[0\].moves\[3\] .* Did you mean "dash"/);
  expect(stderr).toMatch(/bad.json:\d+:\d+ +lane.units\[0\].spd /);
  expect(code).toBe(2);
});

test("replay prints the result of an input, legal or not", async () => {
  const { replays, errors } = fixture("vectors/combat-replays.json");
  const illegal = errors.find(({ name }) => name === "stamina");
  const cwd = scratch({
    "catalog.json": starterJson(),
    "a.json": replays[0].input,
    "b.json": illegal.input,
  });
  const [good, bad] = await Promise.all(
    ["a.json", "b.json"].map((file) => combat(cwd, "replay", file, ...CATALOG, "--json")),
  );
  expect(JSON.parse(good.stdout).ok.log.events).toEqual(replays[0].events);
  expect([JSON.parse(bad.stdout), bad.code]).toEqual([illegal.expected, 2]);
  expect(bad.stderr).toContain("costs more stamina");
});

test("match writes a log, and replay names the first event that was changed in it", async () => {
  const cwd = scratch({ "catalog.json": starterJson() });
  const played = await combat(
    cwd,
    "match",
    ...CATALOG,
    "--a",
    "Lazy_A, shy_b;sassy_a",
    "--out",
    "log.json",
  );
  expect(played.stdout).toContain("A (level 4 bot): lazy_a, shy_b, sassy_a");
  const log = JSON.parse(read(cwd, "log.json"));
  const at = log.events.findIndex(({ type }) => type === "damaged");
  log.events[at].amount++;
  writeFileSync(join(cwd, "log.json"), JSON.stringify(log));
  const { code, stdout } = await combat(cwd, "replay", "log.json", ...CATALOG);
  expect(stdout).toContain(`first at events[${at}]`);
  expect(code).toBe(1);
});

test("a nerf changes the report, and trips the guard until it is committed as one", async () => {
  const config = configWith({ teams: 8, decks: null, matches_per_pair: 4 });
  const json = { ...starterJson(), lane: null };
  const cwd = scratch({ "catalog.json": json, "gates.json": config });
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (...args) => execFileSync("git", [...identity, ...args], { cwd, stdio: "pipe" });
  await combat(cwd, "gates", "gates.json");
  const first = read(cwd, "report.json");
  git("init");
  git("add", ".");
  git("commit", "-m", "Start");

  const [victim] = JSON.parse(first).duel.loadouts[0].ids;
  json.duel.species.find(({ id }) => id === victim).stats.hp = 10;
  writeFileSync(join(cwd, "catalog.json"), JSON.stringify(json));
  git("commit", "-am", "Nerf");
  const checked = await combat(cwd, "gates", "gates.json", "--check");
  expect(checked.stdout).toMatch(new RegExp(`^${victim} +[\\d.]+% .* -\\d+\\.\\d$`, "m"));
  expect(checked.stdout).toContain("differs: it comes from another catalog");
  expect([checked.code, read(cwd, "report.json")]).toEqual([1, first]);

  await combat(cwd, "gates", "gates.json");
  git("commit", "-am", "Update the report");
  const tripped = await combat(cwd, "guard", "gates.json");
  expect(tripped.stdout).toContain('must start with "BALANCE-CHANGE:"');
  expect(tripped.code).toBe(1);
  git("commit", "--amend", "-m", "BALANCE-CHANGE: weaken a species");
  expect((await combat(cwd, "guard", "gates.json")).code).toBe(0);
});

test("a config that would take hours says so, and starts nothing", async () => {
  const config = configWith({ matches_per_pair: 20_000 });
  const cwd = scratch({ "catalog.json": starterJson(), "gates.json": config });
  const { code, stderr } = await combat(cwd, "gates", "gates.json");
  expect(stderr).toMatch(/1,967,600,000 matches, which is roughly \d+ hours/);
  expect([code, existsSync(join(cwd, "report.json"))]).toEqual([2, false]);
});
