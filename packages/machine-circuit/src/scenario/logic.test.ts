import { expect, test } from "vitest";
import { describeVerdicts, loadScenario, ScenarioRun, unwrap } from "../index.ts";
import { edited, faultsOf, fixture, moduleWith, port, range, viaJson } from "../testing/kit.ts";

test("the four-bit adder adds every pair of numbers, with and without a carry", () => {
  const { world } = new ScenarioRun(loadScenario(fixture("adder.yaml")));
  for (const inputs of range(512)) {
    const [a, b, carry] = [inputs & 15, (inputs >> 4) & 15, inputs >> 8];
    world.setState("carry-in", { on: carry === 1 });
    for (const bit of range(4))
      for (const [name, value] of Object.entries({ a, b }))
        world.setState(name + bit, { on: ((value >> bit) & 1) === 1 });
    for (const _ of range(10)) world.advance();
    const bits = ["sum0", "sum1", "sum2", "sum3", "carry3"].map(
      (id, i) => world.level(id, "out") << i,
    );
    expect(bits.reduce((x, y) => x + y)).toBe(a + b + carry);
  }
});

test("the code lock opens for 3, 1, 2 and for no other three keys", () => {
  const { hosts } = fixture("code-lock.yaml");
  const opening = range(27)
    .map((n) => [...n.toString(3).padStart(3, "0")].map((digit) => Number(digit) + 1))
    .filter((keys) => {
      const commands = keys.map((key, i) => ({ tick: 5 + 5 * i, do: "press", part: `key${key}` }));
      const { timeline } = new ScenarioRun(loadScenario({ hosts, commands })).finish().report();
      return timeline.some(({ value }) => value === "released");
    });
  expect(opening).toEqual([[3, 1, 2]]);
});

test.each(["adder", "code-lock", "cycling-airlock", "radio-igniter"])(
  "%s passes, and resumes from every tick",
  (name) => {
    const scenario = loadScenario(fixture(`${name}.yaml`));
    const saves = [];
    const whole = new ScenarioRun(scenario)
      .finish(undefined, (run) => saves.push(viaJson(unwrap(run.save()))))
      .report();
    expect([scenario.warnings, whole.verdicts.filter(({ status }) => status !== "passed")]).toEqual(
      [[], []],
    );
    for (const [at, resume] of saves.entries()) {
      const rest = new ScenarioRun(scenario, { resume }).finish();
      expect([rest.report().timeline, unwrap(rest.save())]).toEqual([
        whole.timeline.filter(({ tick }) => tick > at),
        saves.at(-1),
      ]);
    }
  },
);

const BLINKER = {
  hosts: [{ id: "h", parts: [{ id: "n", module: "not" }], wires: ["n.out -> n.in"] }],
};

test("a circuit that never rests needs a length, and has a waveform", () => {
  expect(faultsOf(() => new ScenarioRun(loadScenario(BLINKER)).finish())).toEqual([
    "never_settles at ",
  ]);
  const commands = [{ tick: 3, do: "destroy", part: "n" }];
  expect(new ScenarioRun(loadScenario({ ...BLINKER, commands })).finish().waveforms()).toEqual([
    {
      host_id: "h",
      port: "n.out",
      kind: "level",
      points: [
        [0, null],
        [1, true],
        [2, false],
        [3, null],
      ],
    },
  ]);
});

test.each([
  [{ "hosts.0.parts.0.state": { on: true } }, "invalid_part_state at hosts.0.parts.0.state.on"],
  [{ expect: [{ port: "n.out", level: 1 }] }, "bad-field at expect.0.level"],
  [{ expect: [{ tick: 1, port: "n.in", outcome: "none" }] }, "bad-field at expect.0.outcome"],
  [{ expect: [{ part: "n", state: { on: true } }] }, "invalid_part_state at expect.0.state.on"],
  [
    { commands: [{ tick: 1, do: "isolate", host: "h", by: "nobody" }] },
    "unknown_player at commands.0.by",
  ],
  [{ gas: [{ id: "g" }, { id: "g" }] }, "bad-field at gas.1.id"],
])("%j is refused", (edits, fault) => {
  expect(faultsOf(() => loadScenario(edited(BLINKER, edits)))).toEqual([fault]);
});

test("a handler that could never run is refused, and one that throws fails the run unless that is expected", () => {
  const gate = moduleWith({
    handler_id: "own",
    ports: [port("in", "input", { signal_type: "boolean" })],
  });
  const json = { modules: [gate], hosts: [{ id: "h", parts: [{ id: "p", module: "test" }] }] };
  expect(() => loadScenario(json, { handlers: { own: () => {} } })).toThrow("no update function");
  const own = { pulse: () => JSON.parse("{") };
  const wired = {
    modules: [moduleWith({ handler_id: "own" })],
    hosts: [{ ...json.hosts[0], wires: ["p.out -> p.in"] }],
    commands: [{ tick: 1, do: "emit", from: "p.out" }],
  };
  const passes = (more) =>
    new ScenarioRun(loadScenario({ ...wired, ...more }, { handlers: { own } })).finish().report()
      .passed;
  expect([
    passes({}),
    passes({ expect: [{ tick: 1, port: "p.in", outcome: "control_handler_threw" }] }),
  ]).toEqual([false, true]);
});

test("a handler's fault is told in a sentence with one full stop", () => {
  const own = {
    pulse() {
      throw new Error("It broke.");
    },
  };
  const json = {
    modules: [moduleWith({ handler_id: "own" })],
    hosts: [{ id: "h", parts: [{ id: "p", module: "test" }], wires: ["p.out -> p.in"] }],
    commands: [{ tick: 1, do: "emit", from: "p.out" }],
  };
  const report = new ScenarioRun(loadScenario(json, { handlers: { own } })).finish().report();
  expect(describeVerdicts(report.verdicts).unmet[0].message).toMatch(/It broke\.$/);
});
