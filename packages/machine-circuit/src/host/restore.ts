import { type ProblemCode, quote } from "@tickwork/documents";
import * as z from "zod";
import {
  BOARD_KEYS,
  type CircuitRules,
  readBoard,
  readCircuit,
  readPart,
  versionOne,
} from "../circuit/restore.ts";
import { REASONS } from "../codes.ts";
import type { Catalog } from "../definitions/catalog.ts";
import { counterSchema, idSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { isObject, type Reader } from "../reader.ts";
import { AccessControl } from "./access.ts";
import { actuatorOf } from "./device.ts";
import { type BoardJob, Host } from "./host.ts";

export const HOST_KEYS = [
  ...["host_id", "circuit", "salvage"],
  ...["installed_board_id", "board_spares", "board_job"],
];
const JOB_IDS = { job_id: idSchema, actor_id: idSchema, target_board_id: idSchema };
const JOB_PROGRESS = {
  created_tick: counterSchema,
  updated_tick: counterSchema,
  completed_work_ticks: z.int().min(0).lt(LIMITS.boardJobTicks),
};
const JOB_KEYS = ["schema_version", ...Object.keys({ ...JOB_IDS, ...JOB_PROGRESS }), "status"];
const statusSchema = z.enum(["active", "paused"]);

export interface HostRules extends CircuitRules {
  readonly id: string;
  readonly deviceId: string;
  /** The actuators that its device must have. */
  readonly actuatorIds?: readonly string[];
  /** Without devices, nothing about them is checked. */
  readonly access: AccessControl | undefined;
  /** The code for a host whose circuit is no object. */
  readonly code: ProblemCode;
}

/** Reads the fields of `HOST_KEYS`, bar the id. A job comes back paused. */
export function readHost(at: Reader, rules: HostRules): Host | undefined {
  const { catalog, access } = rules;
  const before = at.faults.length;
  const saved = at.at("circuit");
  if (saved.value === undefined) return undefined;
  if (!isObject(saved.value))
    return saved.fault(rules.code, `Expected an object, not ${quote(saved.value)}.`);
  const board = readBoard(saved, BOARD_KEYS, catalog, "unknown_control_board");
  const circuit = readCircuit(saved, rules, { board });
  if (!circuit) return undefined;

  const host = new Host(rules.id, rules.deviceId, access ?? new AccessControl(), circuit, "");
  readTray(at, host, catalog);
  readBoards(at, host, catalog);
  const job = at.raw("board_job") == null ? undefined : readJob(at.at("board_job"), host, before);
  if (access && hasTargets(at, access, rules.deviceId, rules.actuatorIds ?? [])) {
    const message = "The job is active, but the device is not isolated and safe to work on.";
    if (job?.status === "active" && !host.isSafeForBoardWork())
      at.fault("invalid_active_board_job", message, "board_job", "status");
  }
  host.job = job ? { ...job, status: "paused" } : null;
  return host;
}

/** Requires the device, with these actuators. */
export function hasTargets(
  at: Reader,
  access: AccessControl,
  deviceId: string,
  actuatorIds: readonly string[],
): boolean {
  const device = access.devices.get(deviceId);
  const missing = actuatorIds.find((id) => !actuatorOf(device, id));
  if (device && missing === undefined) return true;
  const message = device
    ? `Device ${quote(deviceId)} has no actuator ${quote(missing)}.`
    : `There is no device ${quote(deviceId)}.`;
  at.fault("control_target_missing", message, at.raw("device_id") ? "device_id" : "host_id");
  return false;
}

function readTray(at: Reader, host: Host, catalog: Catalog): void {
  for (const item of at.list("salvage", LIMITS.tray, "invalid_salvage_tray") ?? []) {
    const part = readPart(item, catalog, "invalid_salvage_part");
    if (part && isFree(item, "instance_id", host, "duplicate_salvage_identity"))
      host.tray.set(part.record.instance_id, part);
  }
}

function readBoards(at: Reader, host: Host, catalog: Catalog): void {
  const boardId = at.field("installed_board_id", idSchema, "invalid_saved_boards");
  const spares = at.list("board_spares", LIMITS.spares, "invalid_saved_boards");
  if (boardId && isFree(at, "installed_board_id", host, "duplicate_board_identity"))
    host.boardId = boardId;
  for (const item of spares ?? []) {
    if (!item.hasKeys("invalid_board_spare", ["instance_id", "definition_id", "revision"]))
      continue;
    const code = "invalid_board_spare_reference";
    const id = item.field("instance_id", idSchema, code);
    const board = readBoard(item, ["definition_id", "revision"], catalog, code);
    if (id && board && isFree(item, "instance_id", host, "duplicate_board_identity"))
      host.spares.set(id, board);
  }
}

function isFree(at: Reader, key: string, host: Host, code: ProblemCode): boolean {
  const id = at.raw(key) as string;
  const isTaken = host.moduleOf(id) !== undefined || host.boardId === id || host.spares.has(id);
  if (isTaken) at.fault(code, `Another part or board has the id ${quote(id)}.`, key);
  return !isTaken;
}

/** `before` counts the faults that came before this host. */
function readJob(at: Reader, host: Host, before: number): BoardJob | undefined {
  const isHostSound = at.faults.length === before;
  if (!at.hasKeys("invalid_board_job", JOB_KEYS)) return undefined;
  at.field("schema_version", versionOne, "invalid_board_job");
  const ids = at.fields(JOB_IDS, "invalid_board_job_id");
  const progress = at.fields(JOB_PROGRESS, "invalid_board_job_progress");
  const span = progress ? progress.updated_tick - progress.created_tick : -1;
  if (progress && (span < 0 || progress.updated_tick > host.circuit.tick)) {
    const message = "Expected a tick from the job's creation to the present.";
    at.fault("invalid_board_job_progress", message, "updated_tick");
  }
  const status = at.field("status", statusSchema, "invalid_board_job_status");
  if (progress && span >= 0 && progress.completed_work_ticks > span) {
    const message = `The job has had only ${span} ticks to work in.`;
    at.fault("invalid_board_job_status", message, "completed_work_ticks");
  }
  if (!ids || !progress || !status) return undefined;

  const spare = host.spares.get(ids.target_board_id);
  const plan = spare && host.circuit.board && host.circuit.planBoard(spare);
  if (!spare && isHostSound) {
    const message = `The host has no spare board ${quote(ids.target_board_id)}.`;
    at.fault("board_reservation_missing", message, "target_board_id");
  }
  if (plan && !plan.ok) at.fault(plan.code, REASONS[plan.code], "target_board_id");
  return { schema_version: 1, ...ids, ...progress, status };
}
