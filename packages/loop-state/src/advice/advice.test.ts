import { expect, test } from "vitest";
import { explain, loadGraph, run, trapsOf } from "../index.ts";
import { example, modelOf } from "../testing/graphs.ts";
import { randomGraphFile } from "../testing/random-graph.ts";

const POOLS = "pools: { p: 50, a: 0, b: 0 }";
const ROLL = "gates: { g: { distribution: probabilistic } }";

test.each([
  ["trap-one-draw", `${ROLL}, flows: { p -> g: all, g -> a: 1, g -> b: 1 }`, "activation: repeat"],
  [
    "trap-weight-is-quantity",
    `${ROLL}, converters: [c], flows: { p -> g: 1, g -> c: 80, g -> b: 20, c -> a: 1 }`,
    "Put a Gate between",
  ],
  ["trap-percent-total", `${ROLL}, flows: { p -> g: 1, g -> a: 10%, g -> b: 1% }`, "total 11%"],
  [
    "trap-fraction",
    "converters: { c: { mode: pullAny } }, flows: { p -> c: 160, c -> a: 1 }",
    "mode: pullAll",
  ],
  [
    "trap-never-acts",
    "drains: { d: { activation: passive } }, flows: { p -> d: 1 }",
    "Add a trigger",
  ],
  ["trap-never-acts", "drains: [d], flows: { a -> d: 1 }", 'nothing ever comes from "a"'],
  [
    "trap-never-acts",
    "drains: [d], flows: { p -> d: 1 }, state: { a -> d: while > 0 }",
    "can never pass",
  ],
])("%s, with its fix: %s", (code, body, fix) => {
  expect(trapsOf(modelOf(`{ ${POOLS}, ${body} }`))).toMatchObject([
    { code, message: expect.stringContaining(fix) },
  ]);
});

test("the examples have no trap, and `allow` silences one that is meant", () => {
  for (const name of ["season", "loot", "idle", "farm", "queue", "trader", "hard-pity"])
    expect(trapsOf(example(`${name}.yaml`))).toEqual([]);
  expect(trapsOf(modelOf(`{ ${POOLS}, drains: { d: { allow: [trap-never-acts] } } }`))).toEqual([]);
});

const graphs = Array.from({ length: 120 }, (_, i) => loadGraph(randomGraphFile(500 + i)));

test("on generated graphs, no node that fires is called idle", () => {
  for (const graph of graphs) {
    const fired = run(graph, { steps: 10, reports: true }).reports.flatMap(
      (report) => report.fired,
    );
    const idle = trapsOf(graph)
      .filter(({ code }) => code === "trap-never-acts")
      .map(({ path }) => graph.document.nodes[path[1]].id);
    expect(idle.filter((id) => fired.includes(id))).toEqual([]);
  }
});

test("on generated graphs, a Pool's account sums to its change, and each node has a true verdict and a reason", () => {
  for (const graph of graphs) {
    const { values, reports } = run(graph, { steps: 4, reports: true });
    for (const [id, list] of Object.entries(values)) {
      const { entries } = explain(graph, id, { steps: 4 });
      expect(entries.reduce((sum, { amount }) => sum + amount, 0)).toBeCloseTo(
        list[4] - list[0],
        6,
      );
    }
    for (const { id } of graph.plan.actors) {
      const { fired, reasons } = explain(graph, id, { steps: 4, step: 2 });
      expect([fired, reasons.length > 0]).toEqual([reports[1]?.fired.includes(id) ?? false, true]);
    }
  }
});

test("the season's energy cap turns away what 180 days of rest do not use", () => {
  const season = example("season.yaml");
  const { entries, turnedAway } = explain(season, "energy", { steps: 180 });
  expect(entries[0].amount + turnedAway[0].amount).toBe(180 * 50);
  expect(explain(season, "buy", { steps: 180, step: 2 }).reasons).toEqual(['Its "if" was false.']);
  expect(explain(season, "craft", { steps: 180, step: 2 }).reasons[0]).toBe(
    "ore could give 2, of the 5 asked.",
  );
});
