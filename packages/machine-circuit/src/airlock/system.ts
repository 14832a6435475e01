import type { Delivery } from "../circuit/handler.ts";
import { MODULES } from "../definitions/built-in.ts";
import { readDevices } from "../host/access.ts";
import { alarmHandler, latchHandler } from "../host/adapters.ts";
import { type Caller, mayDebugPulse, mayMaintain } from "../host/caller.ts";
import {
  type ActuatorChange,
  type ControllerChange,
  type Device,
  type DevicesRecord,
  givesPower,
} from "../host/device.ts";
import type { DebugPulseTicket, Host, HostDiagnostics } from "../host/host.ts";
import { decodeIntent } from "../host/intent.ts";
import { type MaintenanceValue, obstacle, plan } from "../host/maintenance.ts";
import { Reader } from "../reader.ts";
import { fail, type Result, succeed } from "../result.ts";
import { AIRLOCK, ALARM_BINDING, LATCH_BINDING, newAirlock } from "./prototype.ts";
import { readSystem, type SystemRecord } from "./record.ts";

export interface AirlockOptions {
  /** Allows debug pulses and maintenance. Off by default. */
  readonly debugBuild?: boolean;
}

/** One airlock, with a receiver wired to the latch of its inner door. */
export class AirlockSystem {
  private readonly debugBuild: boolean;
  private host: Host;

  constructor({ debugBuild }: AirlockOptions = {}) {
    this.debugBuild = debugBuild === true;
    this.host = connect(newAirlock());
  }

  /**
   * A new system from a record of version 1 to 3, or null for a save without one. `devices` gives
   * the world's tick. Throws a ProblemError with every fault.
   */
  static restore(record: unknown, devices: unknown, options?: AirlockOptions): AirlockSystem {
    const at = new Reader(record);
    const access = readDevices(new Reader(devices, ["devices"], at.faults));
    const system = new AirlockSystem(options);
    system.host = connect(at.finish(readSystem(at, access)));
    return system;
  }

  get tick(): number {
    return this.host.circuit.tick;
  }

  /** A copy of the airlock's device. */
  device(): Device {
    return this.host.access.device(AIRLOCK.id) as Device;
  }

  updateController(change: ControllerChange): Result {
    return this.host.access.updateController(AIRLOCK.id, change);
  }

  updateActuator(actuatorId: string, change: ActuatorChange): Result {
    return this.host.access.updateActuator(AIRLOCK.id, actuatorId, change);
  }

  /** The pulse leaves the receiver in the next tick, and is delivered in the one after. */
  requestDebugPulse(caller: Caller): Result<DebugPulseTicket> {
    if (!mayDebugPulse(caller, this.debugBuild)) return fail("permission_denied");
    return this.host.requestDebugPulse();
  }

  /** Checks and does a player's intent, of version 1 or 2. */
  maintain(json: unknown, caller: Caller): Result<MaintenanceValue> {
    const intent = decodeIntent(json, 2);
    if (!intent.ok) return intent;
    if (!mayMaintain(caller, this.debugBuild)) return fail("permission_denied");
    const work = obstacle(this.host, intent.value, caller) ?? plan(this.host, intent.value, caller);
    if (!work.ok) return work;
    const result = work.value();
    refreshPower(this.host);
    return result;
  }

  /** Runs the next tick, and gives each delivery attempt. */
  advance(): Result<Delivery[]> {
    const { host } = this;
    const tick = this.tick + 1;
    const started = host.access.advanceTick(tick);
    if (!started.ok) return started;
    refreshPower(host);
    const deliveries = host.circuit.advanceTick(tick);
    host.advanceJob(tick);
    host.emitDebugPulses((source) => host.circuit.send(source, undefined));
    return deliveries;
  }

  capture(): Result<SystemRecord> {
    if (this.host.debugRequests > 0) return fail("control_snapshot_unavailable");
    return succeed({ schema_version: 3, ...this.host.record() });
  }

  captureDevices(): DevicesRecord {
    return this.host.access.capture();
  }

  diagnostics(): HostDiagnostics {
    return this.host.diagnostics();
  }
}

function refreshPower(host: Host): void {
  host.circuit.setPowered(givesPower(host.device));
}

/** Handlers and power never come from a save. */
function connect(host: Host): Host {
  host.circuit.bindHandler(MODULES.latch.handler_id, latchHandler(host.access, LATCH_BINDING));
  host.circuit.bindHandler(MODULES.alarm.handler_id, alarmHandler(host.access, ALARM_BINDING));
  refreshPower(host);
  return host;
}
