import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseDocument } from "@tickwork/documents";
import { exact, loadGraph, loadModel, simulate, sweep, withValues } from "@tickwork/loop-state";
import { race, report } from "../measure.ts";
import { banner } from "./graphs.ts";

const graph = loadGraph(banner(1000));
const hits = { steps: 1000, tracked: ["ssr_count"] };
let [exactMean, sampledMean] = [0, 0];
const solved = race(
  { exact: () => (exactMean = exact(graph, hits).final.ssr_count.mean) },
  3,
).exact;
const sampled = race(
  {
    sim: () => (sampledMean = simulate(graph, { ...hits, runs: 1e6 }).final.ssr_count.summary.mean),
  },
  1,
).sim;
assert(Math.abs(exactMean - sampledMean) < 0.01);
report("hits in 1,000 pulls, exact", solved * 1000, "ms");
report("  a million runs on one thread / exact", sampled / solved, "x", "10 or more");

const pity = parseDocument(readFileSync("fixtures/loop/hard-pity.yaml", "utf8")).load(loadModel);
const config = { runs: 10_000, steps: 100 };
const start = performance.now();
await sweep(pity, { ...config, vary: ["ceiling=1..100:1"], metrics: ["mean(ssr)"] });
const swept = (performance.now() - start) / 1000;
const single = (ceiling: number): unknown =>
  simulate(withValues(pity, { ceiling }), { ...config, tracked: ["ssr"] });
const { jobs } = race({ jobs: () => Array.from({ length: 100 }, (_, i) => single(i + 1)) }, 1);
report("a 100-point sweep / 100 single jobs", swept / jobs, "x", "1.2 or less");
