import { compareIds, inIdOrder } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { Reader } from "../reader.ts";
import { DONE, fail, type Result } from "../result.ts";
import {
  type Actuator,
  type ActuatorChange,
  actuatorChangeSchema,
  actuatorOf,
  type ControllerChange,
  controllerChangeSchema,
  type Device,
  type DevicesRecord,
  devicesRecordSchema,
  type NewDevice,
  newDeviceSchema,
  withDefaults,
} from "./device.ts";

/** A field of a controller, or of an actuator, took a new value. */
export interface DeviceChange {
  readonly device_id: string;
  readonly actuator_id: string | null;
  readonly field: string;
  readonly value: string | number | boolean;
}

/** The doors that circuits act on. The game sets their fields, and they are saved apart. */
export class AccessControl {
  /** @internal */ tick = 0;
  /** @internal */ readonly devices = new Map<string, Device>();
  /** @internal */ onChange: ((change: DeviceChange) => void) | undefined;

  /** New devices from a record, or a ProblemError with every fault. */
  static restore(record: unknown): AccessControl {
    const at = new Reader(record);
    return at.finish(readDevices(at));
  }

  add(device: NewDevice): Result {
    const { data } = newDeviceSchema.safeParse(device);
    if (!data) return fail("invalid_access_device");
    if (this.devices.has(data.device_id)) return fail("duplicate_access_device");
    if (this.devices.size >= LIMITS.devices) return fail("device_limit");
    this.put(data);
    return DONE;
  }

  /** A copy of the device. */
  device(id: string): Device | undefined {
    const device = this.devices.get(id);
    return device && withDefaults(device);
  }

  updateController(deviceId: string, change: ControllerChange): Result {
    const device = this.devices.get(deviceId);
    if (!device) return fail("unknown_access_device");
    return this.apply(device, undefined, controllerChangeSchema.safeParse(change).data);
  }

  updateActuator(deviceId: string, actuatorId: string, change: ActuatorChange): Result {
    const device = this.devices.get(deviceId);
    if (!device) return fail("unknown_access_device");
    const actuator = actuatorOf(device, actuatorId);
    if (!actuator) return fail("unknown_actuator");
    return this.apply(device, actuator, actuatorChangeSchema.safeParse(change).data);
  }

  /** Call it before the circuits' `advanceTick`, with the same tick. */
  advanceTick(tick: number): Result {
    if (tick !== this.tick + 1 || tick > LIMITS.counter) return fail("invalid_circuit_tick");
    this.tick = tick;
    return DONE;
  }

  capture(): DevicesRecord {
    const devices = inIdOrder(this.devices).map(([, device]) => withDefaults(device));
    return { schema_version: 1, tick_number: this.tick, devices };
  }

  /** @internal */
  put(checked: NewDevice): void {
    const device = withDefaults(checked);
    device.actuators.sort((a, b) => compareIds(a.actuator_id, b.actuator_id));
    this.devices.set(device.device_id, device);
  }

  /** @internal */
  set(
    device: Device,
    actuator: Actuator | undefined,
    field: string,
    value: DeviceChange["value"],
  ): void {
    const target: Record<string, unknown> = actuator ?? device;
    if (target[field] === value) return;
    target[field] = value;
    const actuator_id = actuator?.actuator_id ?? null;
    this.onChange?.({ device_id: device.device_id, actuator_id, field, value });
  }

  private apply(
    device: Device,
    actuator: Actuator | undefined,
    change: ControllerChange | ActuatorChange | undefined,
  ): Result {
    if (!change) return fail("invalid_access_device");
    for (const [field, value] of Object.entries(change))
      if (value !== undefined) this.set(device, actuator, field, value);
    return DONE;
  }
}

export function readDevices(at: Reader): AccessControl | undefined {
  const record = at.whole(devicesRecordSchema, "invalid_devices_snapshot");
  if (!record) return undefined;
  const access = new AccessControl();
  access.tick = record.tick_number;
  for (const device of record.devices) access.put(device);
  return access;
}
