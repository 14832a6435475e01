import { loadGraph, simulationJob, simulationTask } from "@tickwork/loop-state";
import { race, report } from "../measure.ts";
import { chainOfBanners } from "./graphs.ts";

const STEPS = 1000;
const costs = [100, 1000, 10_000].map((nodes) => {
  const json = chainOfBanners(nodes);
  const runs = 400_000 / nodes;
  const { job } = simulationJob(loadGraph(json), { runs, steps: STEPS });
  const ready = race({ load: () => loadGraph(json), compile: () => simulationTask(job) }, 3);
  const kernel = simulationTask(job);
  const cost = (race({ run: () => kernel(0, runs) }, 8).run * 1e9) / (runs * STEPS * nodes);
  report(`${nodes} nodes, a step`, cost, "ns a node");
  report("  loading", (ready.load * 1e6) / nodes, "µs a node");
  report("  loading and compiling", (ready.compile * 1e6) / nodes, "µs a node");
  return cost;
});
report(
  "dearest / cheapest step, per node",
  Math.max(...costs) / Math.min(...costs),
  "x",
  "2 or less",
);
