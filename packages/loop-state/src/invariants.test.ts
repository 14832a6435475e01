import { expect, test } from "vitest";
import { contentDigest, engineDigest, loadGraph, step } from "./index.ts";
import { history } from "./testing/graphs.ts";
import { randomGraphFile } from "./testing/random-graph.ts";

const files = Array.from({ length: Number(process.env.GRAPHS ?? 250) }, (_, i) =>
  randomGraphFile(10_000 + i),
);
const cases = files.map((file, i) => {
  const graph = loadGraph(file);
  return {
    file,
    graph,
    name: `graph ${10_000 + i}`,
    steps: history(graph, 8).filter(({ before }) => !before.ended),
  };
});

const sum = (list, read = ({ amount }) => amount) =>
  list.reduce((total, item) => total + read(item), 0);
const isNear = (a, b) => Math.abs(a - b) <= 1e-8 * Math.max(1, Math.abs(a), Math.abs(b));

/** The graphs and steps at which the rule does not hold. */
function breaches(holds) {
  return cases.flatMap(({ graph, name, steps }) =>
    steps
      .filter((taken) => !holds(graph.plan, taken))
      .map(({ state }) => `${name}, step ${state.step}`),
  );
}

test("1. a Pool's change, with what is under way to it, is its events plus its labels", () => {
  const rule = ({ pools, edges }, { before, state, report }) =>
    pools.every(({ id }) => {
      const isBound = ({ edgeId }) => edges.find((edge) => edge.id === edgeId).to.id === id;
      const worth = ({ values, inTransit = [] }) => values[id] + sum(inTransit.filter(isBound));
      const labels = report.stateEvents.filter(({ to, mode }) => to === id && mode === "label");
      const gained =
        sum(report.events.filter(({ to }) => to === id)) +
        sum(labels, ({ effect }) => effect.delta + effect.clampAdjustment);
      return isNear(
        worth(state) + sum(report.events.filter(({ from }) => from === id)),
        worth(before) + gained,
      );
    });
  expect(breaches(rule)).toEqual([]);
});

test("2. a Gate passes on what it takes, and nothing goes to a node that does not act", () => {
  const rule = ({ actors }, { report: { events, activated } }) =>
    actors.every(({ id, kind }) => {
      const [into, out] = [
        events.filter(({ to }) => to === id),
        events.filter(({ from }) => from === id),
      ];
      return (
        (kind !== "gate" || isNear(sum(into), sum(out))) &&
        (into.length === 0 || activated.includes(id))
      );
    });
  expect(breaches(rule)).toEqual([]);
});

test("3. a Converter runs at one fraction, at most 1, on all its edges", () => {
  const rule = ({ actors }, { report: { events } }) =>
    actors
      .filter(({ kind, activation }) => kind === "converter" && activation !== "repeat")
      .every(({ takes, outputs }) => {
        const fractions = [...takes, ...outputs.filter(({ to }) => to.kind === "pool")]
          .filter(({ flow }) => flow.kind === "constant" && flow.value >= 0.1)
          .map(({ id, flow }) => sum(events.filter(({ edgeId }) => edgeId === id)) / flow.value);
        return fractions.every((f) => isNear(f, fractions[0]) && f <= 1 + 1e-8);
      });
  expect(breaches(rule)).toEqual([]);
});

test("4. values keep within capacity, and no Pool or edge gives more than it has", () => {
  const rule = ({ pools, edges, round }, { before, state, report: { events, stateEvents } }) => {
    const opening = (id) => {
      const labels = stateEvents.filter(
        ({ to, effect }) => to === id && effect.kind === "label" && !("applied" in effect),
      );
      return before.values[id] + sum(labels, ({ effect }) => effect.delta + effect.clampAdjustment);
    };
    const isInRange = ({ id, capacity }) => state.values[id] >= 0 && state.values[id] <= capacity;
    const isCovered = ({ id }) =>
      sum(events.filter(({ from }) => from === id)) <= opening(id) * (1 + 1e-8) + 1e-8;
    const isWithinFlow = ({ id, from, flow }) =>
      from.kind === "gate" ||
      flow.kind !== "constant" ||
      sum(events.filter(({ edgeId }) => edgeId === id)) <= flow.value + 1e-8;
    // A report sums its rounds, each of which has an allowance of its own.
    return (
      pools.every(isInRange) &&
      (round !== undefined || (pools.every(isCovered) && edges.every(isWithinFlow)))
    );
  };
  expect(breaches(rule)).toEqual([]);
});

test("5. the order of nodes and edges changes no state, report or digest", () => {
  for (const { file, graph, steps, name } of cases) {
    const reversed = loadGraph({
      ...file,
      nodes: file.nodes.toReversed(),
      edges: file.edges.toReversed(),
    });
    expect(JSON.stringify(history(reversed, steps.length)), name).toBe(JSON.stringify(steps));
    expect([engineDigest(reversed), contentDigest(reversed)]).toEqual([
      engineDigest(graph),
      contentDigest(graph),
    ]);
  }
});

test("6. an unrelated addition changes no draw", () => {
  for (const { file, steps, name } of cases) {
    const nodes = [...file.nodes, { id: "0s", type: "source" }, { id: "0p", type: "pool" }];
    const edges = [
      ...file.edges,
      { id: "0e", source: "0s", target: "0p", data: { kind: "resource", flow: "3d6" } },
    ];
    const { state } = history(loadGraph({ ...file, nodes, edges }), steps.length).at(-1);
    expect(
      Object.entries(state.values).filter(([id]) => id !== "0p"),
      name,
    ).toEqual(Object.entries(steps.at(-1).state.values));
  }
});

test("7. only an End ends a run, and a state that went through JSON carries on the same", () => {
  const rule = ({ nodes }, { state }) =>
    state.ended === state.fired.some((id) => nodes.get(id).kind === "end");
  expect(breaches(rule)).toEqual([]);
  for (const { graph, steps } of cases) {
    const { before, state } = steps.at(-1);
    expect(step(graph, JSON.parse(JSON.stringify(before))).state).toEqual(state);
  }
});
