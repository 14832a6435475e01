// What the page asks of the engine. All of it runs in a worker.
import { type Run, run, type Series, simulate } from "@tickwork/loop-state";
import { ask, graphOf } from "./ask.ts";
import { arrange } from "./picture.ts";
import type { Subject } from "./questions.ts";

/** Steps times elements that the player keeps, and steps in all behind a Pool's bands. */
const PLAYED_MAX = 300_000;
const BAND_WORK_MAX = 10_000_000;
/** A rule reports each of its attempts, so it weighs as much as many edges. */
const RULE_WEIGHT = 60;

function playOnce(subject: Subject): Run {
  const { model, config } = subject;
  const graph = graphOf(subject);
  const size = 1 + model.nodes.length + model.edges.length + RULE_WEIGHT * graph.rules.length;
  const steps = Math.min(config.steps, Math.ceil(PLAYED_MAX / size));
  return run(graph, { seed: config.baseSeed, steps, reports: true });
}

function bands({ subject, pool }: { subject: Subject; pool: string }): {
  runs: number;
  series?: Series;
} {
  const { config } = subject;
  const runs = Math.min(config.runs, Math.ceil(BAND_WORK_MAX / config.steps));
  const { series } = simulate(graphOf(subject), { ...config, runs, tracked: [pool], series: true });
  return { runs, series: series?.[pool] };
}

export const WORK = { playOnce, bands, ask, arrange };
