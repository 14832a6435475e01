import { readFileSync } from "node:fs";
import { parseDocument } from "@tickwork/documents";
import { initialState, loadGraph, loadModel, step } from "../index.ts";
import { Kernel } from "../kernel/kernel.ts";

export function fixture(name) {
  return readFileSync(new URL(`../../../../fixtures/loop/${name}`, import.meta.url), "utf8");
}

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
export const activator = (expr) => ({ kind: "state", mode: "activator", expr });

/** Each step's states and report, from the stepper. */
export function history(graph, steps, seed = 1) {
  let before = initialState(graph);
  return Array.from({ length: steps }, () => {
    const { state, report } = step(graph, before, { seed });
    const entry = { before, state, report };
    before = state;
    return entry;
  });
}

/** Gives, for a seed, what `run` gives as `values` and `endedAt`, but from the kernel. */
export function kernelRuns(graph, steps, tuning = {}) {
  const { pools } = graph.plan;
  const kernel = new Kernel(graph, { steps, probes: [], traced: pools }, tuning);
  const runOne = (seed) => {
    const trace = new Float64Array((steps + 1) * pools.length);
    const endedAt = kernel.run(seed >>> 0, new Float64Array(), 0, trace) || null;
    const column = (i) =>
      Array.from(
        { length: steps + 1 },
        (_, t) => trace[Math.min(t, endedAt ?? t) * pools.length + i],
      );
    return { values: Object.fromEntries(pools.map(({ id }, i) => [id, column(i)])), endedAt };
  };
  return Object.assign(runOne, { kernel });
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
export const modelOf = (text) => parseDocument(text, { file: "model.yaml" }).load(loadModel);
export const example = (name) => modelOf(fixture(name));
