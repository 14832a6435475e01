import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { FNV32_BASIS, FNV32_PRIME, hashDigits, keyTail, scramble } from "@tickwork/determinism";
import { parseDocument } from "@tickwork/documents";
import {
  loadGraph,
  loadModel,
  runSeeds,
  simulationJob,
  simulationTask,
} from "@tickwork/loop-state";
import { race, report } from "../measure.ts";
import { banner } from "./graphs.ts";

const { multiplier, table } = keyTail("|roll|gate-route|0");

function playSeason(seed: number, finals: Float64Array, at: number): void {
  const prefix = Math.imul(
    Math.imul(hashDigits(FNV32_BASIS, seed) ^ 124, FNV32_PRIME) ^ 35,
    FNV32_PRIME,
  );
  let [gems, pulls, pity, legends, energy, ore, swords, forging] = [0, 0, 0, 0, 60, 0, 0, 0];
  for (let day = 1; day <= 180; day++) {
    const [mines, crafts] = [Number(energy >= 40), Number(ore >= 5)];
    gems += day % 7 === 0 ? 550 : 150;
    energy = Math.min(120, energy + 50) - 40 * mines;
    ore += 2 * mines - 5 * crafts;
    forging = (forging << 1) | crafts;
    swords += (forging >> 3) & 1;
    for (; day % 21 === 1 && gems >= 160; pulls++, gems -= 160) {
      const head = hashDigits(prefix, pulls);
      const draw = scramble((Math.imul(head & -256, multiplier) + table[head & 255]) | 0);
      pity = draw < (0.006 + 0.06 * Math.max(0, pity - 72)) * 2 ** 32 ? 0 : pity + 1;
      legends += Number(pity === 0);
    }
  }
  finals.set([gems, pulls, pity, legends, energy, ore, swords], at);
}

function handWritten(runs: number): Float64Array {
  const [seedOf, finals] = [runSeeds(1), new Float64Array(7 * runs)];
  for (let run = 0; run < runs; run++) playSeason(seedOf(run), finals, 7 * run);
  return finals;
}

const RUNS = 20_000;
const model = parseDocument(readFileSync("fixtures/loop/season.yaml", "utf8")).load(loadModel);
const season = simulationTask(simulationJob(model, { runs: RUNS, steps: 180 }).job);
assert.deepEqual(season(0, 500).finals, handWritten(500));

// The same 1,000 pulls, as 1,000 steps and as 1,000 rounds of one step.
const repeating = { ...banner(1000), schema: "loop-state/graph" };
for (const { data } of repeating.nodes) if (data.kind === "gate") data.activation = "repeat";
const inSteps = simulationTask(
  simulationJob(loadGraph(banner(1000)), { runs: RUNS, steps: 1000 }).job,
);
const inRounds = simulationTask(simulationJob(loadGraph(repeating), { runs: RUNS, steps: 1 }).job);

const seconds = race({
  season: () => season(0, RUNS),
  hand: () => handWritten(RUNS),
  steps: () => inSteps(0, RUNS),
  rounds: () => inRounds(0, RUNS),
});
report("180-day season, kernel", RUNS / seconds.season, "seasons/s");
report("  hand-written loop", RUNS / seconds.hand, "seasons/s");
report("  kernel / hand-written", seconds.hand / seconds.season, "x");
report(
  "a round / a plain step of the same nodes",
  seconds.rounds / seconds.steps,
  "x",
  "2 or less",
);
