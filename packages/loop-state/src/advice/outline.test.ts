import { expect, test } from "vitest";
import { loadGraph, outlineOf } from "../index.ts";

const nodes = [
  { id: "pity", data: { kind: "pool", label: "Pity" } },
  { id: "coins", data: { kind: "pool", label: "Coins" } },
  { id: "hit", data: { kind: "drain", label: "Hit" } },
  { id: "cap", data: { kind: "parameter", label: "Ceiling", value: 3 } },
];
const afterPull = { mode: "label", timing: "afterPull", when: "source-fired" };

test.each([
  [
    "hit",
    "pity",
    { ...afterPull, expr: "=0" },
    "After the pulls, if Hit fired in this step, set Pity to 0.",
  ],
  ["hit", "pity", { ...afterPull, expr: "=0", when: null }, "This edge does nothing."],
  [
    "coins",
    "pity",
    { mode: "label", expr: "-S" },
    "At the start of every step, take the value of Coins from Pity.",
  ],
  [
    "pity",
    "hit",
    { mode: "activator", expr: ">= @cap - 1" },
    "Hit acts only while Pity is at least Ceiling - 1.",
  ],
  [
    "pity",
    "hit",
    { mode: "activator", expr: "< @gone" },
    "Hit never acts, because this test never holds.",
  ],
  ["hit", "coins", { mode: "trigger" }, "When Hit fires, trigger Coins in the next step."],
  ["hit", "coins", { mode: "trigger", delay: 2 }, "When Hit fires, trigger Coins 3 steps later."],
])("%s -> %s with %j reads back as a sentence", (source, target, data, sentence) => {
  const edges = [{ id: "e", source, target, data: { kind: "state", ...data } }];
  const graph = loadGraph({ schema: "loop-state/graph", nodes, edges });
  expect(outlineOf(graph).edges[0].sentence).toBe(sentence);
});
