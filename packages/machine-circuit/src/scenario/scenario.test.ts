import { expect, test } from "vitest";
import { checkSave, loadDefinitions, loadScenario, ScenarioRun, unwrap } from "../index.ts";
import { codeOf, edited, faultsOf, fixture, moduleWith, viaJson } from "../testing/kit.ts";

const AIRLOCK = fixture("airlock.yaml");
const reportOf = (json) => new ScenarioRun(loadScenario(json)).finish().report();

test.each(["airlock", "power-cut", "relay-loop", "radio-door", "brown-out", "formats/scenario-1"])(
  "%s meets its expectations, and goes on alike from a save at any tick",
  (name) => {
    const scenario = loadScenario(fixture(`${name}.yaml`));
    const whole = new ScenarioRun(scenario).finish().report();
    expect(new Set(whole.verdicts.map(({ status }) => status))).toEqual(new Set(["passed"]));
    for (let tick = 0; tick <= whole.tick; tick++) {
      const resume = viaJson(unwrap(new ScenarioRun(scenario).finish(tick).save()));
      const rest = new ScenarioRun(scenario, { resume }).finish().report();
      expect(rest.timeline).toEqual(whole.timeline.filter((event) => event.tick > tick));
      expect(rest).toMatchObject({ passed: true, from: tick, devices: whole.devices });
    }
  },
);

test("a run steps a tick at a time, and takes debug pulses between steps", () => {
  const run = new ScenarioRun(loadScenario({ hosts: AIRLOCK.hosts }));
  expect([run.isOver, run.step()]).toEqual([true, []]);
  unwrap(run.debugPulse("airlock"));
  expect([run.isOver, codeOf(run.save())]).toEqual([false, "control_snapshot_unavailable"]);
  expect(run.step()).toEqual([
    { tick: 2, type: "debug_pulse", host_id: "airlock", error_code: "" },
  ]);
  expect(run.step()).toMatchObject([
    { type: "delivery", success: true },
    { type: "device", value: "released" },
  ]);
});

test("a missed expectation, a refusal and a missing refusal each fail the run", () => {
  const report = reportOf(
    edited(AIRLOCK, {
      "commands.1.refused": undefined,
      "commands.2.refused": "permission_denied",
      "expect.2.tick": 6,
    }),
  );
  expect(report.passed).toBe(false);
  expect(report.verdicts.filter(({ status }) => status === "failed")).toMatchObject([
    { path: ["commands", 1], expected: "accepted", actual: "maintenance_requires_isolation" },
    { path: ["commands", 2], expected: "permission_denied", actual: "accepted" },
    { path: ["expect", 2, "outcome"], tick: 6, expected: "delivered", actual: "none" },
  ]);
});

test("the other commands work, with ids that hold dots or are __proto__", () => {
  const [host, other] = ["__proto__", "b"];
  const report = reportOf({
    hosts: [
      {
        id: host,
        actuators: [{ id: "door", position: 1 }],
        parts: [
          { id: "a.1", module: "relay" },
          { id: "r", module: "relay", slot: "rack.utility.1" },
          { id: "rx", module: "receiver" },
        ],
        wires: ["a.1.out->r.in", { id: "w", from: "r.out", to: "a.1.in" }],
        spares: [{ id: "new", board: "rack" }],
      },
      { id: other, parts: null },
    ],
    commands: [
      { do: "emit", from: "a.1.out" },
      { do: "set_actuator", device: host, position: 0 },
      { do: "isolate", host },
      { do: "detach_wire", host, wire: "a.1.out->r.in" },
      { do: "detach_wire", host, wire: "w" },
      { do: "tune", host, part: "rx", frequency_hz: 5 },
      { do: "remove", host, part: "rx" },
      { do: "transfer", host, part: "rx", to: other },
      { do: "isolate", host: other },
      { do: "install", host: other, part: "rx" },
      { do: "restore_power", host: other },
      { do: "move", host: other, space: "deck" },
      { do: "transmit", frequency_hz: 5, range_mm: 1, space: "deck" },
      { do: "set_integrity", part: "r", integrity: 0 },
      { do: "destroy", part: "r" },
      { do: "replace_board", host, spare: "new" },
      { do: "resume_board_job", host },
    ].map((command) => ({ tick: 1, ...command })),
    expect: [
      { tick: 1, port: "r.in", outcome: "cancelled" },
      { tick: 1, port: "rx.receive", outcome: "delivered" },
      { tick: 179, host, job: "active" },
      { host, job: "none", board_id: "new", power: "off", dropped: 1 },
    ],
  });
  expect(report.verdicts.filter(({ status }) => status !== "passed")).toEqual([]);
  expect(report.timeline.at(-1)).toMatchObject({ tick: 180, type: "board_job", status: "done" });
});

test.each(
  [
    ["hosts.0.board", "expandid", "unknown_board"],
    ["hosts.0.revision", 7, "unknown_board"],
    ["hosts.0.supply", "none", "unknown_supply"],
    ["hosts.1", { id: "airlock" }, "duplicate_host", "hosts.1.id"],
    ["hosts.0.parts.0.module", "reciever", "unknown_module"],
    ["hosts.0.parts.0.slot", "door.reciever.1", "unknown_slot"],
    ["hosts.0.parts.0.code", "key", "invalid_tuning"],
    ["hosts.0.parts.0.code", 1234, "bad-field"],
    ["hosts.0.parts.1.frequency_hz", 5, "not_a_radio"],
    ["hosts.0.parts.1.actuator", undefined, "unknown_actuator", "hosts.0.parts.1"],
    ["hosts.0.parts.2", { id: "second", module: "receiver" }, "unknown_module_slot"],
    ["hosts.0.wires.0", "radio.pulse_out latch.unlock", "bad-field"],
    ["hosts.0.wires.0", "radio.out -> latch.unlock", "invalid_control_port"],
    ["hosts.0.wires.0", "radio.pulse_out -> siren.raise_alarm", "invalid_control_port"],
    ["commands.0.tick", 0, "bad-field"],
    ["commands.0.do", "debug", "bad-field"],
    ["commands.0.host", "airlok", "unknown_host"],
    ["commands.1.refused", "no", "unknown_code"],
    ["expect.0.power", "on", "bad-field"],
    ["expect.0.latch_state", undefined, "bad-field", "expect.0.actuator"],
    ["expect.2.tick", undefined, "bad-field", "expect.2"],
    ["expect.2.port", "radio.pulse_out", "invalid_control_port"],
    ["ticks", 6, "bad-field", "expect.2.tick"],
    ["ticks", 1_000_001, "bad-field"],
  ].map(([path, value, code, where = path]) => ({ path, value, code, where })),
)("$path as $value gives $code", ({ path, value, code, where }) => {
  expect(faultsOf(() => loadScenario(edited(AIRLOCK, { [path]: value })))).toEqual([
    `${code} at ${where}`,
  ]);
});

test("an inert wire and a dormant part are warnings", () => {
  const { warnings } = loadScenario(
    edited(AIRLOCK, {
      "hosts.0.wires.1": "latch.lock -> latch.unlock",
      "hosts.0.capabilities": ["power.consumer", "control.wired"],
    }),
  );
  expect(warnings.map(({ code }) => code)).toEqual([
    "dormant_part",
    "control_port_direction_mismatch",
  ]);
});

test("a scenario's own module needs a handler, and its saves need its definitions", () => {
  const json = {
    modules: [moduleWith({ handler_id: "igniter" })],
    hosts: [{ id: "h", parts: [{ id: "g", module: "test" }], wires: ["g.out -> g.in"] }],
    commands: [{ tick: 1, do: "emit", from: "g.out" }],
  };
  expect(() => loadScenario(json)).toThrow(
    /"test" has inputs, and there is no handler "igniter".*--handlers/,
  );
  const run = new ScenarioRun(
    loadScenario(json, { handlers: { igniter: { pulse() {} } } }),
  ).finish();
  expect(run.report().hosts).toMatchObject([{ delivered: 1, dropped: 0 }]);
  expect(faultsOf(() => checkSave(unwrap(run.save())))).toHaveLength(1);
  expect(checkSave(unwrap(run.save()), loadDefinitions(json)).parts).toBe(1);
});

test("a run cannot resume from a bare record or another world", () => {
  const scenario = loadScenario(AIRLOCK);
  for (const resume of [scenario.start.control, fixture("formats/save-1.json")])
    expect(faultsOf(() => new ScenarioRun(scenario, { resume }))).toEqual(["cannot_resume at "]);
});

test("a catalog without any list of definitions is refused, not read as empty", () => {
  expect(() => loadDefinitions({ module: [] })).toThrow('Expected a "modules" or "boards" list');
  expect(loadDefinitions(AIRLOCK).modules).toEqual([]);
});

test("a run stops once its timeline is over a million events", () => {
  const run = new ScenarioRun(loadScenario({ hosts: AIRLOCK.hosts }));
  run.timeline.length = 1_000_000;
  run.step();
  run.timeline.length++;
  expect(() => run.step()).toThrow("over the limit of 1000000 events");
});
