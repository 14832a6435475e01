import {
  asResult,
  type BoardDefinition,
  decodeBoard,
  decodeModule,
  type ModuleDefinition,
  misfit,
} from "../definitions/definitions.ts";
import { idSetSchema, inIdOrder, isFraction, isId } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { DONE, type Failure, fail, type Result, succeed } from "../result.ts";
import { type BoardPlan, planBoard, type SlotMoves } from "./board-plan.ts";
import { codeOf, type Delivery, type Handler, thrownFault } from "./handler.ts";
import { Part, type Route, type Terminal } from "./part.ts";
import { type Pulse, PulseQueue, type Receipt, receiptRecord } from "./queue.ts";
import type {
  CircuitDiagnostics,
  CircuitRecord,
  HandlerFault,
  PartRecord,
  WireRecord,
} from "./records.ts";
import { type Attachment, Wiring } from "./wiring.ts";

export interface Emission {
  readonly sequence: number;
  readonly queued_deliveries: number;
}

/** One board with its parts, wires and bounded pulse queue. Only trusted code should hold one. */
export class Circuit<Code extends string = never> {
  /** @internal */ board: BoardDefinition | undefined;
  /** @internal */ powered = false;
  /** @internal */ tick = 0;
  /** @internal */ sequence = 0;
  /** @internal */ readonly parts = new Map<string, Part>();
  /** @internal */ readonly wiring = new Wiring();
  /** @internal */ readonly queue = new PulseQueue();
  /** @internal */ onCancel: ((receipt: Receipt) => void) | undefined;
  /** @internal */ onRemove: ((part: Part) => void) | undefined;
  /** @internal */ lastFault: HandlerFault | undefined;
  private capabilities: readonly string[] = [];
  private readonly handlers = new Map<string, Handler<Code>>();
  /** While this is false, every powered part works, so a delivery can skip checking its parts. */
  private mayHaveDeadParts = false;
  private isAdvancing = false;
  private delivered = 0;
  private dropped = 0;
  private rejected = 0;
  private lastAttempts = 0;

  commission(board: BoardDefinition, capabilities: readonly string[]): Result {
    if (this.board) return fail("invalid_commissioning");
    const decoded = asResult(decodeBoard(board));
    if (!decoded.ok) return decoded;
    if (!idSetSchema.safeParse(capabilities).success) return fail("invalid_module_id");
    this.board = decoded.value;
    this.capabilities = [...capabilities];
    return DONE;
  }

  bindHandler(handlerId: string, handler: Handler<Code>): Result {
    const isNew = isId(handlerId) && !this.handlers.has(handlerId);
    if (!isNew || typeof handler !== "function" || this.handlers.size >= LIMITS.handlers)
      return fail("invalid_circuit_handler");
    this.handlers.set(handlerId, handler);
    return DONE;
  }

  setPowered(powered: boolean): void {
    this.powered = powered === true;
  }

  /** A part that fits but lacks a capability or a handler is installed, and lies dormant. */
  install(
    id: string,
    slotId: string,
    definition: ModuleDefinition,
    integrity = 1,
  ): Result<PartRecord> {
    const fitted = this.fitted(id, slotId, definition, integrity);
    return fitted.ok ? succeed(this.putIn(fitted.value)) : fitted;
  }

  /** @internal */
  putIn(part: Part): PartRecord {
    this.parts.set(part.id, part);
    this.mayHaveDeadParts ||= !part.isOperable(true);
    return part.record();
  }

  /** @internal The part that `install` would put in. */
  fitted(
    id: string,
    slotId: string,
    definition: ModuleDefinition,
    integrity: number,
  ): Result<Part> {
    if (!this.board || !isId(id) || !isFraction(integrity))
      return fail("invalid_module_installation");
    if (this.parts.has(id) || this.parts.size >= LIMITS.parts)
      return fail("module_installation_limit");
    const slot = this.board.slots.find(({ slot_id }) => slot_id === slotId);
    if (!slot) return fail("unknown_module_slot");
    for (const part of this.parts.values())
      if (part.slotId === slotId) return fail("occupied_module_slot");
    const decoded = asResult(decodeModule(definition));
    if (!decoded.ok) return decoded;
    const refusal = misfit(decoded.value, slot);
    return refusal ?? succeed(new Part(id, slotId, decoded.value, integrity, this.capabilities));
  }

  /** Takes the part's wires with it, and cancels every pulse to or from it. */
  remove(id: string): Result<PartRecord> {
    const part = this.parts.get(id);
    if (!part) return fail("unknown_installed_module");
    this.parts.delete(id);
    this.onRemove?.(part);
    this.wiring.detachPart(part);
    this.cancelUnwired();
    return succeed(part.record());
  }

  setIntegrity(id: string, integrity: number): Result {
    const part = this.parts.get(id);
    if (!part || !isFraction(integrity)) return fail("invalid_module_integrity");
    part.integrity = integrity;
    this.mayHaveDeadParts ||= integrity === 0;
    return DONE;
  }

  attachWire(wire: WireRecord): Result<Attachment> {
    return this.wiring.attach(wire, this.parts);
  }

  detachWire(id: string): Result {
    if (!this.wiring.detach(id)) return fail("unknown_wire");
    this.cancelUnwired();
    return DONE;
  }

  /** What `replaceBoard` would do, without doing it. */
  planBoard(board: BoardDefinition, slotMoves: SlotMoves = {}): Result<BoardPlan> {
    const decoded = asResult(decodeBoard(board));
    if (!decoded.ok) return decoded;
    if (!this.board) return fail("board_mount_mismatch");
    return planBoard(this.board, decoded.value, this.parts.values(), slotMoves, this.powered);
  }

  /** Parts keep their ids, condition, wires and queued pulses. */
  replaceBoard(board: BoardDefinition, slotMoves: SlotMoves = {}): Result<BoardPlan> {
    const decoded = asResult(decodeBoard(board));
    if (!decoded.ok) return decoded;
    const plan = this.planBoard(decoded.value, slotMoves);
    if (!plan.ok) return plan;
    this.board = decoded.value;
    for (const part of this.parts.values()) part.slotId = plan.value.slot_assignments[part.slotId];
    return plan;
  }

  /** Queues the pulse for every recipient or for none. It is due in the next tick. */
  emitPulse(moduleId: string, portId: string): Result<Emission> {
    const source = this.parts.get(moduleId)?.terminal(portId);
    return this.send(source, undefined) ?? succeed(this.lastEmission(source as Terminal));
  }

  /** Runs tick `tick`, which must be the next one, and gives each delivery attempt. */
  advanceTick(tick: number): Result<Delivery<Code>[]> {
    if (this.isAdvancing || tick !== this.tick + 1 || tick > LIMITS.counter)
      return fail("invalid_circuit_tick");
    const deliveries: Delivery<Code>[] = [];
    this.runTick(tick, (route, { sequence }, isOpen) => {
      const { targetPart: part, targetPort: port } = route;
      const code = isOpen ? this.call(part, port, sequence) : "pulse_path_unavailable";
      deliveries.push({
        sequence,
        target_module: part.id,
        target_port: port,
        success: code === "",
        error_code: code,
      });
      return code === "";
    });
    return succeed(deliveries);
  }

  capture(): Result<CircuitRecord> {
    if (this.isAdvancing || !this.board) return fail("circuit_snapshot_unavailable");
    return succeed(this.record());
  }

  diagnostics(): CircuitDiagnostics {
    return {
      tick_number: this.tick,
      pending_deliveries: this.queue.length,
      installed_modules: this.parts.size,
      wires: this.wiring.wires.size,
      delivered: this.delivered,
      dropped: this.dropped,
      rejected: this.rejected,
      peak_pending: this.queue.peak,
      last_delivery_attempts: this.lastAttempts,
      oldest_pending_age_ticks: Math.max(0, this.tick - (this.queue.oldest?.dueTick ?? this.tick)),
      ...(this.lastFault && { last_fault: { ...this.lastFault } }),
    };
  }

  /** @internal */
  record(): CircuitRecord {
    const board = this.board as BoardDefinition;
    return {
      schema_version: 1,
      board_definition_id: board.definition_id,
      board_revision: board.revision,
      host_capabilities: [...this.capabilities],
      powered: this.powered,
      tick_number: this.tick,
      sequence: this.sequence,
      modules: inIdOrder(this.parts).map(([, part]) => part.record()),
      wires: this.wiring.records(),
      pending: this.queue.receipts().map(receiptRecord),
    };
  }

  /** @internal */
  canSend(source: Terminal | undefined, transport: "wired" | "radio"): source is Terminal {
    if (source === undefined || !source.part.isOperable(this.powered)) return false;
    const { port } = source;
    return (
      port.direction === "output" && port.signal_type === "pulse" && port.transport === transport
    );
  }

  /** @internal Emits, or says why not. */
  send(source: Terminal | undefined, cause: unknown): Failure | undefined {
    if (this.sequence >= LIMITS.counter) return fail("circuit_sequence_exhausted");
    if (!this.canSend(source, "wired")) return fail("pulse_source_unavailable");
    const { routes } = source;
    if (routes.length > LIMITS.fanout || this.queue.length + routes.length > LIMITS.pending) {
      this.rejected++;
      return fail("pulse_queue_full");
    }
    const sequence = ++this.sequence;
    this.queue.push(routes, sequence, this.tick + 1, cause);
    return undefined;
  }

  /** @internal */
  lastEmission(source: Terminal): Emission {
    return { sequence: this.sequence, queued_deliveries: source.routes.length };
  }

  /** @internal `deliver` learns whether both ends are operable, and says if the pulse was taken. */
  runTick(tick: number, deliver: (route: Route, pulse: Pulse, isOpen: boolean) => boolean): void {
    this.tick = tick;
    this.isAdvancing = true;
    for (this.lastAttempts = 0; this.lastAttempts < LIMITS.attempts; this.lastAttempts++) {
      const pulse = this.queue.oldest;
      if (pulse === undefined || pulse.dueTick > tick) break;
      const route = this.queue.take(pulse);
      const isOpen =
        (this.powered && !this.mayHaveDeadParts) ||
        (route.sourcePart.isOperable(this.powered) && route.targetPart.isOperable(this.powered));
      if (deliver(route, pulse, isOpen)) this.delivered++;
      else this.dropped++;
    }
    this.isAdvancing = false;
  }

  /** @internal Passes over ticks in which nothing was queued, so an idle circuit need not run. */
  catchUp(tick: number): void {
    if (tick <= this.tick) return;
    this.tick = tick;
    this.lastAttempts = 0;
  }

  /** Runs a handler and catches whatever it throws, so that the tick goes on. */
  private call(part: Part, port: string, sequence: number): Delivery<Code>["error_code"] {
    const handler = this.handlers.get(part.definition.handler_id);
    if (!handler) return "unbound_control_handler";
    try {
      return codeOf(handler(part.id, port, sequence, this.tick));
    } catch (thrown) {
      this.lastFault = thrownFault(part.id, this.tick, thrown);
      return "control_handler_threw";
    }
  }

  /** Cancelling at once means that no receipt can meet a wire that has changed under it. */
  private cancelUnwired(): void {
    for (const receipt of this.queue.cancel((route) => !this.wiring.wires.has(route.wireId))) {
      this.dropped++;
      this.onCancel?.(receipt);
    }
  }
}
