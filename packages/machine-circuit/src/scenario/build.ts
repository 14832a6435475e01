// The world that a scenario starts with.

import { type Path, quote } from "@tickwork/documents";
import { REASONS } from "../codes.ts";
import { BOARDS, MODULES } from "../definitions/built-in.ts";
import {
  type BoardDefinition,
  isRadio,
  type ModuleDefinition,
  misfit,
} from "../definitions/definitions.ts";
import type { PartState } from "../definitions/state.ts";
import type { Host } from "../host/host.ts";
import type { ControlWorld } from "../world/world.ts";
import type { Names } from "./names.ts";
import type { DeviceEntry, HostEntry, PartEntry, ScenarioFile } from "./schema.ts";

const CONVERTERS =
  " An edge turns a boolean into pulses, a toggle pulses into a boolean, and a comparator a number into booleans.";

interface Definition {
  readonly definition_id: string;
  readonly revision: number;
}

/** The first empty slot that the module fits, bar those in `reserved`. */
export function freeSlot(
  { circuit }: Host,
  module: ModuleDefinition,
  reserved: readonly (string | undefined)[] = [],
): string | undefined {
  const taken = new Set([
    ...reserved,
    ...Array.from(circuit.parts.values(), (part) => part.slotId),
  ]);
  return circuit.board?.slots.find((slot) => !taken.has(slot.slot_id) && !misfit(module, slot))
    ?.slot_id;
}

export class Builder {
  private readonly file: ScenarioFile;
  private readonly world: ControlWorld<string>;
  private readonly names: Names;

  constructor(file: ScenarioFile, world: ControlWorld<string>, names: Names) {
    this.file = file;
    this.world = world;
    this.names = names;
  }

  /** False if hosts are missing, so that whatever names them cannot be judged. */
  build(): boolean {
    const { file, world, names } = this;
    for (const [i, { id, capacity_mw }] of file.supplies.entries()) {
      if (names.world.grid.supplies.has(id))
        names.refuse("invalid_supply", "This supply is listed twice.", ["supplies", i, "id"]);
      world.setSupply({ supply_id: id, capacity_mw });
    }
    for (const [i, device] of file.devices.entries()) this.addDevice(device, ["devices", i]);
    const hosts = [...file.hosts.entries()].filter(([i, host]) => this.addHost(host, ["hosts", i]));
    for (const [i, host] of hosts) this.equip(host, ["hosts", i]);
    for (const [i, host] of hosts) this.wire(host, ["hosts", i, "wires"]);
    return hosts.length === file.hosts.length;
  }

  private host(id: string): Host {
    return this.names.world.sites.get(id)?.host as Host;
  }

  /** By a built-in's short name, or by id: the given revision, or else the newest. */
  private find<Found extends Definition>(
    kind: "module" | "board",
    [builtIn, own]: [Readonly<Record<string, Found>>, readonly Found[]],
    name: string,
    revision: number | undefined,
    path: Path,
  ): Found | undefined {
    const all = [...own, ...Object.values(builtIn)];
    let named = all.filter(({ definition_id }) => definition_id === name);
    if (named.length === 0 && Object.hasOwn(builtIn, name)) named = [builtIn[name]];
    if (named.length === 0) {
      const candidates = [...Object.keys(builtIn), ...all.map((each) => each.definition_id)];
      return this.names.unknown(kind, name, candidates, [...path, kind]);
    }
    const wanted = revision ?? Math.max(...named.map((each) => each.revision));
    const message = `${quote(name)} has no revision ${wanted}.`;
    return (
      named.find((each) => each.revision === wanted) ??
      this.names.refuse(`unknown_${kind}`, message, [...path, "revision"])
    );
  }

  private board(name: string, revision: number | undefined, path: Path): Definition | undefined {
    const found = this.find<BoardDefinition>(
      "board",
      [BOARDS, this.file.boards],
      name,
      revision,
      path,
    );
    return found && { definition_id: found.definition_id, revision: found.revision };
  }

  private addDevice(entry: DeviceEntry, path: Path): boolean {
    const { id: device_id, power_state, integrity, alarm_state, bypass_active } = entry;
    const actuators = entry.actuators.map((actuator) => {
      const { id, ...fields } = typeof actuator === "string" ? { id: actuator } : actuator;
      return { actuator_id: id, ...fields };
    });
    const device = { device_id, power_state, integrity, alarm_state, bypass_active, actuators };
    const added = this.world.addDevice(device);
    if (added.ok || added.code !== "invalid_access_device")
      return this.names.accept(added, [...path, "id"]);
    this.names.refuse(added.code, "Two actuators have one id.", [...path, "actuators"]);
    return false;
  }

  private addHost(entry: HostEntry, path: Path): boolean {
    const { id, supply, capabilities, position_mm, priority } = entry;
    const { names } = this;
    if (names.world.sites.has(id))
      return names.accept({ ok: false, code: "duplicate_host" }, [...path, "id"]);
    const board = this.board(entry.board ?? "rack", entry.revision, path);
    const hasSupply = supply == null || names.has("supply", supply, [...path, "supply"]);
    if (!this.addDevice(entry, path) || !board) return false;
    const added = this.world.addHost({
      host_id: id,
      board: { instance_id: entry.board_id ?? `${id}-board`, ...board },
      capabilities,
      space_id: entry.space,
      position_mm,
      supply_id: hasSupply ? supply : null,
      priority,
    });
    return names.accept(added, path);
  }

  private equip(entry: HostEntry, path: Path): void {
    const host = this.host(entry.id);
    const reserved = entry.parts.map(({ slot }) => slot);
    for (const [i, part] of entry.parts.entries())
      this.addPart(host, part, reserved, [...path, "parts", i]);
    for (const [i, part] of entry.tray.entries())
      this.addPart(host, part, undefined, [...path, "tray", i]);
    for (const [i, { id, board: name, revision }] of entry.spares.entries()) {
      const board = this.board(name, revision, [...path, "spares", i]);
      if (board)
        this.names.accept(this.world.createSpare(host.id, { instance_id: id, ...board }), [
          ...path,
          "spares",
          i,
        ]);
    }
  }

  /** Without `reserved`, the slots that other parts ask for, it goes to the tray. */
  private addPart(
    host: Host,
    entry: PartEntry,
    reserved: (string | undefined)[] | undefined,
    path: Path,
  ): void {
    const { names } = this;
    const module = this.find<ModuleDefinition>(
      "module",
      [MODULES, this.file.modules],
      entry.module,
      entry.revision,
      path,
    );
    const slot_id = module && reserved && (entry.slot ?? freeSlot(host, module, reserved));
    names.lostParts.add(entry.id);
    if (!module || !names.fitsState(module, entry.state ?? {}, [...path, "state"])) return;
    const slots = host.circuit.board?.slots.map((slot) => slot.slot_id) ?? [];
    if (reserved && slot_id === undefined) {
      names.refuse("unknown_module_slot", "The board has no free slot that this part fits.", path);
    } else if (slot_id !== undefined && !slots.includes(slot_id)) {
      names.unknown("slot", slot_id, slots, [...path, "slot"]);
    } else {
      const { definition_id, revision } = module;
      const part = {
        instance_id: entry.id,
        definition_id,
        revision,
        slot_id,
        integrity: entry.integrity,
        state: entry.state as PartState | undefined,
      };
      if (!names.accept(this.world.createPart(host.id, part), path)) return;
      names.lostParts.delete(entry.id);
      this.bind(host, entry, module, path);
      this.tune(entry, module, path);
    }
    const missing = host.circuit.parts.get(entry.id)?.missingCapabilities ?? [];
    const message = `This part lies dormant: its host lacks ${missing.join(", ")}.`;
    if (missing.length > 0) names.warnings.push({ code: "dormant_part", message, path });
  }

  /** A latch or alarm acts on its own host's device unless it names another. */
  private bind(host: Host, entry: PartEntry, { handler_id }: ModuleDefinition, path: Path): void {
    const needsActuator = handler_id === MODULES.latch.handler_id || entry.actuator !== undefined;
    if (!needsActuator && handler_id !== MODULES.alarm.handler_id && entry.device === undefined)
      return;
    const device_id = entry.device ?? host.deviceId;
    if (!this.names.has("device", device_id, [...path, "device"])) return;
    const actuator_id = needsActuator ? this.names.actuator(device_id, entry.actuator, path) : null;
    if (actuator_id !== undefined)
      this.world.bind({ instance_id: entry.id, device_id, actuator_id });
  }

  private tune({ id, frequency_hz, code }: PartEntry, module: ModuleDefinition, path: Path): void {
    if (frequency_hz !== undefined) {
      const tuned = this.world.tune({ instance_id: id, frequency_hz, code: code ?? null });
      this.names.accept(tuned, [...path, "frequency_hz"]);
    } else if (code !== undefined) {
      const message = isRadio(module) ? 'A code needs a "frequency_hz".' : REASONS.not_a_radio;
      this.names.refuse("invalid_tuning", message, [...path, "code"]);
    }
  }

  private wire({ id, wires }: HostEntry, list: Path): void {
    const { names } = this;
    const { parts } = this.host(id).circuit;
    for (const [i, entry] of wires.entries()) {
      const path = [...list, i];
      const wire = names.wire(entry, path);
      if (!wire) continue;
      const stranger = [wire.first_module, wire.second_module].find((part) => !parts.has(part));
      if (stranger !== undefined) {
        const message = `${quote(stranger)} is not installed in this host, and wires stay inside one.`;
        names.refuse("invalid_control_port", message, path);
        continue;
      }
      const attached = this.world.attachWire(id, wire);
      const code = names.accept(attached, path) && attached.value.route_error_code;
      if (code)
        names.warnings.push({
          code,
          message: `${REASONS[code]} It carries nothing.${code === "control_signal_type_mismatch" ? CONVERTERS : ""}`,
          path,
        });
      else if (
        parts.get(wire.first_module)?.terminal(wire.first_port)?.port.signal_type === "message"
      )
        names.warnings.push({
          code: "inert_wire",
          message: "Messages do not travel, so this wire carries nothing.",
          path,
        });
    }
  }
}
