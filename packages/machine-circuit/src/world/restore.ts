import { quote } from "@tickwork/documents";
import * as z from "zod";
import { readSystem, upgradeSystem } from "../airlock/record.ts";
import { readTick } from "../circuit/restore.ts";
import type { Catalog } from "../definitions/catalog.ts";
import { AccessControl } from "../host/access.ts";
import type { Host } from "../host/host.ts";
import { HOST_KEYS, hasTargets, readHost } from "../host/restore.ts";
import { counterSchema, idSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { Reader } from "../reader.ts";
import { carryOut } from "../result.ts";
import { supplySchema } from "./grid.ts";
import { UNPLACED } from "./hosts.ts";
import { planTuning } from "./inventory.ts";
import { readMemories } from "./memories.ts";
import { tuningSchema } from "./radio.ts";
import { worldOfSystem } from "./record.ts";
import { CODE, type RootTable, readAir, readCauses, readRoots } from "./restore-signals.ts";
import { placementSchema, type Site } from "./site.ts";
import { hopLimitSchema, WorldState } from "./state.ts";

const WORLD_KEYS = [
  ...["schema_version", "tick_number", "hop_limit", "next_root"],
  ...["supplies", "hosts", "tuning", "roots", "air"],
];
const SITE_KEYS = [
  ...HOST_KEYS,
  "device_id",
  ...Object.keys(placementSchema.shape),
  "bindings",
  "causes",
];
const PARTS_OF_A_HOST = LIMITS.parts + LIMITS.tray;

const bindingSchema = z
  .strictObject({ instance_id: idSchema, device_id: idSchema, actuator_id: idSchema.nullable() })
  .readonly();

/** Reads a record of any version, or the lack of one. Without devices, they are not checked. */
export function readWorld(
  at: Reader,
  catalog: Catalog,
  access: AccessControl | undefined,
): WorldState | undefined {
  if ([4, 5].includes(at.raw("schema_version") as number)) return readHosts(at, catalog, access);
  readSystem(at, access);
  if (at.faults.length > 0) return undefined;
  const record = worldOfSystem(upgradeSystem(at.value as object | null, access?.tick));
  return readHosts(new Reader(record, at.path, at.faults), catalog, access);
}

function readHosts(at: Reader, catalog: Catalog, access: AccessControl | undefined): WorldState {
  const world = new WorldState(catalog, access ?? new AccessControl());
  at.hasKeys(CODE, WORLD_KEYS);
  const tick = readTick(at, access?.tick, CODE);
  world.tick = tick ?? LIMITS.counter;
  world.hopLimit = at.field("hop_limit", hopLimitSchema, CODE) ?? LIMITS.hops;
  world.nextRoot = at.field("next_root", counterSchema.min(1), CODE) ?? LIMITS.counter;

  // A list with a fault in it may have lost what others name, so those are not called dangling.
  const soundly = (read: () => void): boolean => {
    const before = at.faults.length;
    read();
    return at.faults.length === before;
  };
  const hasSupplies = soundly(() => readSupplies(at, world));
  const roots = readRoots(at, world);
  const hasHosts = soundly(() => {
    for (const item of at.list("hosts", LIMITS.hosts, CODE) ?? [])
      readSite(item, world, {
        tick,
        access,
        roots,
        hasSupplies,
        version: at.raw("schema_version") as number,
      });
  });
  readTuning(at, world, hasHosts);
  readAir(at, world, roots);
  return world;
}

function readSupplies(at: Reader, { grid }: WorldState): void {
  for (const item of at.list("supplies", LIMITS.supplies, CODE) ?? []) {
    const supply = item.whole(supplySchema, CODE);
    if (supply && grid.supplies.has(supply.supply_id))
      item.fault(CODE, "This supply is listed twice.", "supply_id");
    else if (supply) grid.setSupply(supply);
  }
}

interface Known {
  readonly version: number;
  readonly tick: number | undefined;
  readonly access: AccessControl | undefined;
  readonly roots: RootTable;
  readonly hasSupplies: boolean;
}

function readSite(
  at: Reader,
  world: WorldState,
  { tick, access, roots, hasSupplies, version }: Known,
): void {
  if (!at.hasKeys(CODE, version < 5 ? SITE_KEYS : [...SITE_KEYS, "parts"])) return;
  const ids = at.fields({ host_id: idSchema, device_id: idSchema }, CODE);
  if (ids && world.sites.has(ids.host_id)) at.refuse("duplicate_host", "host_id");
  if (ids && world.byDevice.has(ids.device_id)) at.refuse("device_already_hosted", "device_id");
  const placement = at.fields(placementSchema.shape, CODE);
  if (hasSupplies && placement?.supply_id && !world.grid.supplies.has(placement.supply_id))
    at.fault(CODE, `There is no supply ${quote(placement.supply_id)}.`, "supply_id");

  const before = at.faults.length;
  const host = readHost(at, {
    id: ids?.host_id ?? "",
    deviceId: ids?.device_id ?? "",
    catalog: world.catalog,
    tick,
    access: ids && access,
    code: CODE,
  });
  if (!host) return;
  const isSound = at.faults.length === before;
  requireOwnIds(at, host, world);
  const site = world.place(host, placement ?? UNPLACED);
  readBindings(at, site, access, isSound);
  readCauses(at, site, world, roots, isSound);
  readMemories(at, site, world, isSound, version);
}

function requireOwnIds(at: Reader, host: Host, { owners }: WorldState): void {
  if (!host.ownedIds().some((id) => owners.has(id))) return;
  const refuseTaken = (place: Reader, key: string): void => {
    const id = place.raw(key) as string;
    const owner = owners.get(id)?.host.id;
    if (owner !== undefined)
      place.fault("duplicate_world_identity", `Host ${quote(owner)} has ${quote(id)} too.`, key);
  };
  for (const list of [at.at("circuit").at("modules"), at.at("salvage"), at.at("board_spares")])
    for (const item of list.items()) refuseTaken(item, "instance_id");
  refuseTaken(at, "installed_board_id");
}

function readBindings(
  at: Reader,
  site: Site,
  access: AccessControl | undefined,
  isSound: boolean,
): void {
  for (const item of at.list("bindings", PARTS_OF_A_HOST, CODE) ?? []) {
    const binding = item.whole(bindingSchema, CODE);
    if (!binding) continue;
    const { instance_id: id, device_id, actuator_id } = binding;
    if (site.bindings.has(id)) item.fault(CODE, "This part is bound twice.", "instance_id");
    else if (isSound && !site.host.moduleOf(id))
      item.fault(CODE, `The host has no part ${quote(id)}.`, "instance_id");
    if (access) hasTargets(item, access, device_id, actuator_id === null ? [] : [actuator_id]);
    site.bindings.set(id, binding);
  }
}

function readTuning(at: Reader, world: WorldState, hasHosts: boolean): void {
  for (const item of at.list("tuning", LIMITS.hosts * PARTS_OF_A_HOST, CODE) ?? []) {
    const tuning = item.whole(tuningSchema, CODE);
    if (!tuning || !hasHosts) continue;
    const site = world.owners.get(tuning.instance_id);
    if (world.airwaves.radios.has(tuning.instance_id))
      item.fault(CODE, "This part is tuned twice.", "instance_id");
    else if (!site || !carryOut(planTuning(world, site, tuning)).ok)
      item.fault(CODE, `There is no radio ${quote(tuning.instance_id)}.`, "instance_id");
  }
}
