import { quote } from "@tickwork/documents";
import * as z from "zod";
import { DOOR_CAPABILITIES } from "../definitions/built-in.ts";
import type { AccessControl } from "../host/access.ts";
import type { Host, HostRecord } from "../host/host.ts";
import { HOST_KEYS, readHost } from "../host/restore.ts";
import { isObject, Reader } from "../reader.ts";
import { AIRLOCK, airlockCatalog, emptyCircuit } from "./prototype.ts";

export interface SystemRecord extends HostRecord {
  readonly schema_version: 3;
}

const KEYS_BY_VERSION = new Map<unknown, string[]>([
  [1, ["host_id", "circuit"]],
  [2, ["host_id", "circuit", "salvage"]],
  [3, HOST_KEYS],
]);

/** Version 3 of an older record. No record at all is an empty board, without the unlock path. */
export function upgradeSystem(record: object | null | undefined, tick = 0): SystemRecord {
  const old = (record ?? {
    schema_version: 1,
    host_id: AIRLOCK.id,
    circuit: { ...emptyCircuit().record(), tick_number: tick },
  }) as HostRecord & { schema_version: number };
  const version = old.schema_version;
  return {
    ...old,
    schema_version: 3,
    ...(version < 2 && { salvage: [] }),
    ...(version < 3 && {
      installed_board_id: "legacy-habitat-board",
      board_spares: [],
      board_job: null,
    }),
  };
}

/** Reads a system record of version 1 to 3, or the lack of one. */
export function readSystem(at: Reader, access: AccessControl | undefined): Host | undefined {
  const code = "invalid_control_system_snapshot";
  if (at.value != null) {
    const version = at.raw("schema_version");
    const keys = KEYS_BY_VERSION.get(version);
    if (!keys && isObject(at.value)) {
      const message =
        version === undefined
          ? "Missing: this is no saved record."
          : `Expected 1, 2 or 3 for an airlock, or 4 or 5 for a world, not ${quote(version)}.`;
      return at.fault("unsupported_control_system_version", message, "schema_version");
    }
    if (!at.hasKeys(code, ["schema_version", ...(keys ?? [])])) return undefined;
    at.field("host_id", z.literal(AIRLOCK.id), code);
  }
  const upgraded = upgradeSystem(at.value as object | null, access?.tick);
  return readHost(new Reader(upgraded, at.path, at.faults), {
    id: AIRLOCK.id,
    deviceId: AIRLOCK.id,
    actuatorIds: [AIRLOCK.innerDoor],
    catalog: airlockCatalog(),
    capabilities: DOOR_CAPABILITIES,
    tick: access?.tick,
    access,
    code,
  });
}
