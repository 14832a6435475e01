import type { Path } from "@tickwork/documents";
import type { PartState } from "../definitions/state.ts";
import { type Caller, DEVELOPER } from "../host/caller.ts";
import type { Operation } from "../host/intent.ts";
import { DONE, type Result } from "../result.ts";
import { DEFAULT_SPACE, ORIGIN } from "../world/site.ts";
import type { ControlWorld } from "../world/world.ts";
import { freeSlot } from "./build.ts";
import { type Names, wireIdOf } from "./names.ts";
import type { Scenery } from "./scenery.ts";
import type { Command } from "./schema.ts";

export type Action = (world: ControlWorld<string>, scenery: Scenery) => Result<unknown>;

const NAMED = [
  ["host", "host"],
  ["to", "host"],
  ["part", "part"],
  ["spare", "board"],
  ["device", "device"],
  ["supply", "supply"],
  ["gas", "gas"],
  ["wall", "wall"],
  ["player", "player"],
  ["by", "player"],
] as const;

/** What a command does. Its names must be known, but whether it succeeds is decided in the run. */
export function actionOf(command: Command, names: Names, path: Path): Action | undefined {
  const unknown = NAMED.filter(([key, kind]) => {
    const name = (command as Record<string, unknown>)[key];
    return typeof name === "string" && !names.has(kind, name, [...path, key]);
  });
  return unknown.length > 0
    ? undefined
    : (trustedAction(command, names, path) ?? playerAction(command, names, path));
}

function trustedAction(command: Command, names: Names, path: Path): Action | undefined {
  switch (command.do) {
    case "emit": {
      const from = names.endpoint(command.from, [...path, "from"], "output");
      return from && ((world) => world.emit(...from));
    }
    case "transmit": {
      const {
        frequency_hz,
        range_mm,
        code = null,
        space = DEFAULT_SPACE,
        position_mm = ORIGIN,
      } = command;
      return (world) =>
        world.transmit({ space_id: space, position_mm, range_mm, frequency_hz, code });
    }
    case "set_controller": {
      const { device, power_state, integrity, alarm_state, bypass_active } = command;
      return (world) =>
        world.updateController(device, { power_state, integrity, alarm_state, bypass_active });
    }
    case "set_actuator": {
      const { device, mode, position, latch_state, integrity } = command;
      const actuator = names.actuator(device, command.actuator, path) as string;
      return (world) =>
        world.updateActuator(device, actuator, { mode, position, latch_state, integrity });
    }
    case "set_integrity":
      return (world) => world.setIntegrity(command.part, command.integrity);
    case "set_supply":
      return (world) =>
        world.setSupply({ supply_id: command.supply, capacity_mw: command.capacity_mw });
    case "move": {
      const { host, space, position_mm, supply, priority } = command;
      return (world) =>
        world.moveHost(host, { space_id: space, position_mm, supply_id: supply, priority });
    }
    case "press":
      return (world) => world.press(command.part);
    case "set_state": {
      const module = names.moduleOf(command.part);
      if (module && command.refused === undefined)
        names.fitsState(module, command.state, [...path, "state"]);
      return (world) => world.setState(command.part, command.state as PartState);
    }
    case "set_gas":
      return (_, { gas }) =>
        alter(gas, command.gas, { fuel: command.fuel, oxygen: command.oxygen });
    case "set_wall":
      return (_, { walls }) => alter(walls, command.wall, { open: command.open });
    case "set_player": {
      const { player, space, position_mm, tools, materials } = command;
      return (_, { players }) => alter(players, player, { space, position_mm, tools, materials });
    }
    case "destroy":
      return (world) => world.destroyPart(command.part);
    default:
      return undefined;
  }
}

function alter<Thing extends { id: string }>(
  things: Thing[],
  name: string,
  change: Partial<Thing>,
): Result {
  const given = Object.entries(change).filter(([, value]) => value !== undefined);
  Object.assign(things.find(({ id }) => id === name) as Thing, Object.fromEntries(given));
  return DONE;
}

function callerOf({ players }: Scenery, name: string | undefined): Caller {
  const player = players.find(({ id }) => id === name);
  return player ? { ...DEVELOPER, principal_id: player.id, tools: player.tools } : DEVELOPER;
}

function playerAction(command: Command, names: Names, path: Path): Action | undefined {
  if (!("host" in command)) return undefined;
  const { host: host_id } = command;
  const ask =
    (operation: Operation): Action =>
    (world, scenery) =>
      world.maintain(
        { schema_version: 3, host_id, ...operation },
        callerOf(scenery, "by" in command ? command.by : undefined),
      );
  switch (command.do) {
    case "debug_pulse":
      return (world) => world.requestDebugPulse(host_id, DEVELOPER);
    case "remove":
      return ask({ operation: "remove", parameters: { instance_id: command.part } });
    case "install":
      return (world, scenery) => {
        const slot_id = command.slot ?? slotFor(world, host_id, command.part);
        return ask({ operation: "install", parameters: { instance_id: command.part, slot_id } })(
          world,
          scenery,
        );
      };
    case "attach_wire": {
      const parameters = names.wire(command.wire, [...path, "wire"]);
      return parameters && ask({ operation: "attach_wire", parameters });
    }
    case "detach_wire":
      return (world, scenery) => {
        const isOwnId = world.state.sites.get(host_id)?.host.circuit.wiring.wires.has(command.wire);
        const wire_id = isOwnId ? command.wire : wireIdOf(command.wire);
        return ask({ operation: "detach_wire", parameters: { wire_id } })(world, scenery);
      };
    case "replace_board":
      return ask({ operation: "replace_board", parameters: { target_board_id: command.spare } });
    case "tune": {
      const { part: instance_id, frequency_hz, code = null } = command;
      return ask({ operation: "tune", parameters: { instance_id, frequency_hz, code } });
    }
    case "configure":
      return ask({
        operation: "configure",
        parameters: { instance_id: command.part, settings: command.settings },
      });
    case "transfer":
      return ask({
        operation: "transfer",
        parameters: { instance_id: command.part, target_host_id: command.to },
      });
    default:
      return ask({ operation: command.do, parameters: {} } as Operation);
  }
}

/** Where no slot is free, a name that the host will refuse in its own order of checks. */
function slotFor(world: ControlWorld<string>, hostId: string, partId: string): string {
  const host = world.state.sites.get(hostId)?.host;
  const module = host?.moduleOf(partId);
  return (host && module && freeSlot(host, module)) ?? "(no free slot)";
}
