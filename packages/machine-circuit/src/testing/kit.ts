import { readFileSync } from "node:fs";
import { parseDocument } from "@tickwork/documents";
import { DEVELOPER } from "../host/caller.ts";
import {
  BOARDS,
  Circuit,
  ControlWorld,
  loadBoard,
  loadModule,
  MODULES,
  succeed,
  unwrap,
} from "../index.ts";

export { DEVELOPER };

export function fixture(name) {
  const url = new URL(`../../../../fixtures/circuit/${name}`, import.meta.url);
  return parseDocument(readFileSync(url, "utf8"), { file: name }).value;
}

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const codeOf = (result) => (result.ok ? "ok" : result.code);
export const viaJson = (value) => JSON.parse(JSON.stringify(value));

/** The problems that a call throws, each as `code at path`. */
export function faultsOf(call) {
  try {
    call();
    return [];
  } catch (error) {
    if (error.name !== "ProblemError") throw error;
    return error.problems.map(({ code, path = [] }) => `${code} at ${path.join(".")}`);
  }
}

/** A copy with each dotted path set to a value, or deleted for undefined. */
export function edited(record, edits) {
  const copy = viaJson(record);
  for (const [path, value] of Object.entries(edits)) {
    const keys = path.split(".");
    const last = keys.pop();
    const parent = keys.reduce((at, key) => at[key], copy);
    if (value !== undefined) parent[last] = structuredClone(value);
    else if (Array.isArray(parent)) parent.splice(Number(last), 1);
    else delete parent[last];
  }
  return copy;
}

export function wire(from, to, wire_id = `${from}>${to}`) {
  const [[first_module, first_port], [second_module, second_port]] = [from, to].map((end) =>
    end.split("."),
  );
  return { wire_id, first_module, first_port, second_module, second_port };
}

export const port = (port_id, direction, others = {}) => ({
  port_id,
  direction,
  signal_type: "pulse",
  transport: "wired",
  ...others,
});

export const moduleWith = (others) =>
  loadModule({ ...MODULES.relay, definition_id: "test", ...others });

export const slot = (slot_id, others = {}) => ({ ...BOARDS.expanded.slots[1], slot_id, ...others });

export const boardWith = (slots, others = {}) =>
  loadBoard({ ...BOARDS.expanded, definition_id: "test", slots, ...others });

export const WIDE = boardWith(range(64).map((i) => slot(`s${i}`)));
export const CAPABILITIES = ["power.consumer", "control.wired", "door.latch"];

/** A powered circuit of relays r0, r1 and so on in slots s0, s1, whose handler takes every pulse. */
export function relays(count, wires = [], handler = () => succeed(undefined)) {
  const circuit = new Circuit();
  unwrap(circuit.commission(WIDE, CAPABILITIES));
  circuit.setPowered(true);
  if (handler) unwrap(circuit.bindHandler("logic.relay.v1", handler));
  for (const i of range(count)) unwrap(circuit.install(`r${i}`, `s${i}`, MODULES.relay));
  for (const ends of wires) unwrap(circuit.attachWire(wire(...ends)));
  return circuit;
}

export const fanOut = (count) => range(count).map((i) => ["r0.out", `r${i + 1}.in`]);

export const newWorld = (options = {}) => new ControlWorld({ debugBuild: true, ...options });

/** Adds a host on a rack, with a device of its name. `parts` maps ids to built-in names or modules. */
export function addHost(world, id, parts = {}, wires = [], others = {}) {
  unwrap(
    world.addDevice({
      device_id: id,
      actuators: [{ actuator_id: "door" }, { actuator_id: "hatch" }],
    }),
  );
  const board = { instance_id: `${id}-board`, definition_id: "board.rack", revision: 1 };
  unwrap(world.addHost({ host_id: id, board, ...others }));
  const free = [...BOARDS.rack.slots];
  for (const [instance_id, kind] of Object.entries(parts)) {
    const { definition_id, interface_id } = typeof kind === "string" ? MODULES[kind] : kind;
    const [{ slot_id }] = free.splice(
      free.findIndex((each) => each.interface_id === interface_id),
      1,
    );
    unwrap(world.createPart(id, { instance_id, definition_id, slot_id }));
  }
  for (const ends of wires) unwrap(world.attachWire(id, wire(...ends)));
  return world;
}

export const ask = (world, host_id, operation, parameters = {}, caller = DEVELOPER) =>
  world.maintain({ schema_version: 3, host_id, operation, parameters }, caller);

/** The next tick's outcomes, each as `part.port` and the code if it failed. */
export const tickOf = (world) =>
  unwrap(world.advance()).map((at) =>
    `${at.target_module}.${at.target_port} ${at.error_code}`.trim(),
  );

export const tuneTo = (world, instance_id, frequency_hz = 100, code = null) =>
  unwrap(world.tune({ instance_id, frequency_hz, code }));

export const signal = (others = {}) => ({
  space_id: "default",
  position_mm: [0, 0, 0],
  range_mm: 1000,
  frequency_hz: 100,
  code: null,
  ...others,
});
