import { readFileSync } from "node:fs";
import { parseDocument } from "@tickwork/documents";
import { readSheet } from "@tickwork/documents/sheets";
import { initialState, loadGraph, loadModel, step } from "../index.ts";
import { trackedValues } from "../monte-carlo/task.ts";
import { add, multiply, select } from "../program/operations.ts";
import { Sampler } from "../sampling/sampler.ts";

export function fixture(name) {
  return readFileSync(new URL(`../../../../fixtures/loop/${name}`, import.meta.url), "utf8");
}

const fixtureSheet = (name) => readSheet(name, new TextEncoder().encode(fixture(name)));

export const vectors = JSON.parse(fixture("vectors/engine.json"));

/** A graph file from `{id: data}` and `[source, target, flow or data, id?]` lists. */
export function graphFile(nodes, edges = [], schema = "loop-state/graph") {
  return {
    schema,
    nodes: Object.entries(nodes).map(([id, data]) => ({ id, data })),
    edges: edges.map(([source, target, data = "1", id], i) => ({
      id: id ?? `e${i}`,
      source,
      target,
      data:
        typeof data === "string" ? { kind: "resource", flow: data } : { kind: "resource", ...data },
    })),
  };
}

export const graphOf = (nodes, edges, schema) => loadGraph(graphFile(nodes, edges, schema));

export const afterPull = (expr) => ({
  kind: "state",
  mode: "label",
  timing: "afterPull",
  when: "source-fired",
  expr,
});

/** Each step's states and report, from the interpreter. */
export function history(graph, steps, seed = 1) {
  let before = initialState(graph, { seed });
  return Array.from({ length: steps }, () => {
    const { state, report } = step(graph, before, { seed });
    const entry = { before, state, report };
    before = state;
    return entry;
  });
}

/** A sampler whose outputs are every Pool at every step, and then the step at which the run ended. */
export function tracingSampler(graph, steps, backEnd) {
  const ids = graph.pools.map(({ id }) => id);
  const observe = (model) => ({
    outputs: (steps + 1) * ids.length + 1,
    seesEveryStep: true,
    afterStep(step) {
      for (const [i, value] of trackedValues(model, ids).entries())
        model.b.output(add(multiply(step, ids.length), i), value);
    },
    finish: () => model.b.output((steps + 1) * ids.length, select(model.ended, model.step, 0)),
  });
  return new Sampler(graph, { steps, observe }, { backEnd });
}

/** For each seed, what `run` gives as `values` and `endedAt`, but from compiled code. */
export function compiledRuns(graph, steps, seeds, sampler = tracingSampler(graph, steps)) {
  const width = graph.pools.length;
  const runs = [];
  sampler.run(
    (run) => seeds[run],
    0,
    seeds.length,
    (outputs, stride, _first, count) => {
      for (let run = 0; run < count; run++) {
        const column = (i) =>
          Array.from({ length: steps + 1 }, (_, t) => outputs[(t * width + i) * stride + run]);
        const values = Object.fromEntries(graph.pools.map(({ id }, i) => [id, column(i)]));
        runs.push({ values, endedAt: outputs[(steps + 1) * width * stride + run] || null });
      }
    },
  );
  return runs;
}

export function codeOf(action) {
  try {
    action();
  } catch (error) {
    if (!error.problems) throw error;
    return error.code;
  }
}

/** A model from its short form. */
export const modelOf = (text) =>
  parseDocument(text, { file: "model.yaml" }).load((json) =>
    loadModel(json, { readSheet: fixtureSheet }),
  );
export const example = (name) => modelOf(fixture(name));
