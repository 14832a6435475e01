import { readFileSync } from "node:fs";
import { loadGraph, run } from "@tickwork/loop-state";
// @ts-expect-error The peer ships no types.
import { Model } from "simulation";
import { race, report } from "../measure.ts";
import { banner } from "./graphs.ts";
import { playBanner, playOwnBanner } from "./hand-written/banner.ts";
import { playFreeToPlay } from "./hand-written/free-to-play.ts";
import { playSeason } from "./hand-written/season.ts";
import { against, compiled, example, modelOf } from "./models.ts";

const [RUNS, STEPS] = [20_000, 1000];
const graph = loadGraph(banner(STEPS));
const economy = example("free-to-play.json");
against(
  "the 90-pull banner, 1,000 pulls",
  graph,
  { runs: RUNS, steps: STEPS },
  playBanner,
  "2.5 or more",
);
against(
  "the same with Tickwork's generator",
  loadGraph({ ...banner(STEPS), schema: "loop-state/graph" }),
  { runs: RUNS, steps: STEPS },
  playOwnBanner,
  "2.5 or more",
);
against(
  "the 180-day season",
  example("season.yaml"),
  { runs: RUNS, steps: 180 },
  playSeason,
  "2 or more",
);
against(
  "free-to-play.json",
  economy,
  { runs: RUNS, steps: 180, tracked: economy.settings.tracked },
  playFreeToPlay,
  "1 or more",
);

for (const name of ["craft", "shop", "pack", "loot"]) {
  const [slow, fast] = ["slow", "fast"].map((kind) =>
    compiled(modelOf(readFileSync(`apps/bench/src/loop/pairs/${name}-${kind}.yaml`, "utf8")), {
      runs: RUNS,
      steps: 100,
    }),
  );
  const pair = race({ slow, fast });
  report(`${name}: the slow wiring / the fast`, pair.slow / pair.fast, "x", "3 or less");
}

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

// The same 1,000 pulls, as 1,000 rounds of one step.
const repeating = { ...banner(STEPS), schema: "loop-state/graph", luck: "loop-studio" };
for (const { data } of repeating.nodes) if (data.kind === "gate") data.activation = "repeat";

const seconds = race({
  kernel: compiled(graph, { runs: RUNS, steps: STEPS }),
  rounds: compiled(loadGraph(repeating), { runs: RUNS, steps: 1 }),
  interpreter: () => Array.from({ length: 20 }, (_, seed) => run(graph, { seed, steps: STEPS })),
  peer: () => Array.from({ length: 5 }, () => peer.simulate()),
});
const rate = (runs: number, time: number): number => (runs * STEPS) / time / 1e6;
report("the banner, compiled", rate(RUNS, seconds.kernel), "M steps/s");
report("  interpreted", rate(20, seconds.interpreter), "M steps/s");
report(
  "  compiled / the package `simulation`",
  rate(RUNS, seconds.kernel) / rate(5, seconds.peer),
  "x",
);
report(
  "a round / a plain step of the same nodes",
  seconds.rounds / seconds.kernel,
  "x",
  "2 or less",
);
