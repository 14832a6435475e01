import { readdirSync } from "node:fs";
import { SplitMix64 } from "@tickwork/determinism";
import { expect, test } from "vitest";
import * as engine from "../index.ts";
import { codeOf, example, fixture, graphOf, modelOf, vectors } from "../testing/graphs.ts";
import { bitsOf, compileCSharp, driveCSharp, mirrorOf } from "../testing/mono.ts";
import { patchedModels } from "../testing/patches.ts";
import { playableGraph } from "../testing/playable.ts";

const GRAPHS = Number(process.env.GRAPHS ?? 120);
const FIRST = Number(process.env.FIRST_GRAPH ?? 0);

const drive = (graphs) =>
  driveCSharp(graphs.map((graph, at) => engine.exportCSharp(graph, { className: `G${at}` })));

test("every example plays bit for bit as on the interpreter", () => {
  const names = readdirSync(new URL("../../../../fixtures/loop", import.meta.url));
  // Banners belong to a package that this one does not know. The command line's tests have them.
  const models = names.filter(
    (name) => /\.(yaml|json)$/.test(name) && !/^(banners|tiers):/m.test(fixture(name)),
  );
  expect(models.length).toBeGreaterThan(12);
  const graphs = [
    ...models.map(example),
    ...vectors.runs.map(({ graph }) => engine.loadGraph(graph)),
  ];
  mirrorOf(graphs, drive(graphs), { turns: 60, seeds: [1, 2 ** 53 - 1, -77] });
});

test("generated models do too, with their actions and faults", () => {
  const graphs = Array.from({ length: GRAPHS }, (_, number) => playableGraph(FIRST + number));
  const { acts, faults } = mirrorOf(graphs, drive(graphs), { turns: 24, seeds: [5, 2 ** 40] });
  expect(acts).toBeGreaterThan(5 * GRAPHS);
  expect(faults).toBeGreaterThan(0);
});

test("Load fits a save to a patched model as restore does", () => {
  const graphs = [0, 1, 2, 3, 4, 5].flatMap((seed) =>
    patchedModels(seed, 9).map((model) => engine.loadModel(model)),
  );
  graphs.push(
    ...[
      ["fang", "starter", "[]", "[]"],
      ["tooth", "welcome", "{ tooth: fang }", "starter"],
    ].map(([row, rule, rowWas, ruleWas]) =>
      modelOf(`
        tables: { relics: { ${row}: 1 } }
        pools: { has: { for: r in relics, was: ${rowWas} } }
        rules: { ${rule}: { was: ${ruleWas}, if: times(${rule}) == 0, gain: { "has[${row}]": "between(1, 6)" } } }
      `),
    ),
  );
  let state = engine.initialState(graphs[0], { seed: 3 });
  const expected = [];
  const sittings = graphs.map((graph, at) => {
    const commands = [["load", JSON.stringify(state)]];
    const restored = engine.restore(graph, state);
    const changes = restored.changes.map(({ change, kind, id, amount = 0 }) => [
      ...[change, kind, id],
      bitsOf(amount),
    ]);
    expected.push([changes.sort(), restored.state]);
    state = engine.catchUp(graph, restored.state, 2).state;
    for (const { name } of engine.listActions(graph, state))
      state = engine.act(graph, state, name).state;
    return [at, 1, commands];
  });
  const found = drive(graphs)(sittings).map(([[changes, save]]) => [changes.sort(), save]);
  expect(found).toEqual(expected);
});

test("any number crosses in a save or a table, and a bad save changes nothing", () => {
  const rng = SplitMix64.stream(1, "numbers");
  const numbers = [
    ...[5e-324, Number.MAX_VALUE, 2.2250738585072014e-308, 2 ** 53, 1e21, 1e23, 0.6822871999174],
    ...Array.from({ length: 6000 }, (_, at) => {
      const digits = Number(`${rng.bound(1e9)}${rng.bound(1e9)}`.slice(0, 10 + (at % 9)));
      return Number(`${digits}e${at % 40 === 0 ? rng.bound(600) - 320 : rng.bound(30) - 25}`);
    }),
  ];
  const graph = engine.loadModel({
    tables: { numbers },
    pools: { held: { for: `i in 1..${numbers.length}`, initial: "numbers[i]" } },
  });
  const state = engine.initialState(graph, { seed: 1 });
  const text = JSON.stringify(state);
  const bad = [
    ...["", "[]", text.slice(0, -1), `${text}x`, "[".repeat(100_000), '{"a":"\\u12'],
    ...[{ step: "6" }, { version: 2 }, { values: { x: -1 } }, { fired: [1] }, { ended: 0 }].map(
      (edit) => JSON.stringify({ ...state, step: 4, ...edit }),
    ),
  ];
  const commands = [["save"], ["load", text], ...bad.map((each) => ["load", each])];
  const [results] = drive([graph])([[0, 1, commands]]);
  expect(results.map(([result]) => result)).toEqual([
    null,
    [],
    ...bad.map(() => "fault bad-state"),
  ]);
  for (const [, save] of results) expect(save).toEqual(state);
});

test("Parameters can be set, old saves open, luck can be secure, and a step allocates nothing", () => {
  const old = modelOf(fixture("formats/state-model.yaml"));
  const capped = modelOf(`
    parameters: { cap: 10 }
    pools: { energy: { initial: 8, capacity: cap }, sum: 0 }
    rules: { roll: { gain: { sum: "between(0, 1000000)" } } }
  `);
  const graphs = [capped, old, example("rpg.yaml"), example("free-to-play.json")];
  const garbage = [["step", 60], ["garbage"], ["garbage"]];
  const [set, opened, secure, other, ...quiet] = drive(graphs)([
    [
      0,
      1,
      [
        ["set", 7],
        ["get", "cap"],
        ["set", 20],
        ["get", "cap"],
      ],
    ],
    [
      1,
      1,
      [
        ["load", fixture("formats/state-unversioned.json")],
        ["step", 1],
      ],
    ],
    [0, "secure", [["step", 10_000]]],
    [0, "secure", [["step", 10_000]]],
    ...graphs.map((_, at) => [at, 1, garbage]),
  ]);
  expect(set.map(([result]) => result)).toEqual(["fault bad-start", bitsOf(10), null, bitsOf(20)]);
  expect(opened[1][1].values).toEqual({ ore: 10, rings: 2 });
  const [{ values, seed }, again] = [secure, other].map(([[, save]]) => save);
  expect(seed).toBeUndefined();
  expect(values.sum).not.toBe(again.values.sum);
  // Seven standard errors, as no seed fixes this draw.
  expect(Math.abs(values.sum / 1e10 - 0.5)).toBeLessThan(7 * Math.sqrt(1 / 12 / 10_000));
  expect(quiet.map((results) => results[2][0])).toEqual([0, 0, 0, 0]);
});

test("names from a model stay text", () => {
  const attack = 'System.Console.Write("injected");';
  const ids = [
    ...[
      `"); ${attack} //`,
      `\n${attack}`,
      `*/ ${attack} /*`,
      `\u2028${attack}`,
      `\\u000a${attack}`,
    ],
    ...[
      "\\",
      "class",
      "At",
      "ToString",
      "1st",
      "a b",
      "a_b",
      "A b",
      "золото",
      "😀",
      "__proto__",
      "ß",
    ],
  ];
  const nodes = ids.flatMap((id) => [
    [id, { kind: "pool" }],
    [
      `${id}.`,
      { kind: "source", label: id, activation: id.length % 2 ? "interactive" : "automatic" },
    ],
    [`${id}..`, { kind: "parameter", value: 1 }],
    [`${id}...`, { kind: "register", expr: "1 / 0" }],
  ]);
  const edges = ids.map((id) => [`${id}.`, id, { flow: "1-6", transit: 1 }, id]);
  const keys = Object.fromEntries(ids.slice(0, 6).map((id) => [id, { text: id }]));
  const rule = { activation: "interactive", for: "k in keys", if: "n < 2\n", gain: { n: 1 } };
  const graphs = [
    graphOf(Object.fromEntries(nodes), edges),
    engine.loadModel({
      tables: { keys },
      traits: { key: "pick(1 for k in keys)" },
      pools: { n: 0 },
      rules: { take: rule, Step: { ...rule, activation: "automatic" } },
    }),
  ];
  mirrorOf(graphs, drive(graphs), { turns: 40, seeds: [1] });

  const named = (className) => engine.exportCSharp(graphs[1], { className });
  for (const name of ["class", "A{}", "A.", "Step", "Pool", "Math", "RunStep", "System.Game"])
    expect(
      codeOf(() => named(name)),
      name,
    ).toBe("bad-value");
  const usual = ["Game", "Model", "Rules", "Engine", "Sim", "State", "My.Game.Economy"];
  const main =
    'class P { static void Main() { System.Console.Write(new My.Game.Economy(1).Get("n")); } }';
  expect(compileCSharp([...usual.map(named), main])()).toBe("0");
});
