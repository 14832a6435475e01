// Making, moving and destroying parts, and the bindings and tuning that name them.

import * as z from "zod";
import { partRecord } from "../circuit/part.ts";
import type { PartRecord } from "../circuit/records.ts";
import { isRadio } from "../definitions/definitions.ts";
import { checkState, defaultState, type PartState } from "../definitions/state.ts";
import type { Binding } from "../host/adapters.ts";
import { actuatorOf } from "../host/device.ts";
import type { Work } from "../host/maintenance.ts";
import { fractionSchema, idSchema, isFraction, revisionSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { isObject } from "../reader.ts";
import { DONE, fail, type Result, succeed } from "../result.ts";
import { type Tuning, tuningSchema } from "./radio.ts";
import type { Site } from "./site.ts";
import type { WorldState } from "./state.ts";

const newPartSchema = z.strictObject({
  instance_id: idSchema,
  definition_id: idSchema,
  /** By default 1. */
  revision: revisionSchema.optional(),
  /** Without a slot, the part goes to the tray. */
  slot_id: idSchema.optional(),
  integrity: fractionSchema.optional(),
  /** Fields of its state that differ from the defaults. */
  state: z.custom<PartState>(isObject).optional(),
});
export type NewPart = z.output<typeof newPartSchema>;

/** The `slot_id` of a part that has never been installed. */
const NO_SLOT = "tray";

export function createPart(world: WorldState, site: Site, json: NewPart): Result<PartRecord> {
  const { data } = newPartSchema.safeParse(json);
  if (!data) return fail("invalid_module_installation");
  const { instance_id: id, slot_id: slotId, integrity = 1 } = data;
  if (world.owners.has(id)) return fail("duplicate_world_identity");
  const module = world.catalog.module(data.definition_id, data.revision ?? 1);
  if (!module.ok) return module;

  const fields = module.value.state;
  const state = checkState(fields, { ...defaultState(fields), ...data.state });
  if (!state.ok) return fail("invalid_part_state");

  const { host } = site;
  const record = partRecord(id, slotId ?? NO_SLOT, module.value, integrity);
  if (slotId === undefined) {
    if (host.tray.size >= LIMITS.tray) return fail("salvage_tray_full");
    host.tray.set(id, { record, definition: module.value });
  } else {
    // A new part could spoil the job's plan, and a save of that would not restore.
    if (host.job) return fail("board_job_reserved");
    const installed = host.circuit.install(id, slotId, module.value, integrity);
    if (!installed.ok) return installed;
  }
  world.owners.set(id, site);
  if (world.logic.needsMemory(module.value)) world.logic.remember(site, id, state.data);
  return succeed({ ...record });
}

export function destroyPart(world: WorldState, { host }: Site, id: string): Result {
  if (!host.tray.delete(id) && !host.circuit.remove(id).ok) return fail("unknown_part");
  world.forget(id);
  return DONE;
}

export function setIntegrity({ host }: Site, id: string, integrity: number): Result {
  const loose = host.tray.get(id);
  if (!loose || !isFraction(integrity)) return host.circuit.setIntegrity(id, integrity);
  host.tray.set(id, { ...loose, record: { ...loose.record, integrity } });
  return DONE;
}

export function planTransfer(
  world: WorldState,
  from: Site,
  id: string,
  targetHostId: string,
): Result<Work> {
  const to = world.sites.get(targetHostId);
  const part = from.host.tray.get(id);
  if (!to) return fail("unknown_host");
  if (!part) return fail("salvage_part_missing");
  if (to === from) return fail("invalid_transfer_target");
  if (to.host.tray.size >= LIMITS.tray) return fail("salvage_tray_full");
  return succeed(() => {
    from.host.tray.delete(id);
    from.bindings.delete(id);
    to.host.tray.set(id, part);
    world.owners.set(id, to);
    world.airwaves.follow(id, to);
    world.logic.move(id, from, to);
    return succeed({ ...part.record });
  });
}

/** Checks a change of some fields of a part's state. */
export function planState(
  world: WorldState,
  site: Site,
  id: string,
  change: unknown,
): Result<() => Result> {
  const module = site.host.moduleOf(id);
  if (!module) return fail("unknown_part");
  const memory = site.memories.get(id);
  if (!memory || !isObject(change)) return fail("invalid_part_state");
  const state = checkState(module.state, { ...memory.state, ...change });
  if (!state.ok) return fail("invalid_part_state");
  return succeed(() => {
    memory.state = state.data;
    const part = site.host.circuit.parts.get(id);
    if (part) world.logic.markDue(part);
    return DONE;
  });
}

export function planSettings(
  world: WorldState,
  site: Site,
  id: string,
  settings: object,
): Result<Work> {
  const module = site.host.moduleOf(id);
  const isBarred =
    module && Object.keys(settings).some((name) => module.state?.[name]?.setting !== true);
  return isBarred ? fail("not_a_setting") : planState(world, site, id, settings);
}

export function bind(world: WorldState, site: Site, binding: Binding): Result {
  const { instance_id, device_id, actuator_id = null } = binding;
  if (!site.host.moduleOf(instance_id)) return fail("unknown_part");
  const device = world.access.devices.get(device_id);
  if (!device) return fail("unknown_access_device");
  if (actuator_id !== null && !actuatorOf(device, actuator_id)) return fail("unknown_actuator");
  site.bindings.set(instance_id, Object.freeze({ instance_id, device_id, actuator_id }));
  return DONE;
}

export function unbind(site: Site, id: string): Result {
  if (!site.host.moduleOf(id)) return fail("unknown_part");
  site.bindings.delete(id);
  return DONE;
}

export function planTuning(world: WorldState, site: Site, json: Tuning): Result<() => Result> {
  const { data: tuning } = tuningSchema.safeParse(json);
  if (!tuning) return fail("invalid_tuning");
  const module = site.host.moduleOf(tuning.instance_id);
  if (!module) return fail("unknown_part");
  if (!isRadio(module)) return fail("not_a_radio");
  return succeed(() => {
    world.airwaves.tune(tuning, site);
    return DONE;
  });
}
