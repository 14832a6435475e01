// The receiver, transceiver, latch, alarm, igniter and door boards have the ids and figures of Frontier
// Systems (MIT, github.com/Recluse/Frontier-Systems), so that its saves open here.

import type { RadioProfile } from "./catalog.ts";
import {
  type BoardDefinition,
  loadBoard,
  loadModule,
  type ModuleDefinition,
  type PortDefinition,
  type SlotDefinition,
} from "./definitions.ts";
import type { StateField, StateFields } from "./state.ts";

export const POWER_CONSUMER = "power.consumer";
const WIRED_CONSUMER = [POWER_CONSUMER, "control.wired"];
export const DOOR_CAPABILITIES: readonly string[] = Object.freeze([
  ...WIRED_CONSUMER,
  "door.latch",
]);

const UTILITY = "control.utility.v1";
const INDUSTRIAL = "control.industrial.v1";
const PORTABLE = "control.portable.v1";

function port(
  port_id: string,
  direction: PortDefinition["direction"],
  transport: PortDefinition["transport"] = "wired",
): PortDefinition {
  return { port_id, direction, signal_type: "pulse", transport };
}

function module(
  definition_id: string,
  module_family: string,
  ports: PortDefinition[],
  others: Partial<ModuleDefinition> = {},
): ModuleDefinition {
  return loadModule({
    schema_version: 1,
    definition_id,
    revision: 1,
    module_family,
    interface_id: UTILITY,
    size_units: 1,
    idle_power_watts: 1,
    required_host_capabilities: WIRED_CONSUMER,
    ports,
    handler_id: `${module_family}.v1`,
    ...others,
  });
}

const pulses = (direction: PortDefinition["direction"], ...ids: string[]): PortDefinition[] =>
  ids.map((id) => port(id, direction));

const levels = (
  direction: PortDefinition["direction"],
  signal_type: "boolean" | "number",
  ...ids: string[]
): PortDefinition[] => ids.map((id) => ({ ...port(id, direction), signal_type }));

/** A tenth of a watt, so that a board full of them draws less than one receiver. */
function logic(family: string, ports: PortDefinition[][], state?: StateFields): ModuleDefinition {
  const id = `module.${family.split(".")[1]}.utility`;
  return module(id, family, ports.flat(), { idle_power_watts: 0.1, ...(state && { state }) });
}

const OUT = levels("output", "boolean", "out");
const gate = (name: string): ModuleDefinition =>
  logic(`logic.${name}`, [levels("input", "boolean", "a", "b"), OUT]);

const OFF = { type: "boolean", default: false } as const;
const TICKS = { type: "integer", list: true, default: [], min: 0 } as const;
const duration = (usual: number): StateField => ({
  type: "integer",
  default: usual,
  min: 1,
  max: 1e9,
  setting: true,
});
const threshold = (usual: number): StateField => ({
  type: "number",
  default: usual,
  setting: true,
});

export const MODULES = Object.freeze({
  receiver: module(
    "module.radio_receiver.industrial",
    "radio.receiver",
    [port("receive", "input", "radio"), port("pulse_out", "output")],
    { interface_id: INDUSTRIAL, idle_power_watts: 5 },
  ),
  latch: module(
    "module.door_latch.utility",
    "door.latch",
    [port("lock", "input"), port("unlock", "input")],
    { required_host_capabilities: DOOR_CAPABILITIES },
  ),
  alarm: module("module.alarm.local.utility", "alarm.output", [port("raise_alarm", "input")], {
    handler_id: "alarm.local.v1",
  }),
  relay: module("module.relay.utility", "logic.relay", [
    port("in", "input"),
    port("out", "output"),
  ]),
  transmitter: module(
    "module.radio_transmitter.utility",
    "radio.transmitter",
    [port("transmit_request", "input"), port("radio_out", "output", "radio")],
    { idle_power_watts: 2 },
  ),
  transceiver: module(
    "module.radio_transceiver.pda",
    "radio.transceiver",
    [
      port("transmit_request", "input"),
      port("radio_out", "output", "radio"),
      port("radio_in", "input", "radio"),
      port("received", "output"),
    ],
    { interface_id: PORTABLE },
  ),
  igniter: module("module.igniter.utility", "thermal.igniter", pulses("input", "ignite"), {
    idle_power_watts: 0,
  }),
  and: gate("and"),
  or: gate("or"),
  xor: gate("xor"),
  not: logic("logic.not", [levels("input", "boolean", "in"), OUT]),
  sr_latch: logic("logic.sr_latch", [levels("input", "boolean", "set", "reset"), OUT], { on: OFF }),
  toggle: logic("logic.toggle", [pulses("input", "in", "set", "reset"), OUT], { on: OFF }),
  edge: logic("logic.edge", [levels("input", "boolean", "in"), pulses("output", "rise", "fall")], {
    on: OFF,
  }),
  counter: logic(
    "logic.counter",
    [
      pulses("input", "up", "down", "reset"),
      levels("output", "number", "count"),
      pulses("output", "carry"),
    ],
    {
      count: { type: "integer", default: 0, min: 0 },
      max: { type: "integer", default: 255, min: 1, setting: true },
    },
  ),
  comparator: logic(
    "logic.comparator",
    [levels("input", "number", "a", "b"), levels("output", "boolean", "less", "equal", "greater")],
    { threshold: threshold(0) },
  ),
  delay: logic(
    "logic.delay",
    [
      pulses("input", "in"),
      pulses("output", "out"),
      levels("input", "boolean", "level_in"),
      levels("output", "boolean", "level_out"),
    ],
    { ticks: duration(10), pulses: TICKS, flips: TICKS, on: OFF },
  ),
  clock: logic("logic.clock", [levels("input", "boolean", "stop"), pulses("output", "tick"), OUT], {
    period: duration(10),
  }),
  button: logic("input.button", [pulses("output", "pressed"), OUT], {
    hold_ticks: duration(1),
    is_pressed: OFF,
    release_tick: { type: "integer", default: 0, min: 0 },
  }),
  switch: logic("input.switch", [OUT], { on: OFF }),
  sensor: logic("input.sensor", [levels("output", "number", "value"), OUT], {
    value: { type: "number", default: 0 },
    threshold: threshold(1),
  }),
  lamp: logic("output.lamp", [
    levels("input", "boolean", "in"),
    levels("output", "boolean", "lit"),
  ]),
});

export const RADIO_PROFILES: readonly RadioProfile[] = [
  {
    definition_id: MODULES.transmitter.definition_id,
    revision: 1,
    range_mm: 50_000,
    active_mw: 5000,
  },
  {
    definition_id: MODULES.transceiver.definition_id,
    revision: 1,
    range_mm: 20_000,
    active_mw: 2000,
  },
];

function slot(slot_id: string, interface_id: string, units = 1, family = "*"): SlotDefinition {
  return {
    schema_version: 1,
    slot_id,
    interface_id,
    capacity_units: units,
    allowed_module_families: [family],
  };
}

function board(
  id: string,
  revision: number,
  mount: string,
  slots: SlotDefinition[],
): BoardDefinition {
  return loadBoard({
    schema_version: 1,
    definition_id: id,
    revision,
    mount_interface_id: mount,
    slots,
  });
}

const bays = (name: string, interfaceId: string, count: number): SlotDefinition[] =>
  Array.from({ length: count }, (_, i) => slot(`rack.${name}.${i + 1}`, interfaceId, 2));

const DOOR_RECEIVER = slot("door.receiver.1", INDUSTRIAL, 1, "radio.receiver");

export const BOARDS = Object.freeze({
  stock: board("board.door.control", 1, "door.controlboard.v1", [DOOR_RECEIVER]),
  expanded: board("board.door.control", 2, "door.controlboard.v1", [
    DOOR_RECEIVER,
    slot("door.utility.1", UTILITY),
    slot("door.utility.2", UTILITY, 2),
  ]),
  rack: board("board.rack", 1, "rack.controlboard.v1", [
    ...bays("utility", UTILITY, 48),
    ...bays("industrial", INDUSTRIAL, 8),
    ...bays("portable", PORTABLE, 8),
  ]),
});
