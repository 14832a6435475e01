import * as z from "zod";
import { counterSchema, fractionSchema, idSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";

const controllerSchema = z.strictObject({
  power_state: z.enum(["powered", "unpowered", "isolated", "faulted"]),
  integrity: fractionSchema,
  alarm_state: z.enum(["quiet", "local", "remote", "disabled", "faulted"]),
  bypass_active: z.boolean(),
});

const mechanismSchema = z.strictObject({
  mode: z.enum(["powered", "manual", "disabled", "jammed"]),
  /** The door is open when this is above 0. */
  position: fractionSchema,
  latch_state: z.enum(["engaged", "released", "damaged"]),
  integrity: fractionSchema,
});

export const controllerChangeSchema = controllerSchema.partial();
export const actuatorChangeSchema = mechanismSchema.partial();

function uniqueList<Item>(
  item: z.ZodType<Item>,
  key: keyof Item & string,
  most: number,
): z.ZodType<Item[]> {
  return z
    .array(item)
    .max(most)
    .superRefine((items, context) => {
      const seen = new Set<unknown>();
      items.forEach((each, i) => {
        if (seen.has(each[key]))
          context.addIssue({ code: "custom", message: "This id is listed twice.", path: [i, key] });
        seen.add(each[key]);
      });
    });
}

const actuatorSchema = mechanismSchema.extend({ actuator_id: idSchema });

const deviceSchema = controllerSchema.extend({
  device_id: idSchema,
  actuators: uniqueList(actuatorSchema, "actuator_id", LIMITS.actuators),
});

export const newDeviceSchema = controllerChangeSchema.extend({
  device_id: idSchema,
  actuators: uniqueList(
    actuatorChangeSchema.extend({ actuator_id: idSchema }),
    "actuator_id",
    LIMITS.actuators,
  ).optional(),
});

export const devicesRecordSchema = z.strictObject({
  schema_version: z.literal(1),
  tick_number: counterSchema,
  devices: uniqueList(deviceSchema, "device_id", LIMITS.devices),
});

export type Actuator = z.output<typeof actuatorSchema>;
export type Device = z.output<typeof deviceSchema>;
/** Left out, a device is powered, whole and quiet, and its doors are shut and latched. */
export type NewDevice = z.output<typeof newDeviceSchema>;
export type ControllerChange = z.output<typeof controllerChangeSchema>;
export type ActuatorChange = z.output<typeof actuatorChangeSchema>;
export type DevicesRecord = z.output<typeof devicesRecordSchema>;

export function withDefaults(device: NewDevice): Device {
  return {
    device_id: device.device_id,
    power_state: device.power_state ?? "powered",
    integrity: device.integrity ?? 1,
    alarm_state: device.alarm_state ?? "quiet",
    bypass_active: device.bypass_active ?? false,
    actuators: (device.actuators ?? []).map((actuator) => ({
      actuator_id: actuator.actuator_id,
      mode: actuator.mode ?? "powered",
      position: actuator.position ?? 0,
      latch_state: actuator.latch_state ?? "engaged",
      integrity: actuator.integrity ?? 1,
    })),
  };
}

export function actuatorOf(device: Device | undefined, id: string | null): Actuator | undefined {
  return device?.actuators.find(({ actuator_id }) => actuator_id === id);
}

export function givesPower(device: Device | undefined): boolean {
  return device?.power_state === "powered" && device.integrity > 0;
}
