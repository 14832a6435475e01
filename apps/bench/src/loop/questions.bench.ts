import assert from "node:assert/strict";
import { race, report, tickwork } from "../measure.ts";

const [RPG, LAUNCH] = ["rpg", "launch"].map((name) => `fixtures/loop/${name}.yaml`);

/** Each is the whole command on one thread, with enough runs that starting up counts for little. */
const CASES = [
  { name: "milestones", file: RPG, runs: 20_000, words: ["sim", "--milestones", "level"] },
  {
    name: "a ledger",
    file: RPG,
    runs: 20_000,
    words: ["sim", "--ledger", "gold,ore", "--by", "week"],
  },
  { name: "a forecast", file: LAUNCH, runs: 1_000_000, words: ["forecast"] },
];

for (const { name, file, runs, words } of CASES) {
  const call = (command: string[], count: number): number =>
    tickwork("loop", ...command, file, "--runs", String(count), "--threads", "1").megabytes;
  let megabytes = 0;
  const { plain, asked } = race(
    { plain: () => call(["sim"], runs), asked: () => (megabytes = call(words, runs)) },
    2,
  );
  report(`${name} / a plain sim`, asked / plain, "x", "2 or less");
  report(
    "  peak memory, with four times the runs",
    call(words, 4 * runs) / megabytes,
    "x",
    "about 1",
  );
}

const { stdout } = tickwork(
  ...["loop", "solve", RPG, "--runs", "500", "--steps", "120", "--json"],
  ...["fight_xp=15..60", "fight_gold=10..100", "regen[2]=20..100:10"].flatMap((range) => [
    "--vary",
    range,
  ]),
  ...["mean(level) = 35", "mean(gained(gold)) = 140000", "mean(times(fight)) = 1000"].flatMap(
    (target) => ["--target", target],
  ),
);
const { verdict, trials } = JSON.parse(stdout);
assert.equal(verdict, "found");
report("three Parameters for three targets", trials, "trials", "200 or fewer");
