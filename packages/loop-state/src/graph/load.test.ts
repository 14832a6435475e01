import { expect, test } from "vitest";
import {
  contentDigest,
  engineDigest,
  loadGraph,
  run,
  simulate,
  warningsOf,
  withValues,
} from "../index.ts";
import { codeOf, fixture, graphFile, graphOf } from "../testing/graphs.ts";

const pity = () => JSON.parse(fixture("hard-pity.json"));

test("every refusal is listed, and the code is that of the first kind", () => {
  const file = graphFile({
    over: { kind: "pool", initial: 5, capacity: 1 },
    typo: { kind: "gate", mode: "pullall" },
  });
  file.nodes.push({ id: "over", type: "pool" });
  const problems = [
    { code: "bad-id", path: ["nodes", 2, "id"] },
    {
      code: "bad-field",
      path: ["nodes", 1, "data", "mode"],
      message: expect.stringContaining('Did you mean "pullAll"'),
    },
    { code: "initial-over-capacity", message: expect.stringContaining('"over"') },
  ];
  expect(() => loadGraph(file)).toThrow(
    expect.objectContaining({
      code: "bad-id",
      problems: problems.map((p) => expect.objectContaining(p)),
    }),
  );
});

test.each(
  [null, 5, "text", [], {}, { schema: "loop-studio/graph", nodes: {}, edges: [] }].map((json) => [
    json,
  ]),
)("%j is not a graph", (json) => {
  expect(codeOf(() => loadGraph(json))).toBe("not-a-graph");
});

test("moving or relabelling a node keeps the engine digest and changes the content digest", () => {
  const [plain, moved, reweighted, explicit] = [pity(), pity(), pity(), pity()];
  Object.assign(moved.nodes[0], {
    position: { x: 9, y: 9 },
    data: { ...moved.nodes[0].data, label: "Other" },
  });
  reweighted.edges[2].data.flow = "5";
  Object.assign(explicit.nodes[1].data, { activation: "automatic", mode: "pullAny" });
  const digests = (file) => [engineDigest(loadGraph(file)), contentDigest(loadGraph(file))];
  const sameAsPlain = (file) => digests(file).map((digest, i) => digest === digests(plain)[i]);
  expect([moved, reweighted, explicit].map(sameAsPlain)).toEqual([
    [true, false],
    [false, false],
    [true, true],
  ]);
});

test("a workspace's settings win, and invalid parts are ignored", () => {
  const workspace = {
    schema: "loop-workspace/2",
    simulation: { seed: 7 },
    mc: { config: { runs: 50, steps: "many" } },
  };
  const recommendedRunConfig = { baseSeed: 3, runs: 9, steps: 20, tracked: 5 };
  expect(loadGraph({ ...pity(), workspace, recommendedRunConfig }).settings).toEqual({
    seed: 7,
    baseSeed: 3,
    runs: 50,
    steps: 20,
  });
});

test("what the rules would pass over in silence is a warning", () => {
  const nodes = {
    s: { kind: "source", if: "0" },
    p: { kind: "pool" },
    n: { kind: "parameter", value: "5" },
    r: { kind: "register", expr: "@pp" },
  };
  const file = graphFile(
    nodes,
    [
      ["s", "p", "2,5"],
      ["s", "p", { kind: undefined, flow: "9" }],
    ],
    "loop-studio/graph/2",
  );
  const found = warningsOf(loadGraph(file)).map(({ code, path }) => `${code} ${path.join(".")}`);
  expect(found).toEqual([
    "flow-unreadable edges.0.data.flow",
    "M_REG_UNKNOWN_REF nodes.3.data.expr",
    "field-ignored nodes.0.data.if",
    "field-unread nodes.2.data.value",
    "field-unread edges.1.data.kind",
  ]);
});

test("withValues sets Parameters and starting values, and names a typo", () => {
  const graph = graphOf(
    { s: { kind: "source" }, gems: { kind: "pool" }, rate: { kind: "parameter", value: 1 } },
    [["s", "gems", "@rate"]],
  );
  expect(run(withValues(graph, { rate: 3, gems: 10 }), { steps: 1 }).values.gems).toEqual([10, 13]);
  expect(() => run(withValues(graph, { rate: -1 }), { steps: 1 })).toThrow("is negative");
  const inLoopStudio = loadGraph({ ...graph.document, schema: "loop-studio/graph/2" });
  expect(withValues(inLoopStudio, { rate: -1 }).diagnostics).toMatchObject([
    { code: "flow-unreadable" },
  ]);
  expect(() => withValues(graph, { rat: 1 })).toThrow('Did you mean "rate"?');
});

test("chains of 5,000 Registers and 5,000 Gates need no deep stack", () => {
  const ids = Array.from({ length: 5000 }, (_, i) => i);
  const nodes = Object.fromEntries([
    ["from", { kind: "pool", initial: 1e6 }],
    ["g5000", { kind: "pool" }],
    ["r5000", { kind: "parameter" }],
    ...ids.flatMap((i) => [
      [`g${i}`, { kind: "gate" }],
      [`r${i}`, { kind: "register", expr: `@r${i + 1} + 1` }],
    ]),
  ]);
  const graph = graphOf(nodes, [["from", "g0", "@r0"], ...ids.map((i) => [`g${i}`, `g${i + 1}`])]);
  expect(run(graph, { steps: 2 }).values.g5000).toEqual([0, 5000, 10_000]);
  expect(simulate(graph, { runs: 1, steps: 2 }).final.g5000.summary.mean).toBe(10_000);
});
