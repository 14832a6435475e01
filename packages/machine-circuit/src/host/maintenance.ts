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

/** An operation that has passed all its checks, and so cannot fail when it is called. */
export type Work = () => Result<MaintenanceValue>;

/** Checks an operation that met no obstacle and concerns this host alone. Nothing changes yet. */
export function plan(host: Host, intent: Operation, caller: Caller): Result<Work> {
  const { circuit, access, deviceId } = host;
  switch (intent.operation) {
    case "isolate":
      return succeed(() => access.updateController(deviceId, { power_state: "isolated" }));
    case "restore_power":
      return succeed(() => access.updateController(deviceId, { power_state: "powered" }));
    case "remove":
      return planRemoval(host, intent.parameters.instance_id);
    case "install":
      return planInstallation(host, intent.parameters.instance_id, intent.parameters.slot_id);
    case "attach_wire": {
      const ends = circuit.wiring.endsOf(intent.parameters, circuit.parts);
      return ends.ok ? succeed(() => circuit.attachWire(intent.parameters)) : ends;
    }
    case "detach_wire": {
      const { wire_id } = intent.parameters;
      return circuit.wiring.wires.has(wire_id)
        ? succeed(() => circuit.detachWire(wire_id))
        : fail("unknown_wire");
    }
    case "replace_board":
      return planJob(host, intent.parameters.target_board_id, caller);
    case "resume_board_job":
      return succeed(() => setJob(host, { ...(host.job as BoardJob), status: "active" }));
    case "cancel_board_job":
      return succeed(() => {
        const { job_id } = host.job as BoardJob;
        host.job = null;
        return succeed({ job_id, status: "canceled" });
      });
    default:
      return fail("unknown_maintenance_operation");
  }
}

function planRemoval({ circuit, tray }: Host, id: string): Result<Work> {
  if (tray.size >= LIMITS.tray) return fail("salvage_tray_full");
  const part = circuit.parts.get(id);
  if (!part) return fail("unknown_installed_module");
  return succeed(() => {
    tray.set(id, { record: part.record(), definition: part.definition });
    return circuit.remove(id);
  });
}

function planInstallation({ circuit, tray }: Host, id: string, slotId: string): Result<Work> {
  const part = tray.get(id);
  if (!part) return fail("salvage_part_missing");
  const fitted = circuit.fitted(id, slotId, part.definition, part.record.integrity);
  if (!fitted.ok) return fitted;
  return succeed(() => {
    tray.delete(id);
    return succeed(circuit.putIn(fitted.value));
  });
}

function planJob(host: Host, boardId: string, { request_id, principal_id }: Caller): Result<Work> {
  const spare = host.spares.get(boardId);
  if (!spare || !isId(request_id)) return fail("board_spare_missing");
  const swap = host.circuit.planBoard(spare);
  if (!swap.ok) return swap;
  return succeed(() =>
    setJob(host, {
      schema_version: 1,
      job_id: request_id,
      actor_id: principal_id,
      target_board_id: boardId,
      created_tick: host.circuit.tick,
      updated_tick: host.circuit.tick,
      completed_work_ticks: 0,
      status: "active",
    }),
  );
}

function setJob(host: Host, job: BoardJob): Result<BoardJob> {
  host.job = job;
  host.lastError = "";
  return succeed({ ...job });
}
