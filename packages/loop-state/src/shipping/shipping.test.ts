import { expect, test, vi } from "vitest";
import * as engine from "../index.ts";
import * as runtime from "../runtime/index.ts";
import { Player } from "../runtime/player.ts";
import { codeOf, example, modelOf } from "../testing/graphs.ts";
import { outcomeOf, picker, playableGraph } from "../testing/playable.ts";

const GRAPHS = Number(process.env.GRAPHS ?? 40);
const viaJson = (value) => JSON.parse(JSON.stringify(value));
const shipped = (graph, parameters) =>
  runtime.loadProgram(viaJson(engine.exportProgram(graph)), parameters);

test("the runtime plays generated models as the engine does, and its list foretells each action", () => {
  const seen = { taken: 0, refused: 0 };
  for (let number = 0; number < GRAPHS; number++) {
    const graph = playableGraph(number);
    const [program, pick] = [shipped(graph), picker(number)];
    let state = engine.initialState(graph, { seed: number });
    expect(runtime.initialState(program, { seed: number })).toEqual(state);
    for (let turn = 0; turn < 16; turn++) {
      const place = `graph ${number}, turn ${turn}`;
      const list = outcomeOf(() => engine.listActions(graph, state));
      const action = turn % 2 === 1 && list.length > 0 && pick(list);
      const [expected, found] = [
        [engine, graph],
        [runtime, program],
      ].map(([api, model]) =>
        outcomeOf(() =>
          action ? api.act(model, state, action.name) : { state: api.step(model, state).state },
        ),
      );
      expect(found, place).toEqual(expected);
      if (expected.fault) break;
      if (action && !(action.dependsOnLuck && action.ok)) {
        expect(expected.ok, place).toBe(action.ok);
        seen[action.ok ? "taken" : "refused"]++;
      }
      if (action && !expected.ok) expect(expected.state.values, place).toEqual(state.values);
      state = viaJson(expected.state);
      expect(engine.restore(graph, state), place).toEqual({ state, changes: [] });
    }
  }
  expect(Math.min(seen.taken, seen.refused)).toBeGreaterThan(GRAPHS / 2);
});

test("catching up compiled equals stepping, from any state", () => {
  let finished = 0;
  for (let number = 0; number < GRAPHS; number++) {
    const graph = playableGraph(number);
    const program = shipped(graph);
    const start = engine.initialState(graph, { seed: -number });
    let { state = start } = outcomeOf(() => runtime.catchUp(program, start, 3));
    if (number % 5 === 0) state = { ...state, step: 2 ** 33 + 5 };
    for (const steps of [1100, 0, 1, 2, 7]) {
      const expected = outcomeOf(() => runtime.catchUp(program, state, steps));
      const found = outcomeOf(() => engine.catchUp(graph, state, steps));
      expect(found, `graph ${number}, ${steps} steps`).toEqual(expected);
      state = expected.state ?? state;
    }
    if (state.step % 2 ** 33 > 1100) finished++;
  }
  expect(finished).toBeGreaterThan(GRAPHS / 3);
});

test("a long absence needs the interpreter for its last step alone", () => {
  const graph = modelOf(`
    pools: { near: 0, far: 0 }
    sources: [mine]
    flows:
      mine -> near: { flow: 2, transit: 3 }
      mine -> far: { flow: 1, transit: 5000 }
  `);
  const advance = vi.spyOn(Player.prototype, "advance");
  const { state } = engine.catchUp(graph, engine.initialState(graph), 20_000);
  expect(advance).toHaveBeenCalledTimes(1);
  advance.mockRestore();
  expect(state.values).toEqual({ near: 2 * 19_997, far: 15_000 });
  expect(state.inTransit).toHaveLength(5003);
});

test("the runtime takes other Parameters, and refuses a file that is not as it was written", () => {
  const graph = example("rpg.yaml");
  const [{ id, value }] = graph.parameters;
  const program = shipped(graph, { [id]: 2 * value });
  const changed = engine.withValues(graph, { [id]: 2 * value });
  const { state } = runtime.catchUp(program, runtime.initialState(program), 30);
  const { values, registers } = engine.run(changed, { steps: 30 });
  const last = (series) => Object.fromEntries(Object.entries(series).map(([k, v]) => [k, v[30]]));
  expect(state.values).toEqual(last(values));
  expect(runtime.registerValues(program, state)).toEqual(last(registers));

  const text = JSON.stringify(engine.exportProgram(graph));
  const codes = [
    [JSON.parse(text.replace('"add"', '"subtract"'))],
    [graph.document],
    [null],
    [JSON.parse(text), { constructor: 1 }],
    [JSON.parse(text), { [id]: "2" }],
  ].map((args) => codeOf(() => runtime.loadProgram(...args)));
  expect(codes).toEqual([
    "bad-program",
    "not-a-program",
    "not-a-program",
    "unknown-name",
    "bad-value",
  ]);
});
