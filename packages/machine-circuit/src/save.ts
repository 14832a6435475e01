// A save file: the control record and the devices together, or a bare record.

import * as z from "zod";
import { type SystemRecord, upgradeSystem } from "./airlock/record.ts";
import { type AccessControl, readDevices } from "./host/access.ts";
import type { DevicesRecord } from "./host/device.ts";
import { isObject, Reader } from "./reader.ts";
import { type Result, succeed } from "./result.ts";
import { type Scenery, scenerySchema } from "./scenario/scenery.ts";
import { memoryRecords } from "./world/memories.ts";
import { catalogOf, type GameParts } from "./world/parts.ts";
import { type WorldRecord, type WorldRecord4, worldOfSystem } from "./world/record.ts";
import { readWorld } from "./world/restore.ts";
import type { Site } from "./world/site.ts";
import type { WorldState } from "./world/state.ts";
import type { ControlWorld } from "./world/world.ts";

const SAVE_SCHEMA = "tickwork-circuit-save/1";

export interface Save<Control = WorldRecord> {
  readonly schema: typeof SAVE_SCHEMA;
  readonly control: Control;
  readonly devices: DevicesRecord;
  /** The gas, walls and players of a scenario that has any. A game's own are the game's to save. */
  readonly scenery?: Scenery;
}

export interface SaveSummary {
  /** Of the control record. Null for a save that has none. */
  readonly version: number | null;
  readonly tick: number;
  readonly hosts: number;
  readonly parts: number;
  readonly pending: number;
  /** Null for a bare record. */
  readonly devices: number | null;
}

export function captureSave(world: ControlWorld<string>): Result<Save> {
  const control = world.capture();
  if (!control.ok) return control;
  return succeed({ schema: SAVE_SCHEMA, control: control.value, devices: world.captureDevices() });
}

interface OpenedSave {
  readonly control: Reader;
  readonly access: AccessControl | undefined;
  readonly world: WorldState;
  readonly scenery?: Scenery | undefined;
}

/** Throws a ProblemError with every fault. */
export function openSave(json: unknown, game: GameParts<string>): OpenedSave {
  const catalog = catalogOf(game);
  const at = new Reader(json);
  if (!isObject(json)) at.finish(at.hasKeys("invalid_save", []));
  const isBare = ["schema", "control", "devices"].every((key) => at.raw(key) === undefined);
  const hasOwnVersion = at.raw("schema_version") !== undefined;
  if (isBare || hasOwnVersion)
    return { control: at, access: undefined, world: at.finish(readWorld(at, catalog, undefined)) };

  at.finish(at.field("schema", z.literal(SAVE_SCHEMA), "unsupported_save_version"));
  const extra = at.raw("scenery") === undefined ? [] : ["scenery"];
  at.hasKeys("invalid_save", ["schema", "control", "devices", ...extra]);
  const scenery = at.field("scenery", scenerySchema, "invalid_save");
  const access = at.raw("devices") === undefined ? undefined : readDevices(at.at("devices"));
  const control = at.at("control");
  return { control, access, scenery, world: at.finish(readWorld(control, catalog, access)) };
}

/**
 * Checks a save, or a bare record at its own tick and without devices. Throws a ProblemError with
 * the code and path of every fault.
 */
export function checkSave(json: unknown, game: GameParts<string> = {}): SaveSummary {
  const { control, access, world } = openSave(json, game);
  const hosts = Array.from(world.sites.values(), ({ host }) => host);
  return {
    version: (control.raw("schema_version") as number | undefined) ?? null,
    tick: world.tick,
    hosts: hosts.length,
    parts: hosts.reduce((sum, { circuit, tray }) => sum + circuit.parts.size + tray.size, 0),
    pending: hosts.reduce(
      (sum, { circuit }) => sum + circuit.queue.length,
      world.airwaves.air.length,
    ),
    devices: access?.devices.size ?? null,
  };
}

type Control = SystemRecord | WorldRecord4 | WorldRecord;

/** Checks a save or a bare record, and gives a copy whose record is of version `to`. */
export function migrateSave(
  json: unknown,
  { to = 5, ...game }: GameParts<string> & { readonly to?: 3 | 4 | 5 } = {},
): Control | Save<Control> {
  const { control, access, world, scenery } = openSave(json, game);
  const old = structuredClone(control.value) as Control | null;
  if (old && old.schema_version > to)
    control.finish(
      control.fault("no_downgrade", `A world cannot go back to version ${to}.`, "schema_version"),
    );
  let record = old && old.schema_version > 3 ? old : upgradeSystem(old, access?.tick);
  if (record.schema_version === 3 && to > 3) record = worldOfSystem(record);
  if (record.schema_version === 4 && to > 4) {
    const hosts = record.hosts.map((host) => ({
      ...host,
      parts: memoryRecords(world.sites.get(host.host_id) as Site),
    }));
    record = { ...record, schema_version: 5, hosts };
  }
  if (!access) return record;
  return {
    schema: SAVE_SCHEMA,
    control: record,
    devices: access.capture(),
    ...(scenery && { scenery }),
  };
}
