import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { engineConfigWith } from "../../../../packages/combat-bots/src/testing/fixtures.ts";
import { scratch, tickwork } from "../testing/cli.ts";

/** Each side adds its die's bonus or rolls again, three times. The higher total wins. */
const dice = (roll = "random(6)") => `export default ({ dice }) => ({
  name: "dice", version: 1, parts: dice.map(({ id }) => id), loadouts: 1,
  start: (sides) => ({ left: 3, totals: sides.map(([id]) => dice.find((die) => die.id === id).bonus) }),
  legalMoves: () => ["roll", "pass"],
  play: ({ left, totals }, moves, random) =>
    ({ left: left - 1, totals: totals.map((total, slot) => total + (moves[slot] === "roll" ? ${roll} : 0)) }),
  outcome: ({ left, totals: [a, b] }) => left > 0 ? null : { winner: a === b ? "draw" : a > b ? 0 : 1, reason: "total" },
});`;

const folder = (engine = dice()) =>
  scratch({
    "engine.mjs": engine,
    "dice.json": { dice: ["red", "green", "blue", "black"].map((id) => ({ id, bonus: 0 })) },
    "gates.json": engineConfigWith({ catalog: "dice.json", matches_per_pair: 40 }),
  });
const combat = (cwd, ...args) => tickwork(["combat", ...args], { cwd });
const ENGINE = ["--engine", "engine.mjs", "--catalog", "dice.json"];

test("gates judge a module, and a sweep finds where one of its numbers breaks them", async () => {
  const cwd = folder();
  const gates = JSON.parse((await combat(cwd, "gates", "gates.json", "--json")).stdout);
  expect(gates.report).toMatchObject({
    duel: null,
    custom: { name: "dice", matches: 240, gates: { monotonic: true } },
  });
  const { stdout } = await combat(cwd, "sweep", "gates.json", "--vary", "red.bonus=0,16", "--json");
  const { rows, name } = JSON.parse(stdout);
  expect([name, rows[0].verdicts]).toEqual(["dice.red.bonus", gates.engines[0].verdicts]);
  // Three rolls make 15 at most.
  expect(rows[1]).toMatchObject({ pass: false, own: 1, strongest: "red" });
  expect(JSON.parse(readFileSync(join(cwd, "report.json"), "utf8"))).toEqual(gates.report);
});

test("an engine that is not deterministic gets no report, and a command that shows why", async () => {
  const cwd = folder(dice("Math.floor(6 * Math.random())"));
  const { code, stdout } = await combat(cwd, "gates", "gates.json");
  expect([code, existsSync(join(cwd, "report.json"))]).toEqual([1, false]);
  const again = await combat(cwd, .../tickwork combat (.*)/.exec(stdout)[1].split(" "));
  expect([again.code, again.stdout]).toEqual([1, expect.stringContaining("[not-deterministic]")]);
});

test("a match in your own engine is played by hand and rated under its name", async () => {
  const cwd = folder();
  const played = await tickwork(["combat", "play", ...ENGINE, "--a", "Red", "--json"], {
    cwd,
    input: "1\n3\nroll\n1\n",
  });
  const { record } = JSON.parse(played.stdout).ok;
  expect([record.status, record.inputs.lists[0]]).toEqual(["verified", ["roll", "roll", "roll"]]);
  expect((await combat(cwd, "ladder", "--engine", "dice")).stdout).toContain("player");
});

test.each([
  ["export const x = 1;", "no default export"],
  ["export default {", "cannot be imported"],
  [dice().replace("legalMoves", "legalMove"), 'Did you mean "legalMoves"'],
])("the module %# is refused by name", async (engine, words) => {
  const { code, stderr } = await combat(folder(engine), "gates", "gates.json");
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(stderr).toContain("engine.mjs");
});

test.each([
  [["gates", "gates.json", "--out", "engine.mjs"]],
  [["sweep", "gates.json", "--vary", "red.bonus=1,2", "--out", "dice.json"]],
  [["issue", ...ENGINE, "--player", "ada", "--out", "engine.mjs"]],
])("%j replaces no input", async (args) => {
  const { code, stderr } = await combat(folder(), ...args);
  expect([code, stderr]).toEqual([2, expect.stringContaining("would replace")]);
});
