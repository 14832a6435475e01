import assert from "node:assert/strict";
import { loadGraph, run, simulationJob, simulationTask } from "@tickwork/loop-state";
// @ts-expect-error The peer ships no types.
import { Model } from "simulation";
import { race, report } from "../measure.ts";
import { banner, fixture } from "./graphs.ts";
import { handWrittenBanner } from "./hand-written.ts";

const [RUNS, STEPS] = [50_000, 1000];
const graph = loadGraph(banner(STEPS));
const kernel = simulationTask(simulationJob(graph, { runs: RUNS, steps: STEPS }).job);
assert.deepEqual(kernel(0, 1000).finals, handWrittenBanner(1000, STEPS));

const peer = new Model({ timeStart: 0, timeLength: STEPS, timeStep: 1 });
const pity = peer.Stock({ name: "Pity", initial: 0 });
const tier = peer.Variable({
  name: "Tier",
  value: "u <- Rand()\nIfThenElse([Pity] >= 89 or u >= 0.994, 2, IfThenElse(u >= 0.943, 1, 0))",
});
const streak = peer.Flow(null, pity, {
  rate: "IfThenElse([Tier] = 2, -[Pity], 1)",
  nonNegative: false,
});
peer.Link(pity, tier);
peer.Link(tier, streak);
for (const grade of [0, 1, 2]) {
  const count = peer.Stock({ name: `Count${grade}`, initial: 0 });
  peer.Link(tier, peer.Flow(null, count, { rate: `IfThenElse([Tier] = ${grade}, 1, 0)` }));
}

const economy = simulationTask(
  simulationJob(loadGraph(fixture("free-to-play.json")), { runs: 20_000, steps: 180 }).job,
);
const economySteps = economy(0, 20_000).endings.reduce((sum, endedAt) => sum + (endedAt || 180), 0);

const seconds = race({
  kernel: () => kernel(0, RUNS),
  hand: () => handWrittenBanner(RUNS, STEPS),
  stepper: () => Array.from({ length: 20 }, (_, seed) => run(graph, { seed, steps: STEPS })),
  peer: () => Array.from({ length: 5 }, () => peer.simulate()),
  economy: () => economy(0, 20_000),
});
const rate = (runs: number, time: number): number => (runs * STEPS) / time / 1e6;
report("90-pull banner, kernel", rate(RUNS, seconds.kernel), "M steps/s");
report("  hand-written loop", rate(RUNS, seconds.hand), "M steps/s");
report("  stepper", rate(20, seconds.stepper), "M steps/s");
report("  the package `simulation`", rate(5, seconds.peer), "M steps/s");
report("  kernel / hand-written", seconds.hand / seconds.kernel, "x", "0.4 or more");
report("  kernel / `simulation`", rate(RUNS, seconds.kernel) / rate(5, seconds.peer), "x");
report("free-to-play example, kernel", economySteps / seconds.economy / 1e6, "M steps/s");
