import { expect, test } from "vitest";
import {
  AirlockSystem,
  ControlWorld,
  captureSave,
  checkSave,
  migrateSave,
  unwrap,
} from "./index.ts";
import { openSave } from "./save.ts";
import { edited, faultsOf, fixture, range, tickOf } from "./testing/kit.ts";
import { sampleWorld } from "./testing/sample.ts";

const SAVE = fixture("formats/save-1.json");
const WORLD = fixture("formats/world-4.json");
const TODAY = edited(SAVE, {
  "control.schema_version": 5,
  "control.hosts.0.parts": [],
  "control.hosts.1.parts": [],
});
const LOGIC = fixture("formats/save-1-world-5.json");
const V3 = fixture("formats/system-3.json");
const AIRLOCK_SAVE = {
  ...SAVE,
  control: V3,
  devices: { ...new AirlockSystem().captureDevices(), tick_number: 40 },
};

test("the stored save opens whole, and gains only an empty list of parts", () => {
  const world = ControlWorld.restore(SAVE.control, SAVE.devices);
  expect(unwrap(captureSave(world))).toEqual(
    edited(TODAY, { "control.hosts.1.board_job.status": "paused" }),
  );
  expect(tickOf(world)).toEqual(["latch.unlock"]);
  expect(unwrap(captureSave(sampleWorld()))).toEqual(TODAY);
  expect(migrateSave(SAVE)).toEqual(TODAY);
  expect(checkSave(SAVE)).toEqual({
    version: 4,
    tick: 1,
    hosts: 2,
    parts: 6,
    pending: 3,
    devices: 2,
  });
  expect(checkSave(WORLD)).toMatchObject({ version: 4, tick: 1, devices: null });
});

const BAD = "invalid_world_snapshot";

test.each(
  [
    ["extra", 1, BAD],
    ["tick_number", 2, BAD],
    ["hop_limit", 256, BAD],
    ["next_root", 2, BAD, "roots.1.root"],
    ["supplies.1", WORLD.supplies[0], BAD, "supplies.1.supply_id"],
    ["supplies", range(4097), BAD],
    ["hosts", range(4097), BAD],
    ["hosts.0.supply_id", "gone", BAD],
    ["hosts.0.position_mm.0", 0.5, BAD],
    ["hosts.1.host_id", "gate", "duplicate_host"],
    ["hosts.0.device_id", "shop", "device_already_hosted", "hosts.1.device_id"],
    ["hosts.0.device_id", "gone", "control_target_missing"],
    ["hosts.1.salvage.0.instance_id", "key", "duplicate_world_identity"],
    ["hosts.1.installed_board_id", "gate-board", "duplicate_world_identity"],
    ["hosts.0.circuit.tick_number", 0, "invalid_circuit_sequence"],
    ["hosts.0.circuit.modules.1.integrity", 2, "invalid_instance_integrity"],
    ["hosts.0.bindings.0.instance_id", "rx", BAD],
    ["hosts.0.bindings.1", WORLD.hosts[0].bindings[0], BAD, "hosts.0.bindings.1.instance_id"],
    ["hosts.0.bindings.0.device_id", "gone", "control_target_missing"],
    [
      "hosts.0.bindings.0.actuator_id",
      "gone",
      "control_target_missing",
      "hosts.0.bindings.0.device_id",
    ],
    ["hosts.0.causes", [], BAD],
    ["hosts.0.causes.0.sequence", 1, BAD],
    ["hosts.0.causes.0.root", 9, BAD],
    ["hosts.0.causes.0.hops", 17, BAD],
    ["hosts.0.causes.1", WORLD.hosts[0].causes[0], BAD, "hosts.0.causes.1.sequence"],
    ["tuning.0.instance_id", "gone", BAD],
    ["tuning.0.instance_id", "key", BAD],
    ["tuning.1.instance_id", "rx", BAD],
    ["roots.2", WORLD.roots[0], BAD, "roots.2.root"],
    ["roots.0.sent.1", WORLD.roots[0].sent[0], BAD],
    ["roots.0.sent", range(4097).map((i) => [`p${i}`, "out"]), BAD],
    ["air", range(1025), BAD],
    ["air.0.root", 9, BAD],
    ["air.1.due_tick", 3, BAD],
    ["air.1.due_tick", 1, BAD],
  ].map(([path, value, code, where = path]) => ({ path, value, code, where })),
)("in a world, $path gives $code", ({ path, value, code, where }) => {
  expect(faultsOf(() => checkSave(edited(SAVE, { [`control.${path}`]: value })))).toEqual([
    `${code} at control.${where}`,
  ]);
});

test.each([
  [null, "invalid_save at "],
  [{}, "unsupported_control_system_version at schema_version"],
  [{ ...SAVE, schema: "tickwork-circuit-save/2" }, "unsupported_save_version at schema"],
  [edited(SAVE, { devices: undefined }), "invalid_save at devices"],
  [edited(SAVE, { control: undefined }), "invalid_save at control"],
  [
    edited(SAVE, { "devices.devices.0.integrity": 2 }),
    "invalid_devices_snapshot at devices.devices.0.integrity",
  ],
  [
    edited(SAVE, { "devices.devices.1.power_state": "powered" }),
    "invalid_active_board_job at control.hosts.1.board_job.status",
  ],
])("save %# is refused", (save, fault) => expect(faultsOf(() => checkSave(save))[0]).toBe(fault));

test("version 3 becomes one unmetered, untuned host with a root for each waiting emission", () => {
  const { schema_version: _, ...host } = V3;
  const record = {
    schema_version: 4,
    tick_number: 40,
    hop_limit: 16,
    next_root: 2,
    supplies: [],
    hosts: [
      {
        ...host,
        device_id: "habitat_airlock",
        space_id: "default",
        position_mm: [0, 0, 0],
        supply_id: null,
        priority: 0,
        bindings: [
          {
            instance_id: "habitat_airlock-alarm-module",
            device_id: "habitat_airlock",
            actuator_id: null,
          },
          {
            instance_id: "habitat_airlock-latch-module",
            device_id: "habitat_airlock",
            actuator_id: "habitat_airlock-inner-door",
          },
        ],
        causes: [{ sequence: 3, root: 1, hops: 0 }],
      },
    ],
    tuning: [],
    roots: [{ root: 1, sent: [["habitat_airlock-radio-receiver", "pulse_out"]] }],
    air: [],
  };
  expect(migrateSave(V3, { to: 4 })).toEqual(record);
  expect(migrateSave(V3)).toEqual(edited(record, { schema_version: 5, "hosts.0.parts": [] }));
  expect(migrateSave(AIRLOCK_SAVE, { to: 4 })).toEqual({ ...AIRLOCK_SAVE, control: record });
  expect(migrateSave(record, { to: 4 })).toEqual(record);
  expect(migrateSave(fixture("formats/system-1.json")).hosts[0].bindings).toHaveLength(1);
  expect(migrateSave({ ...AIRLOCK_SAVE, control: null }).control).toMatchObject({
    tick_number: 40,
    hosts: [{ bindings: [] }],
  });
  expect(faultsOf(() => migrateSave(record, { to: 3 }))).toEqual([
    "no_downgrade at schema_version",
  ]);
});

test("the stored world of version 5 opens whole", () => {
  const { control, devices } = LOGIC;
  const world = ControlWorld.restore(control, devices);
  expect(unwrap(world.capture())).toEqual(control);
  expect(migrateSave(LOGIC)).toEqual(LOGIC);
  expect([world.level("lamp", "lit"), world.partState("spare")]).toEqual([true, { on: true }]);
  expect(range(4).flatMap(() => tickOf(world))).toEqual(["flip.in"]);
});

test.each([
  ["parts", [], BAD],
  ["parts.0.instance_id", "gone", BAD],
  ["parts.0.state.on", 1, "invalid_part_state"],
  ["parts.0.state.more", 1, "invalid_part_state"],
  ["parts.0.outputs.0.level", 1, BAD],
  ["parts.0.outputs.0.port_id", "in", BAD],
  ["parts.0.wake_tick", 0.5, BAD],
])("in version 5, %s as %j is refused", (path, value, code) => {
  const where = `control.hosts.0.${path}`;
  expect(faultsOf(() => checkSave(edited(LOGIC, { [where]: value })))[0]).toBe(
    `${code} at ${where}`,
  );
});

function* pathsOf(value, path = []) {
  if (path.length > 0) yield path.join(".");
  if (typeof value !== "object" || value === null) return;
  for (const [key, child] of Object.entries(value)) yield* pathsOf(child, [...path, key]);
  yield [...path, Array.isArray(value) ? value.length : "constructor"].join(".");
}

const JUNK = [
  undefined,
  null,
  true,
  0,
  2,
  -1,
  0.5,
  2 ** 53,
  "",
  "__proto__",
  "key",
  [],
  [null],
  {},
];

test.each([
  ["a world with devices", SAVE],
  ["a world with state, levels, timers and scenery", LOGIC],
  ["an airlock with devices", AIRLOCK_SAVE],
  ["a bare record", fixture("formats/system-1.json")],
])(
  "every single-field corruption of %s is refused with a path, or runs and saves again",
  (_, save) => {
    const tally = { refused: 0, valid: 0 };
    for (const path of pathsOf(save)) {
      for (const value of JUNK) {
        const corrupt = edited(save, { [path]: value });
        const faults = faultsOf(() => checkSave(corrupt));
        tally[faults.length > 0 ? "refused" : "valid"]++;
        if (faults.some((fault) => fault.endsWith(" at ")))
          throw new Error(`${path}: a fault has no path`);
        if (faults.length > 0 || !corrupt.devices) continue;
        const world = new ControlWorld().adopt(openSave(corrupt, {}).world);
        for (const _ of range(3)) unwrap(world.advance());
        expect(
          faultsOf(() => checkSave(unwrap(captureSave(world)))),
          path,
        ).toEqual([]);
      }
    }
    expect(tally.valid).toBeGreaterThan(0);
    expect(tally.refused).toBeGreaterThan(tally.valid);
  },
);
