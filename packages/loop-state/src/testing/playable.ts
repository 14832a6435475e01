import { SplitMix64 } from "@tickwork/determinism";
import { loadGraph, loadModel } from "../index.ts";
import { randomGraphFile } from "./random-graph.ts";
import { randomRules } from "./random-rules.ts";

/** A generated model with actions: rules for an even number, and a diagram for an odd one. */
export function playableGraph(number) {
  if (number % 2 === 1) {
    const file = randomGraphFile(number, { size: 2 + (number % 9), faults: number % 8 === 1 });
    const nodes = file.nodes.map((node, at) => {
      const { kind, activation } = node.data;
      const acts = !["pool", "parameter", "register"].includes(kind) && activation !== "repeat";
      const isChosen = acts && (number + at) % 3 === 0;
      return isChosen ? { ...node, data: { ...node.data, activation: "interactive" } } : node;
    });
    return loadGraph({ ...file, nodes, luck: number % 3 === 0 ? "loop-studio" : "tickwork" });
  }
  const model = randomRules(number);
  const copies = Object.entries(model.rules).map(([id, { every, from, ...rule }]) => [
    `${id}_now`,
    { ...rule, activation: "interactive" },
  ]);
  return loadModel({ ...model, rules: { ...model.rules, ...Object.fromEntries(copies) } });
}

/** Gives a function that picks one of a list's items. */
export function picker(seed) {
  const rng = SplitMix64.stream(Math.abs(seed), "player");
  return (list) => list[rng.bound(list.length)];
}

/** The result, or the message of the problem that stopped it. */
export function outcomeOf(action) {
  try {
    return action();
  } catch (error) {
    if (!error.problems) throw error;
    return { fault: error.problems[0].message };
  }
}
