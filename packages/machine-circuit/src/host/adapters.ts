import type { Handler } from "../circuit/handler.ts";
import { DONE, fail, type Result } from "../result.ts";
import type { AccessControl } from "./access.ts";
import { actuatorOf, givesPower } from "./device.ts";

/** What one part acts on. Only trusted code sets it, so no pulse can widen it. */
export interface Binding {
  readonly instance_id: string;
  readonly device_id: string;
  readonly actuator_id: string | null;
}

type Adapter = (
  access: AccessControl,
  binding: Binding | undefined,
  portId: string,
  tick: number,
) => Result;

/** Changes the latch alone. It never moves the door. */
export const workLatch: Adapter = (access, binding, portId, tick) => {
  if (!binding || (portId !== "lock" && portId !== "unlock")) return fail("invalid_latch_binding");
  if (tick !== access.tick) return fail("circuit_tick_mismatch");
  const device = access.devices.get(binding.device_id);
  if (!device) return fail("unknown_access_device");
  if (!givesPower(device)) return fail("controller_unavailable");
  const door = actuatorOf(device, binding.actuator_id);
  if (door?.mode !== "powered" || door.integrity === 0 || door.latch_state === "damaged")
    return fail("latch_unavailable");
  if (portId === "lock" && door.position > 0) return fail("door_not_closed");
  access.set(device, door, "latch_state", portId === "lock" ? "engaged" : "released");
  return DONE;
};

export const raiseAlarm: Adapter = (access, binding, portId, tick) => {
  if (!binding || portId !== "raise_alarm") return fail("invalid_alarm_binding");
  if (tick !== access.tick) return fail("circuit_tick_mismatch");
  const device = access.devices.get(binding.device_id);
  if (!device || !givesPower(device)) return fail("controller_unavailable");
  if (device.alarm_state === "disabled" || device.alarm_state === "faulted")
    return fail("alarm_unavailable");
  if (device.alarm_state === "quiet") access.set(device, undefined, "alarm_state", "local");
  return DONE;
};

function forOnePart(adapter: Adapter, access: AccessControl, binding: Binding): Handler {
  return (moduleId, portId, _sequence, tick) =>
    adapter(access, moduleId === binding.instance_id ? binding : undefined, portId, tick);
}

/** The `door.latch.v1` handler of a lone circuit, for one part and one door. */
export function latchHandler(access: AccessControl, binding: Binding): Handler {
  return forOnePart(workLatch, access, { ...binding });
}

/** The `alarm.local.v1` handler of a lone circuit, for one part and one device. */
export function alarmHandler(access: AccessControl, binding: Binding): Handler {
  return forOnePart(raiseAlarm, access, { ...binding });
}
