import { Circuit } from "../circuit/circuit.ts";
import { partRecord } from "../circuit/part.ts";
import { BOARDS, DOOR_CAPABILITIES, MODULES } from "../definitions/built-in.ts";
import { Catalog } from "../definitions/catalog.ts";
import { AccessControl } from "../host/access.ts";
import type { Binding } from "../host/adapters.ts";
import { Host } from "../host/host.ts";

/** The ids of what a new airlock has. */
export const AIRLOCK = Object.freeze({
  /** The host, and its device too. */
  id: "habitat_airlock",
  innerDoor: "habitat_airlock-inner-door",
  outerDoor: "habitat_airlock-outer-door",
  receiver: "habitat_airlock-radio-receiver",
  latch: "habitat_airlock-latch-module",
  alarm: "habitat_airlock-alarm-module",
  wire: "habitat_airlock-unlock-wire",
  board: "habitat-board-expanded",
  spareBoard: "habitat-board-stock",
});

export const LATCH_BINDING: Binding = {
  instance_id: AIRLOCK.latch,
  device_id: AIRLOCK.id,
  actuator_id: AIRLOCK.innerDoor,
};

export const ALARM_BINDING: Binding = {
  instance_id: AIRLOCK.alarm,
  device_id: AIRLOCK.id,
  actuator_id: null,
};

export function airlockCatalog(): Catalog {
  const modules = [MODULES.receiver, MODULES.latch, MODULES.alarm];
  const catalog = new Catalog(modules.map(({ handler_id }) => handler_id));
  for (const module of modules) catalog.addModule(module);
  for (const board of [BOARDS.stock, BOARDS.expanded]) catalog.addBoard(board);
  return catalog;
}

export function emptyCircuit(): Circuit {
  const circuit = new Circuit();
  circuit.commission(BOARDS.expanded, DOOR_CAPABILITIES);
  return circuit;
}

export function newAirlock(): Host {
  const access = new AccessControl();
  const actuators = [AIRLOCK.innerDoor, AIRLOCK.outerDoor].map((actuator_id) => ({ actuator_id }));
  access.add({ device_id: AIRLOCK.id, actuators });

  const circuit = emptyCircuit();
  circuit.install(AIRLOCK.receiver, "door.receiver.1", MODULES.receiver);
  circuit.install(AIRLOCK.latch, "door.utility.1", MODULES.latch);
  circuit.attachWire({
    wire_id: AIRLOCK.wire,
    first_module: AIRLOCK.receiver,
    first_port: "pulse_out",
    second_module: AIRLOCK.latch,
    second_port: "unlock",
  });

  const host = new Host(AIRLOCK.id, AIRLOCK.id, access, circuit, AIRLOCK.board);
  const record = partRecord(AIRLOCK.alarm, "door.utility.2", MODULES.alarm, 1);
  host.tray.set(AIRLOCK.alarm, { record, definition: MODULES.alarm });
  host.spares.set(AIRLOCK.spareBoard, BOARDS.stock);
  return host;
}
