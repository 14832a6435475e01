import { formatProblem, parseDocument, writeYaml } from "@tickwork/documents";
import { expect, test } from "vitest";
import { byId } from "../collections.ts";
import {
  engineDigest,
  loadGraph,
  loadModel,
  profilesFromSheet,
  profilesOf,
  run,
  toGraphFile,
  toShortForm,
  warningsOf,
  whyNotPortable,
} from "../index.ts";
import { example, fixture, modelOf, vectors } from "../testing/graphs.ts";
import { randomGraphFile } from "../testing/random-graph.ts";

function problemsOf(text) {
  try {
    modelOf(text);
  } catch (error) {
    return error.problems.map(formatProblem);
  }
}

test("reordering a model, or adding to it, changes no draw", () => {
  const lines = ["s -> a: 1-100", "s -> b: 3d6"];
  const valuesOf = (flows) =>
    run(
      modelOf(
        `pools: [a, b, c]\nsources: [s]\nflows:\n${flows.map((line) => `  - ${line}\n`).join("")}`,
      ),
      { steps: 5 },
    ).values;
  const { a, b } = valuesOf(lines);
  expect(valuesOf(["s -> c: d6", ...lines.toReversed()])).toMatchObject({ a, b });
});

test("a Converter buys whole, and a name needs no @", () => {
  const model = modelOf(
    "{ parameters: { 가격: 4 }, pools: { gold: 11, hats: 0 }, converters: [buy], flows: { gold -> buy: 가격, buy -> hats: '@{가격} / 4' } }",
  );
  expect(run(model, { steps: 3 }).values).toEqual({ gold: [11, 7, 3, 3], hats: [0, 1, 2, 2] });
});

test("what cannot be read is an error, at its own line", () => {
  const text = `pools: { gems: 0, gold: { capacity: -1 } }
sources: [login]
drains: { spend: { if: gem > 1 } }
flows:
  login -> gems: 2,5
  gems -> spnd: 1
  gems -> spend: [1, 2]
state:
  spend -> gems: +1
`;
  expect(problemsOf(text)).toEqual([
    "model.yaml:1:27  pools.gold.capacity  Expected at least 0, not -1.",
    expect.stringMatching(/^model.yaml:5:3 .*"2,5" cannot be read: write decimals with a point/),
    expect.stringMatching(/^model.yaml:6:3 .*Did you mean "spend"/),
    expect.stringMatching(/^model.yaml:7:22 .*Another edge has the id/),
    expect.stringMatching(/^model.yaml:9:3 .*write it like "add 1"/),
    expect.stringMatching(/^model.yaml:3:24 {2}drains.spend.if .*Did you mean "gems"/),
  ]);
  expect(problemsOf("pools: [a, b]\nflows:\n  a -> b: 1")).toEqual([
    expect.stringMatching(/:3:3 .*put a Gate between them/),
  ]);
  expect(problemsOf("pools: [a]\nflows:\n  a -> a: @x")).toEqual([
    expect.stringContaining("starts with @ needs quotes"),
  ]);
  expect(problemsOf("pool: [a]")[0]).toContain('Did you mean "pools"');
});

test("converting there and back keeps the engine digest, on every graph that has no warning", () => {
  const files = [
    ...vectors.runs.map(({ graph }) => graph),
    ...Array.from({ length: 200 }, (_, i) => randomGraphFile(i, { size: 3 })),
  ];
  const graphs = files.map(loadGraph).filter((graph) => warningsOf(graph).length === 0);
  expect(graphs.length).toBeGreaterThan(80);
  for (const graph of graphs) {
    const short = modelOf(writeYaml(toShortForm(graph)));
    expect([short, loadGraph(toGraphFile(short))].map(engineDigest)).toEqual([
      engineDigest(graph),
      engineDigest(graph),
    ]);
  }
});

test("converting keeps positions and unknown keys", () => {
  const file = { ...JSON.parse(fixture("free-to-play.json")), frames: [{ name: "x" }] };
  Object.assign(file.nodes[1].data, { accent: "red" });
  Object.assign(file.edges[0], { waypoints: [[1, 2]] });
  const sorted = ({ nodes, edges, ...rest }) => ({
    ...rest,
    nodes: nodes.toSorted(byId),
    edges: edges.toSorted(byId),
  });
  expect(sorted(toGraphFile(modelOf(writeYaml(toShortForm(loadGraph(file))))))).toMatchObject(
    sorted(file),
  );
});

test("a portable model gets a schema of Loop Studio's, and a place for each node", () => {
  const { schema, nodes } = toGraphFile(modelOf(`${fixture("hard-pity.yaml")}luck: loop-studio`));
  expect(schema).toBe("loop-studio/graph/2");
  expect(new Set(nodes.map(({ position }) => `${position.x} ${position.y}`)).size).toBe(
    nodes.length,
  );
  expect(toGraphFile(example("season.yaml")).schema).toBe("loop-state/graph");
  expect(whyNotPortable(example("hard-pity.yaml"))).toEqual([
    expect.stringContaining("luck: loop-studio"),
  ]);
  expect(whyNotPortable(example("rpg.yaml"))[0]).toContain("it has rules");
});

test("the sample of version 1 of the short form still opens", () => {
  expect(parseDocument(fixture("formats/model-1.yaml")).value.schema).toBe("loop-state/model/1");
  // With the luck that it had then, it gives the numbers of the graph file that it came from.
  const { value } = parseDocument(fixture("formats/model-1.yaml"));
  const [sample, source] = [
    loadModel({ ...value, luck: "loop-studio" }),
    example("hard-pity.json"),
  ];
  expect(run(sample, { steps: 100 })).toEqual(run(source, { steps: 100 }));
  expect(example("formats/model-1.yaml").pools).toEqual(source.pools);
});

const season = example("season.yaml");
const sheet = (...lines) =>
  profilesFromSheet(
    season,
    lines.map((line, i) => ({ line: i + 1, cells: line.split("|") })),
  );
const PROFILES = [
  { name: "free", values: { daily_gems: 150, pull_cost: 160 } },
  { name: "whale", values: { daily_gems: 1200.5 } },
];

test("profiles come from the model, or from a sheet either way round", () => {
  expect(profilesOf(season).map(({ name }) => name)).toEqual(["free", "pass", "whale"]);
  expect(
    sheet(
      "Spring season",
      "|Parameter|free|whale|Notes",
      "|Daily Gems|150|1.200,5|per day",
      "|Costs",
      "|pull_cost|160||",
    ),
  ).toEqual(PROFILES);
  expect(sheet("Title", "profile|daily_gems|pull cost", "free|150|160", "whale|1,200.5|")).toEqual(
    PROFILES,
  );
  expect(sheet("free|whale|Parameter", "150|1,200.5|daily_gems", "160||pull_cost")).toEqual(
    PROFILES,
  );
  expect(sheet("profile|daily_gems", "free|150")).toEqual([
    { name: "free", values: { daily_gems: 150 } },
  ]);
});

test.each([
  [["x|free", "daily_gems|1,500"], "could be 1500 or 1.5"],
  [["x|free", "daily_gems|1", "pull_cots|2"], 'Did you mean "pull_cost"'],
  [["x|free", "pull_cots|2", "daily_gems|1"], 'Did you mean "pull_cost"'],
  [["x|free", "daily_gems|1", "daily_gems|2"], "given twice"],
  [["x|free", "daily_gems|#REF!"], "not a number"],
  [["daily_gems|1", "pull_cost|2"], "needs a heading"],
  [["a|b"], "No cell names a Parameter"],
])("the sheet %j is refused", (lines, message) => expect(() => sheet(...lines)).toThrow(message));
