import type { PartRecord } from "../circuit/records.ts";
import type { Attachment } from "../circuit/wiring.ts";
import { isId } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { type Failure, fail, type Result, succeed } from "../result.ts";
import type { Caller } from "./caller.ts";
import type { BoardJob, Host } from "./host.ts";
import type { Operation } from "./intent.ts";

/** A part for `remove`, `install` and `transfer`; an attachment for a wire; a job for board work. */
export type MaintenanceValue =
  | PartRecord
  | Attachment
  | Readonly<BoardJob>
  | { readonly job_id: string; readonly status: "canceled" }
  | undefined;

/** Why the host is not open to this operation by a caller who is allowed to maintain it. */
export function obstacle(
  host: Host,
  { operation }: Operation,
  caller: Caller,
): Failure | undefined {
  const isAboutJob = operation === "resume_board_job" || operation === "cancel_board_job";
  if (host.job) {
    if (!isAboutJob) return fail("board_job_reserved");
    if (host.job.actor_id !== caller.principal_id) return fail("board_job_owner_required");
    if (operation === "cancel_board_job") return undefined;
  } else if (isAboutJob) return fail("board_job_missing");

  const hazard = host.hazard();
  if (hazard) return hazard;
  const state = host.device?.power_state;
  if (operation === "isolate")
    return state === "powered" ? undefined : fail("invalid_isolation_state");
  return state === "isolated" ? undefined : fail("maintenance_requires_isolation");
}

/** Does an operation that met no obstacle and concerns this host alone. */
export function perform(host: Host, intent: Operation, caller: Caller): Result<MaintenanceValue> {
  switch (intent.operation) {
    case "isolate":
      return host.access.updateController(host.deviceId, { power_state: "isolated" });
    case "restore_power":
      return host.access.updateController(host.deviceId, { power_state: "powered" });
    case "remove":
      return moveToTray(host, intent.parameters.instance_id);
    case "install":
      return takeFromTray(host, intent.parameters.instance_id, intent.parameters.slot_id);
    case "attach_wire":
      return host.circuit.attachWire(intent.parameters);
    case "detach_wire":
      return host.circuit.detachWire(intent.parameters.wire_id);
    case "replace_board":
      return startJob(host, intent.parameters.target_board_id, caller);
    case "resume_board_job":
      return setJob(host, { ...(host.job as BoardJob), status: "active" });
    case "cancel_board_job": {
      const { job_id } = host.job as BoardJob;
      host.job = null;
      return succeed({ job_id, status: "canceled" });
    }
    default:
      return fail("unknown_maintenance_operation");
  }
}

function moveToTray(host: Host, id: string): Result<PartRecord> {
  if (host.tray.size >= LIMITS.tray) return fail("salvage_tray_full");
  const part = host.circuit.parts.get(id);
  if (part) host.tray.set(id, { record: part.record(), definition: part.definition });
  return host.circuit.remove(id);
}

function takeFromTray(host: Host, id: string, slotId: string): Result<PartRecord> {
  const part = host.tray.get(id);
  if (!part) return fail("salvage_part_missing");
  const installed = host.circuit.install(id, slotId, part.definition, part.record.integrity);
  if (installed.ok) host.tray.delete(id);
  return installed;
}

function startJob(host: Host, boardId: string, caller: Caller): Result<BoardJob> {
  const spare = host.spares.get(boardId);
  if (!spare || !isId(caller.request_id)) return fail("board_spare_missing");
  const plan = host.circuit.planBoard(spare);
  if (!plan.ok) return plan;
  return setJob(host, {
    schema_version: 1,
    job_id: caller.request_id,
    actor_id: caller.principal_id,
    target_board_id: boardId,
    created_tick: host.circuit.tick,
    updated_tick: host.circuit.tick,
    completed_work_ticks: 0,
    status: "active",
  });
}

function setJob(host: Host, job: BoardJob): Result<BoardJob> {
  host.job = job;
  host.lastError = "";
  return succeed({ ...job });
}
