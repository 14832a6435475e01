import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { parseDocument } from "@tickwork/documents";
import { catchUp, exportProgram, initialState, loadModel, step } from "@tickwork/loop-state";
import * as runtime from "@tickwork/loop-state/runtime";
import { race, report } from "../measure.ts";

const graph = parseDocument(readFileSync("fixtures/loop/shop.yaml", "utf8")).load(loadModel);
const program = runtime.loadProgram(exportProgram(graph));
const start = initialState(graph, { seed: 1 });
const STEPS = 200_000;
const ends = { compiled: start, interpreted: start, stepped: start };
const { compiled, interpreted, stepped } = race(
  {
    compiled: () => (ends.compiled = catchUp(graph, start, STEPS).state),
    interpreted: () => (ends.interpreted = runtime.catchUp(program, start, STEPS).state),
    stepped: () => {
      ends.stepped = start;
      for (let taken = 0; taken < STEPS; taken++) ends.stepped = step(graph, ends.stepped).state;
    },
  },
  3,
);
assert.deepEqual(ends.compiled, ends.stepped);
assert.deepEqual(ends.interpreted, ends.stepped);
report("catching up on shop.yaml, compiled", STEPS / compiled / 1e6, "million steps/s");
report("  the small runtime's time / compiled", interpreted / compiled, "x");
report("  a call of step for each / compiled", stepped / compiled, "x");
