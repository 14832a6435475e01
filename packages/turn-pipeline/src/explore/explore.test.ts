import { expect, test } from "vitest";
import { explorationTask, explore, loadScenario, runScenario } from "../index.ts";
import { change, goto, LIGHT, node, toy } from "../testing/toy.ts";

const choice = (id, effects, when = "always") =>
  `{ id: ${id}, prompt: P, when: '${when}', on_select: [${effects}] }`;
const game = toy(
  node(
    "hub",
    `choices: [${choice("light", LIGHT)}, ${choice("on", goto("next"))}, ${choice("oops", change("divide", 0))}, ${choice("spin", goto("loop"))}, ${choice("shut", goto("never"), "never")}]`,
  ),
  // Whoever comes here in the dark is stuck, though others get through.
  node("next", `choices: [${choice("finish", goto("end"), "flags.lit")}]`),
  node("loop", `on_enter: [${goto("pool")}]`),
  node("pool", `on_enter: [${goto("loop")}]`),
  "nodes: [{ id: never, type: ending, title: N, ending_id: never }]",
  `events: [{ id: seen, title: E, when: 'has("player", "apple")' }, { id: unseen, title: E, when: never }]`,
  "arcs: [{ id: a, title: A, stages: [{ id: s, title: S, when: flags.lit }] }]",
);
const SETTINGS = { runs: 230, turns: 24, seed: 3 };
const found = await explore(game, SETTINGS);
const pathOf = ({ scenario }) =>
  scenario.steps.map((step) => step.choice_id ?? step.action).join(" ");

test("coverage is what real play reached", () => {
  expect(found.coverage).toEqual({
    nodes: { reached: 3, total: 6 },
    choices: { reached: 4, total: 6 },
    events: { reached: 1, total: 2 },
    texts: { reached: 0, total: 0 },
    stages: { reached: 1, total: 1 },
  });
  const [end, never] = found.endings;
  expect([end.runs + found.unfinished, never]).toMatchObject([230, { runs: 0, scenario: null }]);
  expect(found.links.filter(({ runs }) => runs > 0)).toEqual([
    { from: "hub", to: "next", via: "choice on", runs: found.nodes[1].runs },
    { from: "next", to: "end", via: "choice finish", runs: end.runs },
  ]);
});

test("each ending, dead end and fault comes with a shortest path that runs as a scenario", () => {
  const all = [found.endings[0], ...found.deadEnds, ...found.faults];
  expect(all.map(pathOf).sort()).toEqual([
    "start light on finish",
    "start on",
    "start oops",
    "start spin",
  ]);
  expect(found.faults.map(({ kind, problem }) => `${kind} ${problem.code}`).sort()).toEqual([
    "rejection limit_exceeded",
    "warning effect_failed",
  ]);
  expect(found.faults.find(({ kind }) => kind === "warning").problem).toMatchObject({
    file: "0.yaml",
    line: 1,
  });
  for (const { scenario } of all)
    expect(runScenario(game, loadScenario(scenario), { strict: true }).failures).toEqual([]);
});

test("the result is the same however the work is cut, and jobs and parts are plain JSON", async () => {
  const sent = (value) => JSON.parse(JSON.stringify(value));
  const run = async ({ job, count, accept }) => {
    for (let from = 0, size = 1; from < count; from += size++) {
      const to = Math.min(count, from + size);
      accept(sent(explorationTask(sent(job))(from, to)), from, to);
    }
  };
  expect(JSON.stringify(await explore(game, { ...SETTINGS, run }))).toBe(JSON.stringify(found));
});

test("a long wait is no dead end, and nor is the hub of a game with no ending", async () => {
  const waiting = toy(
    node("hub", `triggers: [{ when: time.day == 3, on_select: [${goto("end")}] }]`),
  );
  const endless = toy(node("end", ""), node("hub", `choices: [${choice("c", LIGHT)}]`));
  for (const each of [waiting, endless])
    expect(await explore(each, { runs: 3, turns: 8 })).toMatchObject({
      unfinished: 3,
      deadEnds: [],
    });
});

test("it reaches the end of 25 forks, where blind play would once in 2^25 runs", async () => {
  const forks = Array.from({ length: 25 }, (_, i) =>
    node(
      i ? `n${i}` : "hub",
      `choices: [${choice("stop", goto("end"))}, ${choice("on", goto(`n${i + 1}`))}]`,
    ),
  );
  const deep = toy(...forks, "nodes: [{ id: n25, type: ending, title: N, ending_id: far }]");
  expect((await explore(deep, { runs: 100, turns: 60 })).endings[1].scenario.steps).toHaveLength(
    26,
  );
});
