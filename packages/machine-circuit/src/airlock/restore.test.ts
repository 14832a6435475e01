import { expect, test } from "vitest";
import { AIRLOCK, AirlockSystem, checkSave, migrateSave, unwrap } from "../index.ts";
import { DEVELOPER, edited, faultsOf, fixture, range } from "../testing/kit.ts";

const [V1, V2, V3] = [1, 2, 3].map((version) => fixture(`formats/system-${version}.json`));
const DEVICES = { ...new AirlockSystem().captureDevices(), tick_number: 40 };
const restore = (record, devices = DEVICES) =>
  AirlockSystem.restore(record, devices, { debugBuild: true });

const [WIRE] = V3.circuit.wires;
const [PULSE] = V3.circuit.pending;
const LOCK = { "circuit.wires.1": { ...WIRE, wire_id: "lock", second_port: "lock" } };
const second = (others) => ({
  ...LOCK,
  "circuit.pending.1": { ...PULSE, wire_id: "lock", target_port: "lock", ...others },
});
const spares = (count) =>
  range(count).map((i) => ({ ...V3.board_spares[0], instance_id: `b${i}` }));

/** Each row sets one path, and the fault is there unless the row says where. */
test.each(
  [
    ["schema_version", 4, "unsupported_control_system_version"],
    ["schema_version", "3", "unsupported_control_system_version"],
    ["extra", 1, "invalid_control_system_snapshot"],
    ["salvage", undefined, "invalid_control_system_snapshot"],
    ["host_id", "other", "invalid_control_system_snapshot"],
    ["circuit", [], "invalid_control_system_snapshot"],
    ["circuit.board_revision", 3, "unknown_control_board", "circuit.board_definition_id"],
    ["circuit.handlers", [], "invalid_circuit_snapshot"],
    ["circuit.sequence", undefined, "invalid_circuit_snapshot"],
    ["circuit.schema_version", 2, "invalid_circuit_sequence"],
    ["circuit.sequence", 9007199254740991, "invalid_circuit_sequence"],
    ["circuit.tick_number", 39, "invalid_circuit_sequence"],
    [
      "circuit.host_capabilities",
      V3.circuit.host_capabilities.toReversed(),
      "invalid_circuit_capabilities",
    ],
    ["circuit.powered", 1, "invalid_circuit_capabilities"],
    ["circuit.modules", range(65), "circuit_snapshot_limit"],
    ["circuit.wires", range(257), "circuit_snapshot_limit"],
    ["circuit.pending", range(257), "circuit_snapshot_limit"],
    ["circuit.modules.0", null, "invalid_module_instance"],
    ["circuit.modules.0.schema_version", 2, "invalid_instance_version"],
    ["circuit.modules.0.instance_id", " ", "invalid_instance_id"],
    ["circuit.modules.0.integrity", 1.5, "invalid_instance_integrity"],
    [
      "circuit.modules.0.definition_revision",
      2,
      "unknown_module_definition",
      "circuit.modules.0.definition_id",
    ],
    ["circuit.modules.0.definition_id", "module.relay.utility", "unknown_module_definition"],
    [
      "circuit.modules.2",
      V3.circuit.modules[0],
      "module_installation_limit",
      "circuit.modules.2.instance_id",
    ],
    ["circuit.modules.0.slot_id", "nowhere", "unknown_module_slot"],
    ["circuit.modules.1.slot_id", "door.utility.1", "occupied_module_slot"],
    ["circuit.modules.1.slot_id", "door.utility.2", "module_interface_mismatch"],
    ["circuit.wires.0.first_port", undefined, "invalid_saved_wire"],
    ["circuit.wires.0.wire_id", "", "invalid_saved_wire_id"],
    ["circuit.wires.1", WIRE, "invalid_wire_id", "circuit.wires.1.wire_id"],
    ["circuit.wires.1", { ...WIRE, wire_id: "twin" }, "duplicate_wire_endpoints"],
    ["circuit.wires.0.second_module", "gone", "invalid_control_port"],
    ["circuit.wires.0.second_port", "gone", "invalid_control_port"],
    [
      "circuit.wires.0.first_port",
      "receive",
      "wired_attachment_transport_mismatch",
      "circuit.wires.0",
    ],
    ["circuit.pending.0.payload", 1, "invalid_saved_pulse"],
    ["circuit.pending.0.target_port", 5, "invalid_saved_pulse_id"],
    ["circuit.pending.0.sequence", 0, "invalid_saved_pulse_time"],
    ["circuit.pending.0.sequence", 4, "invalid_saved_pulse_time"],
    ["circuit.pending.0.due_tick", 0, "invalid_saved_pulse_time"],
    ["circuit.pending.0.due_tick", 42, "invalid_saved_pulse_time"],
    ["circuit.pending.1", PULSE, "invalid_saved_pulse_order"],
    [
      "circuit.pending.1",
      { ...PULSE, sequence: 2 },
      "invalid_saved_pulse_order",
      "circuit.pending.1.sequence",
    ],
    ["circuit.pending.0.wire_id", "gone", "invalid_saved_pulse_path"],
    ["circuit.pending.0.target_port", "lock", "invalid_saved_pulse_route", "circuit.pending.0"],
    ["salvage", {}, "invalid_salvage_tray"],
    ["salvage", range(65), "invalid_salvage_tray"],
    ["salvage.0.integrity", -1, "invalid_salvage_part"],
    ["salvage.0.definition_id", "gone", "invalid_salvage_part"],
    ["salvage.0.instance_id", AIRLOCK.latch, "duplicate_salvage_identity"],
    ["salvage.1", V3.salvage[0], "duplicate_salvage_identity", "salvage.1.instance_id"],
    ["installed_board_id", "", "invalid_saved_boards"],
    ["board_spares", spares(65), "invalid_saved_boards"],
    ["board_spares.1.revision", undefined, "invalid_board_spare"],
    ["board_spares.1.definition_id", "gone", "invalid_board_spare_reference"],
    ["installed_board_id", AIRLOCK.alarm, "duplicate_board_identity"],
    ["board_spares.1.instance_id", AIRLOCK.board, "duplicate_board_identity"],
    ["board_spares.1.instance_id", AIRLOCK.latch, "duplicate_board_identity"],
    ["board_job", 7, "invalid_board_job"],
    ["board_job.schema_version", 2, "invalid_board_job"],
    ["board_job.actor_id", "", "invalid_board_job_id"],
    ["board_job.updated_tick", 41, "invalid_board_job_progress"],
    ["board_job.updated_tick", 19, "invalid_board_job_progress"],
    ["board_job.completed_work_ticks", 180, "invalid_board_job_progress"],
    ["board_job.status", "done", "invalid_board_job_status"],
    ["board_job.completed_work_ticks", 11, "invalid_board_job_status"],
    ["board_job.target_board_id", "gone", "board_reservation_missing"],
    ["board_job.target_board_id", AIRLOCK.spareBoard, "module_relocation_required"],
    ["board_job.status", "active", "invalid_active_board_job"],
  ].map(([path, value, code, where = path]) => ({ path, value, code, where })),
)("$path gives $code and nothing else", ({ path, value, code, where }) => {
  expect(faultsOf(() => restore(edited(V3, { [path]: value })))).toEqual([`${code} at ${where}`]);
});

test.each([
  [second({}), []],
  [{ "circuit.pending.0.due_tick": 1, "circuit.pending.0.sequence": 1 }, []],
  [{ "board_job.updated_tick": 40, "board_job.completed_work_ticks": 20 }, []],
  [{ board_spares: spares(64), board_job: null }, []],
  [second({ due_tick: 40 }), ["invalid_saved_pulse_order at circuit.pending.1.due_tick"]],
  [
    { ...second({}), "circuit.pending.0.due_tick": 40 },
    ["invalid_saved_emission at circuit.pending.1"],
  ],
  [second({ source_port: "other" }), ["invalid_saved_emission at circuit.pending.1"]],
  [
    { "salvage.0.integrity": 2, "circuit.powered": null, "board_job.job_id": 0 },
    [
      "invalid_circuit_capabilities at circuit.powered",
      "invalid_salvage_part at salvage.0.integrity",
      "invalid_board_job_id at board_job.job_id",
    ],
  ],
])("edits %#", (edits, faults) => {
  expect(faultsOf(() => restore(edited(V3, edits)))).toEqual(faults);
});

test("the device and the latch's door must exist, where there are devices", () => {
  for (const edits of [{ devices: [] }, { "devices.0.actuators.0": undefined }])
    expect(faultsOf(() => restore(V3, edited(DEVICES, edits)))).toEqual([
      "control_target_missing at host_id",
    ]);
  expect(checkSave(edited(V3, { "board_job.status": "active" }))).toMatchObject({
    version: 3,
    tick: 40,
    devices: null,
  });
});

const LEGACY = {
  schema_version: 3,
  installed_board_id: "legacy-habitat-board",
  board_spares: [],
  board_job: null,
};

test.each([
  [1, V1, { ...V1, ...LEGACY, salvage: [] }],
  [2, V2, { ...V2, ...LEGACY }],
  [3, V3, V3],
])("a record of version %i opens whole, and its pulse arrives", (_, record, upgraded) => {
  const system = restore(record);
  expect(unwrap(system.capture())).toEqual(upgraded);
  expect(migrateSave(record, { to: 3 })).toEqual(upgraded);
  expect(unwrap(system.advance())).toMatchObject([{ sequence: 3, success: true }]);
});

test("an old record may not have newer fields", () => {
  expect(faultsOf(() => restore({ ...V2, schema_version: 1 }))).toEqual([
    "invalid_control_system_snapshot at salvage",
  ]);
});

test("a save without a record gets an empty board at its tick, and no unlock path", () => {
  const system = restore(null);
  expect(unwrap(system.capture())).toMatchObject({
    ...LEGACY,
    circuit: { board_revision: 2, tick_number: 40, modules: [], wires: [], pending: [] },
  });
  unwrap(system.requestDebugPulse(DEVELOPER));
  system.advance();
  expect(system.diagnostics().last_error).toBe("pulse_source_unavailable");
});
