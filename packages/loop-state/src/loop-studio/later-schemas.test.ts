import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import {
  engineDigest,
  loadGraph,
  loadModel,
  readShareLink,
  run,
  toShortForm,
  warningsOf,
} from "../index.ts";
import { codeOf } from "../testing/graphs.ts";
import { decimalText, fractionOf, numberOfFraction, ratio } from "./fractions.ts";

const KINDS = [
  {
    name: "water",
    conserved: true,
    baseUnit: "m³",
    units: [{ name: "L", factor: "0.001" }],
    rateUnits: [
      { name: "MLD", factor: "1000", per: "d" },
      { name: "CMD", factor: 1, per: "d" },
    ],
  },
  { name: "power", baseUnit: "kWh", rateUnits: [{ name: "MW", factor: "1000", per: "h" }] },
];

function fileOf(nodes, edges, more = {}) {
  return {
    schema: "loop-studio/graph/4",
    kinds: KINDS,
    time: { step: { value: 1, unit: "h" } },
    nodes: Object.entries(nodes).map(([id, data]) => ({
      id,
      data: typeof data === "string" ? { kind: data } : { kind: "pool", ...data },
    })),
    edges: edges.map(([source, flow, target, data], i) => {
      const [amount, unit] = flow.split(" ");
      return {
        id: `e${i}`,
        source,
        target,
        data: { kind: "resource", flow: amount, unit, ...data },
      };
    }),
    ...more,
  };
}

/** Loop Studio's desalination example. */
const plant = ({ intake = "1 MLD", product = "0.45 MLD", ...more } = {}) =>
  fileOf(
    {
      feed: { resourceType: "water", initial: 500, capacity: 2000 },
      permeate: { resourceType: "water", initial: 200_000, unit: "L" },
      brine: { resourceType: " water " },
      power: { resourceType: "power", initial: 125 },
      ro: { kind: "converter", mode: "pullAll" },
      sea: "source",
      grid: "source",
      city: "drain",
      outfall: "drain",
    },
    [
      ["sea", "1 MLD", "feed"],
      ["feed", intake, "ro"],
      ["grid", "0.125 MW", "power"],
      ["power", "0.125 MW", "ro"],
      ["ro", product, "permeate"],
      ["permeate", "400 CMD", "city"],
      ["ro", "0.55 MLD", "brine"],
      ["brine", "all", "outfall"],
    ],
    more,
  );

test.each([4, 5, 6, 7])("under schema %i, the plant gives Loop Studio's published figures", (n) => {
  const graph = loadGraph(plant({ schema: `loop-studio/graph/${n}`, timetables: [] }));
  const { permeate, feed, brine, power } = run(graph, { steps: 720 }).values;
  expect([1, 24, 168, 720].map((step) => permeate[step])).toEqual([
    202.08333333333334, 250.00000000000023, 549.9999999999982, 1699.999999999984,
  ]);
  expect([feed[720], brine[720], power[720]]).toEqual([
    499.99999999999994, 22.916666666666668, 125,
  ]);
  expect(engineDigest(loadModel(toShortForm(graph)))).toBe(engineDigest(graph));
});

test("a Converter must give as much of a conserved kind as it takes, in exact decimals", () => {
  expect(() => loadGraph(plant({ product: "0.5 MLD" }))).toThrow(/takes 41.66.* and gives 43.75/);
  expect(() => loadGraph(plant({ intake: "all" }))).toThrow('its edge "e1" needs');
  const water = { resourceType: "water" };
  const split = (value) =>
    fileOf({ a: water, b: water, c: "converter", k: { kind: "parameter", value } }, [
      ["a", "@k", "c"],
      ["c", "0.1", "b"],
      ["c", "0.2", "b"],
    ]);
  expect([0.3, 0.1 + 0.2].map((value) => codeOf(() => loadGraph(split(value))))).toEqual([
    undefined,
    "not-conserved",
  ]);
});

test("Gates pass a kind on, so that a unit counts there and a clash is found", () => {
  const chain = (resourceType) =>
    fileOf({ a: { resourceType: "water" }, g: "gate", h: "gate", i: "gate", b: { resourceType } }, [
      ["a", "1", "g"],
      ["g", "1", "h"],
      ["h", "30 L/min", "i"],
      ["i", "1", "b"],
    ]);
  expect(loadGraph(chain(undefined)).document.edges[2].data).toEqual({
    kind: "resource",
    flow: "1.8",
  });
  expect(() => loadGraph(chain("power"))).toThrow('joins the kinds "water" and "power"');
  const own = fileOf({ a: { resourceType: "power" }, d: "drain" }, [
    ["a", "1", "d", { resourceType: "water" }],
  ]);
  expect(codeOf(() => loadGraph(own))).toBe("kind-clash");
});

test.each([
  ["5 L", {}, 0.005],
  ["5 L/d", {}, 0.005 / 24],
  ["5 L/d", { time: { step: { value: 0.5, unit: "h" } } }, 5],
  ["5 m³/min", {}, 5],
  ["5 MLD/h", {}, 5],
  ["5 L", { schema: "loop-studio/graph/3" }, 5],
])("%s with %j moves %d in a step", (flow, more, amount) => {
  const file = fileOf({ s: "source", p: { resourceType: "water" } }, [["s", flow, "p"]], more);
  expect(run(loadGraph(file), { steps: 1 }).values.p[1]).toBeCloseTo(amount, 15);
  const isUnknown = amount === 5 && !more.schema;
  expect(warningsOf(loadGraph(file)).map(({ code }) => code)).toEqual(
    isUnknown ? ["unit-unknown"] : [],
  );
});

test("timetables, run rules and unknown schemas are refused by name", () => {
  const file = (n, more) =>
    fileOf(
      { s: "source", p: {}, c: { kind: "converter", run: { tank: "p" } } },
      [["s", "1", "p"]],
      {
        schema: `loop-studio/graph/${n}`,
        ...more,
      },
    );
  expect(codeOf(() => loadGraph(file(5)))).toBeUndefined();
  expect(() => loadGraph(file(5, { timetables: [{ id: "t" }] }))).toThrow('"t" is a timetable');
  expect(() => loadGraph(file(6))).toThrow('"c" has a run rule');
  expect(() => loadGraph(file(8))).toThrow("newer than");
});

test("a fraction rounds once, to the nearest double", () => {
  for (const [top, bottom] of [
    [1, 3],
    [1000, 24],
    [2 ** 53 - 1, 7],
    [1, 1e15],
  ])
    expect(numberOfFraction(ratio(top, bottom))).toBe(top / bottom);
  expect(numberOfFraction(fractionOf("9007199254740993"))).toBe(2 ** 53);
  expect(numberOfFraction(fractionOf("9007199254740993.0000001"))).toBe(2 ** 53 + 2);
  expect([1e-7, 1.5e21, 0].map(decimalText)).toEqual(["0.0000001", "1500000000000000000000", "0"]);
});

test("a share link gives its file, and no damaged link gives another", () => {
  const linkOf = (text) => `https://example.com/#g1=${deflateSync(text).toString("base64url")}`;
  const text = JSON.stringify(plant());
  const link = linkOf(text);
  expect(readShareLink(`${link}\n`)).toBe(text);
  expect(() => readShareLink(link.slice(0, -9))).toThrow("cut short");
  for (let at = 30; at < link.length - 1; at += 7) {
    const damaged = link.slice(0, at) + (link[at] === "A" ? "B" : "A") + link.slice(at + 1);
    expect(() => readShareLink(damaged)).toThrow("damaged");
  }
  expect(() => readShareLink(linkOf(" ".repeat(2e6)))).toThrow("1 MiB");
});
