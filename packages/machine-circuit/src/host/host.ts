import type { Circuit } from "../circuit/circuit.ts";
import type { Terminal } from "../circuit/part.ts";
import type { CircuitDiagnostics, CircuitRecord, PartRecord } from "../circuit/records.ts";
import type { LoosePart } from "../circuit/restore.ts";
import type { ErrorCode } from "../codes.ts";
import { MODULES } from "../definitions/built-in.ts";
import type { BoardDefinition, ModuleDefinition } from "../definitions/definitions.ts";
import { inIdOrder } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { type Failure, fail, type Result, succeed } from "../result.ts";
import type { AccessControl } from "./access.ts";
import type { Device } from "./device.ts";

export interface BoardJob {
  readonly schema_version: 1;
  readonly job_id: string;
  readonly actor_id: string;
  readonly target_board_id: string;
  readonly created_tick: number;
  updated_tick: number;
  completed_work_ticks: number;
  status: "active" | "paused";
}

export interface SpareRecord {
  readonly instance_id: string;
  readonly definition_id: string;
  readonly revision: number;
}

/** What the airlock's record and a world's hosts have in common. */
export interface HostRecord {
  readonly host_id: string;
  readonly circuit: CircuitRecord;
  readonly salvage: readonly PartRecord[];
  readonly installed_board_id: string;
  readonly board_spares: readonly SpareRecord[];
  readonly board_job: Readonly<BoardJob> | null;
}

export interface HostDiagnostics extends CircuitDiagnostics {
  readonly waiting_debug_pulses: number;
  /** Why the last debug pulse failed or the board job paused. The next success clears it. */
  readonly last_error: "" | ErrorCode;
}

export interface DebugPulseTicket {
  readonly status: "queued";
  readonly host_id: string;
}

/** A machine: a circuit inside a device, with its salvage tray, spare boards and board job. */
export class Host {
  readonly id: string;
  readonly deviceId: string;
  readonly access: AccessControl;
  readonly circuit: Circuit;
  boardId: string;
  readonly tray = new Map<string, LoosePart>();
  readonly spares = new Map<string, BoardDefinition>();
  job: BoardJob | null = null;
  debugRequests = 0;
  lastError: "" | ErrorCode = "";

  constructor(
    id: string,
    deviceId: string,
    access: AccessControl,
    circuit: Circuit,
    boardId: string,
  ) {
    this.id = id;
    this.deviceId = deviceId;
    this.access = access;
    this.circuit = circuit;
    this.boardId = boardId;
  }

  get device(): Device | undefined {
    return this.access.devices.get(this.deviceId);
  }

  /** The ids of its parts and boards, which share one id space. */
  ownedIds(): string[] {
    return [...this.circuit.parts.keys(), ...this.tray.keys(), this.boardId, ...this.spares.keys()];
  }

  /** The definition of a part that is installed or in the tray. */
  moduleOf(id: string): ModuleDefinition | undefined {
    return (this.circuit.parts.get(id) ?? this.tray.get(id))?.definition;
  }

  /** Why nobody may work on the device now, isolation aside. */
  hazard(): Failure | undefined {
    const { device } = this;
    if (!device || device.integrity === 0) return fail("controller_unavailable");
    if (device.actuators.some(({ position }) => position > 0)) return fail("maintenance_door_open");
    return device.bypass_active ? fail("maintenance_job_conflict") : undefined;
  }

  isSafeForBoardWork(): boolean {
    return this.hazard() === undefined && this.device?.power_state === "isolated";
  }

  advanceJob(tick: number, isWorkerThere = true): void {
    const { job } = this;
    if (job?.status !== "active") return;
    job.updated_tick = tick;
    if (!this.isSafeForBoardWork()) this.pause(job, "board_work_precondition_lost");
    else if (!isWorkerThere) this.pause(job, "out_of_reach");
    else if (job.completed_work_ticks + 1 < LIMITS.boardJobTicks) job.completed_work_ticks++;
    else this.finish(job);
  }

  requestDebugPulse(): Result<DebugPulseTicket> {
    if (this.debugRequests >= LIMITS.debugRequests) return fail("control_request_full");
    this.debugRequests++;
    return succeed({ status: "queued", host_id: this.id });
  }

  /** Each waiting request leaves the installed receiver that has the first id. */
  emitDebugPulses(send: (source: Terminal | undefined) => Failure | undefined): void {
    if (this.debugRequests === 0) return;
    const source = this.debugSource();
    for (; this.debugRequests > 0; this.debugRequests--) this.lastError = send(source)?.code ?? "";
  }

  debugSource(): Terminal | undefined {
    const receiver = inIdOrder(this.circuit.parts).find(
      ([, { definition }]) => definition.module_family === MODULES.receiver.module_family,
    );
    return receiver?.[1].terminal("pulse_out");
  }

  record(): HostRecord {
    // A job that the next tick would pause is saved as paused: a restore refuses it as active.
    const status = this.isSafeForBoardWork() ? this.job?.status : "paused";
    return {
      host_id: this.id,
      circuit: this.circuit.record(),
      salvage: inIdOrder(this.tray).map(([, { record }]) => ({ ...record })),
      installed_board_id: this.boardId,
      board_spares: inIdOrder(this.spares).map(([instance_id, { definition_id, revision }]) => ({
        instance_id,
        definition_id,
        revision,
      })),
      board_job: this.job && status ? { ...this.job, status } : null,
    };
  }

  diagnostics(): HostDiagnostics {
    return {
      ...this.circuit.diagnostics(),
      waiting_debug_pulses: this.debugRequests,
      last_error: this.lastError,
    };
  }

  private pause(job: BoardJob, code: ErrorCode): void {
    job.status = "paused";
    this.lastError = code;
  }

  /** The boards trade places, and keep their ids. */
  private finish(job: BoardJob): void {
    const old = this.circuit.board as BoardDefinition;
    const swap = this.circuit.replaceBoard(this.spares.get(job.target_board_id) as BoardDefinition);
    if (!swap.ok) {
      this.pause(job, swap.code);
      return;
    }
    this.spares.delete(job.target_board_id);
    this.spares.set(this.boardId, old);
    this.boardId = job.target_board_id;
    this.job = null;
    this.lastError = "";
  }
}
