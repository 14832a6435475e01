import { describe, expect, test } from "vitest";
import { AIRLOCK, AirlockSystem, MODULES, unwrap } from "../index.ts";
import { codeOf, DEVELOPER, edited, range } from "../testing/kit.ts";

const debug = { debugBuild: true };
const airlock = () => new AirlockSystem(debug);
const ask = (system, operation, parameters = {}, caller = {}) =>
  system.maintain({ schema_version: 2, operation, parameters }, { ...DEVELOPER, ...caller });
const run = (system, ticks) => range(ticks).flatMap(() => unwrap(system.advance()));
const saved = (system) => unwrap(system.capture());
const reloaded = (system, edits = {}) =>
  AirlockSystem.restore(edited(saved(system), edits), system.captureDevices(), debug);

function isolated() {
  const system = airlock();
  unwrap(ask(system, "isolate"));
  return system;
}

test("a new airlock has the prototype's equipment", () => {
  expect(saved(airlock())).toMatchObject({
    schema_version: 3,
    host_id: "habitat_airlock",
    circuit: {
      board_revision: 2,
      host_capabilities: ["power.consumer", "control.wired", "door.latch"],
      modules: [
        { instance_id: "habitat_airlock-latch-module", slot_id: "door.utility.1" },
        { instance_id: "habitat_airlock-radio-receiver", slot_id: "door.receiver.1" },
      ],
      wires: [
        { wire_id: "habitat_airlock-unlock-wire", first_port: "pulse_out", second_port: "unlock" },
      ],
    },
    salvage: [{ instance_id: "habitat_airlock-alarm-module", slot_id: "door.utility.2" }],
    installed_board_id: "habitat-board-expanded",
    board_spares: [{ instance_id: "habitat-board-stock", revision: 1 }],
    board_job: null,
  });
});

describe("a debug pulse", () => {
  test("leaves in the next tick, and releases the inner door in the one after", () => {
    const system = airlock();
    expect(unwrap(system.requestDebugPulse(DEVELOPER))).toEqual({
      status: "queued",
      host_id: "habitat_airlock",
    });
    expect(codeOf(system.capture())).toBe("control_snapshot_unavailable");
    expect(run(system, 1)).toEqual([]);
    expect(saved(system).circuit.pending).toMatchObject([{ due_tick: 2 }]);
    expect(run(system, 1)).toMatchObject([{ target_port: "unlock", success: true }]);
    expect(system.device().actuators).toMatchObject([
      { actuator_id: "habitat_airlock-inner-door", latch_state: "released", position: 0 },
      { actuator_id: "habitat_airlock-outer-door", latch_state: "engaged" },
    ]);
  });

  test("needs a debug build, a local origin and the permission", () => {
    expect(codeOf(new AirlockSystem().requestDebugPulse(DEVELOPER))).toBe("permission_denied");
    for (const lack of [
      { origin: "remote" },
      { permissions: ["control.configure"] },
      { permissions: "control.debug_pulse" },
    ])
      expect(codeOf(airlock().requestDebugPulse({ ...DEVELOPER, ...lack }))).toBe(
        "permission_denied",
      );
  });

  test("waits among at most 64", () => {
    const system = airlock();
    expect(
      range(65)
        .map(() => codeOf(system.requestDebugPulse(DEVELOPER)))
        .slice(-2),
    ).toEqual(["ok", "control_request_full"]);
    expect(run(system, 2)).toHaveLength(64);
  });

  test("that is accepted may still fail to leave", () => {
    const system = airlock();
    system.updateController({ integrity: 0 });
    unwrap(system.requestDebugPulse(DEVELOPER));
    expect(run(system, 2)).toEqual([]);
    expect(system.diagnostics().last_error).toBe("pulse_source_unavailable");
  });
});

describe("maintenance", () => {
  const isolate = { schema_version: 1, operation: "isolate", parameters: {} };

  test.each([
    [null, "invalid_maintenance_intent"],
    [{ ...isolate, principal_id: "me" }, "invalid_maintenance_intent"],
    [{ ...isolate, schema_version: 3, host_id: AIRLOCK.id }, "invalid_maintenance_intent"],
    [{ ...isolate, parameters: [] }, "invalid_maintenance_intent"],
    [{ ...isolate, operation: "constructor" }, "unknown_maintenance_operation"],
    [{ ...isolate, operation: "tune" }, "unknown_maintenance_operation"],
    [{ ...isolate, operation: "cancel_board_job" }, "unsupported_maintenance_operation"],
    [{ ...isolate, parameters: { force: true } }, "invalid_maintenance_parameters"],
    [{ ...isolate, operation: "remove" }, "invalid_maintenance_parameters"],
    [{ ...isolate, operation: "remove", parameters: { instance_id: 7 } }, "invalid_maintenance_id"],
    [isolate, "permission_denied"],
  ])("outside a debug build, intent %j gives %s", (intent, code) => {
    expect(codeOf(new AirlockSystem().maintain(intent, DEVELOPER))).toBe(code);
  });

  test.each([{ origin: "remote" }, { permissions: [] }, { tools: [] }, { principal_id: "" }])(
    "is denied to %j",
    (lack) => expect(codeOf(ask(airlock(), "isolate", {}, lack))).toBe("permission_denied"),
  );

  test("checks the job, the controller, the doors, the bypass and the isolation, in that order", () => {
    const system = airlock();
    const next = (operation = "isolate") => codeOf(ask(system, operation));
    system.updateController({ integrity: 0, bypass_active: true, power_state: "faulted" });
    system.updateActuator(AIRLOCK.outerDoor, { position: 0.1 });
    expect([next("resume_board_job"), next("cancel_board_job")]).toEqual([
      "board_job_missing",
      "board_job_missing",
    ]);
    expect(next()).toBe("controller_unavailable");
    system.updateController({ integrity: 1 });
    expect(next()).toBe("maintenance_door_open");
    system.updateActuator(AIRLOCK.outerDoor, { position: 0 });
    expect(next()).toBe("maintenance_job_conflict");
    system.updateController({ bypass_active: false });
    expect([next(), next("restore_power")]).toEqual([
      "invalid_isolation_state",
      "maintenance_requires_isolation",
    ]);
  });

  test("isolating and restoring switch the circuit at once", () => {
    const system = isolated();
    expect([system.device().power_state, saved(system).circuit.powered]).toEqual([
      "isolated",
      false,
    ]);
    unwrap(ask(system, "restore_power"));
    expect([system.device().power_state, saved(system).circuit.powered]).toEqual(["powered", true]);
  });

  test("a part goes to the tray with its slot and wear, and comes back with its wear", () => {
    const system = reloaded(isolated(), { "circuit.modules.0.integrity": 0.4 });
    const install = (slot_id) => ask(system, "install", { instance_id: AIRLOCK.latch, slot_id });
    expect(codeOf(install("door.utility.2"))).toBe("salvage_part_missing");
    unwrap(ask(system, "remove", { instance_id: AIRLOCK.latch }));
    expect(codeOf(install("door.receiver.1"))).toBe("occupied_module_slot");
    expect(saved(system).salvage[1]).toMatchObject({ slot_id: "door.utility.1", integrity: 0.4 });
    expect(unwrap(install("door.utility.2"))).toMatchObject({
      slot_id: "door.utility.2",
      integrity: 0.4,
    });
    expect(saved(system)).toMatchObject({
      salvage: [{ instance_id: AIRLOCK.alarm }],
      circuit: { wires: [] },
    });
  });

  test("the tray holds 64, and a full one is noticed first", () => {
    const part = saved(airlock()).salvage[0];
    const system = reloaded(isolated(), {
      salvage: range(63).map((i) => ({ ...part, instance_id: `p${i}` })),
    });
    const remove = (instance_id) => codeOf(ask(system, "remove", { instance_id }));
    expect(["nobody", AIRLOCK.latch, "nobody"].map(remove)).toEqual([
      "unknown_installed_module",
      "ok",
      "salvage_tray_full",
    ]);
    expect(saved(reloaded(system)).salvage).toHaveLength(64);
  });

  test("the alarm can be fitted and wired in place of the latch", () => {
    const system = isolated();
    const [old] = saved(system).circuit.wires;
    unwrap(ask(system, "install", { instance_id: AIRLOCK.alarm, slot_id: "door.utility.2" }));
    unwrap(ask(system, "detach_wire", { wire_id: AIRLOCK.wire }));
    unwrap(
      ask(system, "attach_wire", {
        ...old,
        second_module: AIRLOCK.alarm,
        second_port: "raise_alarm",
      }),
    );
    unwrap(ask(system, "restore_power"));
    system.requestDebugPulse(DEVELOPER);
    run(system, 2);
    expect(system.device()).toMatchObject({
      alarm_state: "local",
      actuators: [{ latch_state: "engaged" }, {}],
    });
  });
});

describe("a board job", () => {
  const start = (system, caller) =>
    ask(system, "replace_board", { target_board_id: AIRLOCK.spareBoard }, caller);
  const jobOf = (system) => saved(system).board_job;

  function working() {
    const system = isolated();
    run(system, 5);
    unwrap(ask(system, "remove", { instance_id: AIRLOCK.latch }));
    unwrap(start(system, { request_id: "r1" }));
    return system;
  }

  test("needs a spare, a request id and a plan without moves", () => {
    expect(codeOf(ask(isolated(), "replace_board", { target_board_id: AIRLOCK.board }))).toBe(
      "board_spare_missing",
    );
    expect(codeOf(start(isolated(), { request_id: undefined }))).toBe("board_spare_missing");
    expect(codeOf(start(isolated()))).toBe("module_relocation_required");
  });

  test("swaps the boards at the 180th tick of work, and leaves the power isolated", () => {
    const system = working();
    run(system, 179);
    expect(jobOf(system)).toEqual({
      schema_version: 1,
      job_id: "r1",
      actor_id: "developer",
      target_board_id: AIRLOCK.spareBoard,
      created_tick: 5,
      updated_tick: 184,
      completed_work_ticks: 179,
      status: "active",
    });
    run(system, 1);
    expect(saved(system)).toMatchObject({
      circuit: { board_revision: 1, powered: false },
      installed_board_id: AIRLOCK.spareBoard,
      board_spares: [{ instance_id: AIRLOCK.board, revision: 2 }],
      board_job: null,
    });
  });

  test("reserves the host for its owner, who may cancel even with a door open", () => {
    const system = working();
    expect(codeOf(ask(system, "restore_power"))).toBe("board_job_reserved");
    expect(codeOf(ask(system, "cancel_board_job", {}, { principal_id: "other" }))).toBe(
      "board_job_owner_required",
    );
    system.updateActuator(AIRLOCK.innerDoor, { position: 1 });
    expect(codeOf(ask(system, "resume_board_job"))).toBe("maintenance_door_open");
    expect(unwrap(ask(system, "cancel_board_job"))).toEqual({ job_id: "r1", status: "canceled" });
    expect([jobOf(system), system.device().power_state]).toEqual([null, "isolated"]);
  });

  test.each([{ bypass_active: true }, { power_state: "powered" }, { integrity: 0 }])(
    "pauses on %j until it is resumed",
    (change) => {
      const system = working();
      run(system, 3);
      system.updateController(change);
      expect(jobOf(reloaded(system)).completed_work_ticks).toBe(3);
      run(system, 1);
      system.updateController({ bypass_active: false, power_state: "isolated", integrity: 1 });
      run(system, 2);
      expect(jobOf(system)).toMatchObject({
        status: "paused",
        completed_work_ticks: 3,
        updated_tick: 9,
      });
      expect(system.diagnostics().last_error).toBe("board_work_precondition_lost");
      unwrap(ask(system, "resume_board_job"));
      run(system, 1);
      expect(jobOf(system)).toMatchObject({
        status: "active",
        completed_work_ticks: 4,
        updated_tick: 12,
      });
    },
  );

  test("pauses at 179 if its plan no longer holds", () => {
    const system = working();
    unwrap(system.host.circuit.install("smuggled", "door.utility.1", MODULES.latch));
    run(system, 181);
    expect(jobOf(system)).toMatchObject({ status: "paused", completed_work_ticks: 179 });
    expect(system.diagnostics().last_error).toBe("module_relocation_required");
  });

  test("comes back paused from a save", () => {
    expect(jobOf(reloaded(working()))).toMatchObject({ job_id: "r1", status: "paused" });
  });
});

test("a saved boolean cannot grant power", () => {
  expect(saved(reloaded(isolated(), { "circuit.powered": true })).circuit.powered).toBe(false);
  expect(saved(reloaded(airlock(), { "circuit.powered": false })).circuit.powered).toBe(true);
});
