import { describe, expect, test } from "vitest";
import { contentDigest, engineDigest, initialState, loadGraph, run } from "./index.ts";
import { afterPull, fixture, graphOf, history, vectors } from "./testing/graphs.ts";

const HARD_PITY = 3;
const file = JSON.parse(fixture("hard-pity.json"));
const graph = loadGraph(file);
const pulls = [1, 2, 3, 4, 5].flatMap((seed) => history(graph, 100, seed));
const isSsr = ({ report }) => report.fired.includes("ssr_hit");

function withLabel(fields) {
  const data = { kind: "state", mode: "label", expr: "+1", ...fields };
  return graphOf({ from: { kind: "pool" }, to: { kind: "pool" } }, [["from", "to", data]]);
}

test("R, SR, forced SSR, R, natural SSR, R, SR leave the counter at 1 2 0 1 0 1 2", () => {
  expect(run(graph, { seed: 729, steps: 7 }).values.pity).toEqual([0, 1, 2, 0, 1, 0, 1, 2]);
  const limits = file.edges
    .filter(({ data }) => data.mode === "activator")
    .map(({ data }) => data.expr);
  expect(limits).toEqual([`< ${HARD_PITY - 1}`, `>= ${HARD_PITY - 1}`]);
});

describe("a hard pity", () => {
  test("1. gives one result for each paid pull", () => {
    for (const { state, report } of pulls) {
      const counts = [state.values.ssr_count, state.values.sr_count, state.values.r_count];
      expect(report.fired.filter((id) => id.endsWith("_hit"))).toHaveLength(1);
      expect(counts.every(Number.isInteger)).toBe(true);
      expect(counts[0] + counts[1] + counts[2]).toBe(100 - state.values.tickets);
    }
  });

  test("2. below the ceiling, routes by probability and leaves the forced route idle", () => {
    const below = pulls.filter(({ before }) => before.values.pity < HARD_PITY - 1);
    for (const { report } of below)
      expect(report.fired).toEqual(expect.arrayContaining(["roll_gate"]));
    expect(below.some(({ report }) => report.activated.includes("forced_ssr"))).toBe(false);
    // Four standard deviations around the weight of 1 in 4.
    expect(Math.abs(below.filter(isSsr).length / below.length - 0.25)).toBeLessThan(
      4 * Math.sqrt(0.1875 / below.length),
    );
  });

  test("3. at the ceiling, guarantees an SSR", () => {
    const atCeiling = pulls.filter(({ before }) => before.values.pity === HARD_PITY - 1);
    expect(new Set(atCeiling.map(({ report }) => report.fired.join()))).toEqual(
      new Set(["forced_ssr,ssr_hit"]),
    );
  });

  test("4. resets in the same frame", () => {
    expect(new Set(pulls.filter(isSsr).map(({ state }) => state.values.pity))).toEqual(
      new Set([0]),
    );
  });

  test("5. counts a miss in the same frame", () => {
    for (const { before, state } of pulls.filter((pull) => !isSsr(pull))) {
      expect(state.values.pity).toBe(before.values.pity + 1);
      expect(state.values.pity).toBeLessThan(HARD_PITY);
    }
  });

  test("6. forces once for each ceiling, and never lets the gap pass it", () => {
    const marks = history(graph, 100).map((pull) =>
      pull.report.fired.includes("forced_ssr") ? "F" : isSsr(pull) ? "S" : ".",
    );
    expect(marks.join("")).toMatch(/^(\.\.F|\.?S)+\.{0,2}$/);
    expect(marks).toContain("F");
  });

  test("7. repeats to the byte, and timing and when move both digests", () => {
    expect(JSON.stringify(history(loadGraph(file), 100, 1))).toBe(
      JSON.stringify(pulls.slice(0, 100)),
    );
    expect(initialState(graph, { seed: 1 })).toEqual(pulls[0].before);
    expect(initialState(graph)).toMatchObject({
      step: 0,
      values: { tickets: 100, pity: 0, ssr_count: 0 },
    });
    const variants = [
      {},
      { timing: "afterPull", when: "source-fired" },
      { when: "source-fired" },
      { timing: "soon" },
      { timing: "late" },
    ];
    for (const digest of [engineDigest, contentDigest]) {
      expect(digest(withLabel({ timing: "phase0" }))).toBe(digest(withLabel({})));
      expect(new Set(variants.map((fields) => digest(withLabel(fields)))).size).toBe(
        variants.length,
      );
    }
  });

  test("8. leaves a label without timing as it always was", () => {
    expect(history(withLabel({}), 1)[0].report.stateEvents[0].effect).toStrictEqual({
      kind: "label",
      delta: 1,
      clampAdjustment: 0,
    });
    const vector = vectors.runs.find(({ name }) => name === "labels-then-pull");
    const explicit = structuredClone(vector.graph);
    for (const { data } of explicit.edges) if (data.mode === "label") data.timing = "phase0";
    const events = history(loadGraph(explicit), vector.steps).map(
      ({ report }) => report.stateEvents,
    );
    expect(events).toStrictEqual(vector.reports.stateEvents);
  });

  test("9. reports applied, and gives a clamp to the last label that applied", () => {
    const clamping = graphOf(
      {
        stock: { kind: "pool", initial: 9 },
        on: { kind: "drain" },
        off: { kind: "drain" },
        meter: { kind: "pool", capacity: 5 },
      },
      [
        ["stock", "on"],
        ["on", "meter", afterPull("+4")],
        ["on", "meter", afterPull("+3")],
        ["off", "meter", afterPull("+1")],
      ],
    );
    expect(history(clamping, 1)[0].report.stateEvents.map(({ effect }) => effect)).toEqual([
      { kind: "label", applied: true, delta: 4, clampAdjustment: 0 },
      { kind: "label", applied: true, delta: 3, clampAdjustment: -2 },
      { kind: "label", applied: false, delta: 0, clampAdjustment: 0 },
    ]);
  });

  test("10. splits each change into resource moved, Phase-0 labels and afterPull labels", () => {
    const mixed = graphOf(
      { fill: { kind: "source" }, p: { kind: "pool", capacity: 6 }, use: { kind: "drain" } },
      [
        ["fill", "p", "1-3"],
        ["p", "use", "2"],
        ["p", "p", { kind: "state", mode: "label", expr: "+2" }],
        ["use", "p", afterPull("+1.5")],
      ],
    );
    const sum = (list, read) => list.reduce((total, item) => total + read(item), 0);
    for (const { before, state, report } of [...pulls, ...history(mixed, 20)]) {
      for (const id of Object.keys(state.values)) {
        const moved = sum(report.events, ({ from, to, amount }) =>
          to === id ? amount : from === id ? -amount : 0,
        );
        const labels = report.stateEvents
          .filter(({ to, mode }) => to === id && mode === "label")
          .map(({ effect }) => effect);
        const [early, late] = [false, true].map((phase) =>
          sum(
            labels.filter((effect) => "applied" in effect === phase),
            (effect) => effect.delta + effect.clampAdjustment,
          ),
        );
        expect(state.values[id] - before.values[id]).toBe(moved + early + late);
      }
    }
  });
});
