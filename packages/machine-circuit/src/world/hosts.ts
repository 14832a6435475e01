// Trusted calls that make, move and remove hosts, supplies and devices.
import * as z from "zod";
import { Circuit } from "../circuit/circuit.ts";
import { DOOR_CAPABILITIES } from "../definitions/built-in.ts";
import { Host, type SpareRecord } from "../host/host.ts";
import { idSchema, idSetSchema, revisionSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { DONE, fail, type Result } from "../result.ts";
import { type SupplyRecord, supplySchema } from "./grid.ts";
import { DEFAULT_SPACE, ORIGIN, type Placement, placementSchema, type Site } from "./site.ts";
import type { WorldState } from "./state.ts";

const boardInstanceSchema = z.strictObject({
  instance_id: idSchema,
  definition_id: idSchema,
  revision: revisionSchema,
});
const moveSchema = placementSchema.partial();

const newHostSchema = moveSchema.extend({
  host_id: idSchema,
  /** By default the host's id. */
  device_id: idSchema.optional(),
  board: boardInstanceSchema,
  /** By default `power.consumer`, `control.wired` and `door.latch`. */
  capabilities: idSetSchema.readonly().optional(),
});
export type NewHost = z.output<typeof newHostSchema>;

export const UNPLACED: Placement = {
  space_id: DEFAULT_SPACE,
  position_mm: ORIGIN,
  supply_id: null,
  priority: 0,
};

function moved(from: Placement, move: Partial<Placement>): Placement {
  return {
    space_id: move.space_id ?? from.space_id,
    position_mm: move.position_mm ?? from.position_mm,
    supply_id: move.supply_id === undefined ? from.supply_id : move.supply_id,
    priority: move.priority ?? from.priority,
  };
}

function lacksSupply(world: WorldState, { supply_id }: Placement): boolean {
  return supply_id !== null && !world.grid.supplies.has(supply_id);
}

export function addHost(world: WorldState, json: NewHost): Result {
  const { data } = newHostSchema.safeParse(json);
  if (!data) return fail("invalid_host");
  const { host_id: id, device_id: deviceId = id, capabilities = DOOR_CAPABILITIES } = data;
  if (world.sites.has(id)) return fail("duplicate_host");
  if (world.sites.size >= LIMITS.hosts) return fail("host_limit");
  if (!world.access.devices.has(deviceId)) return fail("unknown_access_device");
  if (world.byDevice.has(deviceId)) return fail("device_already_hosted");
  if (world.owners.has(data.board.instance_id)) return fail("duplicate_world_identity");
  const board = world.catalog.board(data.board.definition_id, data.board.revision);
  if (!board.ok) return board;
  const placement = moved(UNPLACED, data);
  if (lacksSupply(world, placement)) return fail("unknown_supply");

  const circuit = new Circuit();
  circuit.commission(board.value, capabilities);
  world.place(new Host(id, deviceId, world.access, circuit, data.board.instance_id), placement);
  return DONE;
}

export function moveHost(world: WorldState, site: Site, json: Partial<Placement>): Result {
  const { data: move } = moveSchema.safeParse(json);
  if (!move) return fail("invalid_host");
  const [from, to] = [site.placement, moved(site.placement, move)];
  if (lacksSupply(world, to)) return fail("unknown_supply");
  const isRewired = to.supply_id !== from.supply_id || to.priority !== from.priority;
  if (isRewired) world.grid.disconnect(site);
  site.placement = to;
  if (isRewired) world.grid.connect(site);
  if (to.space_id !== from.space_id)
    for (const id of site.host.ownedIds()) world.airwaves.follow(id, site);
  return DONE;
}

export function removeHost(world: WorldState, id: string): Result {
  const site = world.sites.get(id);
  if (!site) return fail("unknown_host");
  for (const owned of site.host.ownedIds()) world.forget(owned);
  world.sites.delete(id);
  world.sorted = undefined;
  world.byDevice.delete(site.host.deviceId);
  world.grid.disconnect(site);
  if (site.isAwake) world.awake = world.awake.filter((other) => other !== site);
  return DONE;
}

export function createSpare(world: WorldState, site: Site, json: SpareRecord): Result {
  const { data: spare } = boardInstanceSchema.safeParse(json);
  if (!spare) return fail("invalid_board_spare");
  if (world.owners.has(spare.instance_id)) return fail("duplicate_world_identity");
  const board = world.catalog.board(spare.definition_id, spare.revision);
  if (!board.ok) return board;
  if (site.host.spares.size >= LIMITS.spares) return fail("board_spares_full");
  site.host.spares.set(spare.instance_id, board.value);
  world.owners.set(spare.instance_id, site);
  return DONE;
}

export function destroySpare(world: WorldState, { host }: Site, id: string): Result {
  if (host.job?.target_board_id === id) return fail("board_job_reserved");
  if (!host.spares.delete(id)) return fail("board_spare_missing");
  world.forget(id);
  return DONE;
}

export function setSupply({ grid }: WorldState, json: SupplyRecord): Result {
  const { data: supply } = supplySchema.safeParse(json);
  if (!supply) return fail("invalid_supply");
  if (!grid.supplies.has(supply.supply_id) && grid.supplies.size >= LIMITS.supplies)
    return fail("supply_limit");
  grid.setSupply(supply);
  return DONE;
}

export function removeSupply({ grid }: WorldState, id: string): Result {
  const supply = grid.supplies.get(id);
  if (!supply) return fail("unknown_supply");
  if (supply.sites.size > 0) return fail("supply_in_use");
  grid.supplies.delete(id);
  return DONE;
}

export function removeDevice(world: WorldState, id: string): Result {
  if (!world.access.devices.has(id)) return fail("unknown_access_device");
  if (world.byDevice.has(id)) return fail("device_in_use");
  for (const { bindings } of world.sites.values())
    for (const { device_id } of bindings.values())
      if (device_id === id) return fail("device_in_use");
  world.access.devices.delete(id);
  return DONE;
}
