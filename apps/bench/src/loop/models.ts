import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseDocument } from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import {
  type Graph,
  loadModel,
  runSeeds,
  type SimulationOptions,
  simulationJob,
  simulationTask,
} from "@tickwork/loop-state";
import { race, report } from "../measure.ts";

export function modelOf(text: string): Graph {
  const sheet = (name: string) => readSheet(name, readFileSync(`fixtures/loop/${name}`));
  return parseDocument(text).load((json) => loadModel(json, { readSheet: sheet }));
}

export const example = (name: string): Graph =>
  modelOf(readFileSync(`fixtures/loop/${name}`, "utf8"));

/** A function that makes the runs, as a worker would, and gives their final values. */
export function compiled(graph: Graph, options: SimulationOptions): () => ArrayLike<number> {
  const task = simulationTask(simulationJob(graph, options).job);
  return () => task(0, options.runs).finals;
}

export type Play = (seed: number, finals: Float64Array, at: number) => void;

/** Checks that a hand-written loop gives the model's numbers, and then races the two. `calls` repeats both. */
export function against(
  what: string,
  graph: Graph,
  options: SimulationOptions,
  play: Play,
  target: string,
  calls = 1,
): void {
  const { runs } = options;
  const engine = compiled(graph, options);
  const width = engine().length / runs;
  const hand = (): Float64Array => {
    const [seedOf, finals] = [runSeeds(1, graph.luck), new Float64Array(width * runs)];
    for (let run = 0; run < runs; run++) play(seedOf(run), finals, width * run);
    return finals;
  };
  const ours = engine();
  // The loops use JavaScript's own `exp` and `**`, which may differ in the last places.
  assert.equal(
    hand().findIndex((value, i) => Math.abs(value - ours[i]) > 1e-9 * value),
    -1,
    what,
  );
  const repeated = (work: () => unknown) => (): void => {
    for (let call = 0; call < calls; call++) work();
  };
  const seconds = race({ engine: repeated(engine), hand: repeated(hand) }, 7);
  report(what, (runs * calls) / seconds.engine, "runs/s");
  report("  compiled / hand-written", seconds.hand / seconds.engine, "x", target);
}
