import { codeOf, thrownFault } from "../circuit/handler.ts";
import type { Part, Route, Terminal } from "../circuit/part.ts";
import type { Pulse } from "../circuit/queue.ts";
import type { HandlerFault } from "../circuit/records.ts";
import { reasonFor } from "../codes.ts";
import { LIMITS } from "../limits.ts";
import { fail, type Result, succeed } from "../result.ts";
import type { Outcome } from "./events.ts";
import { RunningPart } from "./own-part.ts";
import type { Handling } from "./parts.ts";
import { isInRange, type Transmission } from "./radio.ts";
import type { Cause } from "./roots.ts";
import { startPulse } from "./signals.ts";
import type { Memory, Site } from "./site.ts";
import type { WorldState } from "./state.ts";
import { placeOf, type Surroundings } from "./surroundings.ts";

/** The part and port at which a pulse arrives. A route also has this shape. */
type Arrival = Pick<Route, "targetPart" | "targetId" | "targetPort" | "handlerId">;

const byRank = (a: Memory, b: Memory): number => a.rank - b.rank;

function antennaOf(part: Part): Terminal | undefined {
  return part.terminals.find(
    ({ port }) =>
      port.transport === "radio" && port.direction === "input" && port.signal_type === "pulse",
  );
}

/** Runs a world's ticks. Nothing here recurses: whatever a handler sends is due a tick later. */
export class Ticker<Code extends string> {
  private readonly world: WorldState;
  private readonly handlers: ReadonlyMap<string, Handling<Code>>;
  private readonly game: Surroundings;
  private readonly running: RunningPart;
  private outcomes: Outcome<Code>[] = [];

  constructor(
    world: WorldState,
    handlers: ReadonlyMap<string, Handling<Code>>,
    game: Surroundings,
  ) {
    this.world = world;
    this.handlers = handlers;
    this.game = game;
    this.running = new RunningPart(world);
  }

  advance(): Result<Outcome<Code>[]> {
    const { world } = this;
    const tick = world.tick + 1;
    if (world.isTicking || !world.access.advanceTick(tick).ok) return fail("invalid_circuit_tick");
    world.settle();
    world.isTicking = true;
    world.logic.begin(tick);
    for (const site of world.takeAwake()) this.runHost(site, tick);
    world.tick = tick;
    this.receiveDue(tick);
    for (const site of world.logic.takeDueSites()) this.updateParts(site, tick);
    world.logic.commit();
    world.isTicking = false;

    const { outcomes } = this;
    this.outcomes = [];
    return succeed(outcomes);
  }

  private runHost(site: Site, tick: number): void {
    const { world } = this;
    const { host } = site;
    this.running.site = site;
    host.circuit.runTick(tick, this.deliver);
    if (host.job?.status === "active") this.advanceJob(site, tick);
    if (host.debugRequests > 0) this.emitDebugPulses(site);
    site.isAwake = false;
    world.wake(site);
  }

  private advanceJob(site: Site, tick: number): void {
    const { host } = site;
    const { workshop } = this.game;
    const worker = host.job?.actor_id as string;
    const reaches = (): boolean => workshop?.canReach(worker, placeOf(site)) === true;
    host.advanceJob(tick, !workshop || this.ask(site, host.boardId, reaches));
    const status = host.job?.status ?? "done";
    if (status !== "active")
      this.world.log?.push({
        type: "board_job",
        host_id: host.id,
        status,
        error_code: host.lastError,
      });
  }

  private emitDebugPulses(site: Site): void {
    site.host.emitDebugPulses((source) => {
      const refusal = startPulse(this.world, site, source);
      this.world.log?.push({
        type: "debug_pulse",
        host_id: site.host.id,
        error_code: refusal?.code ?? "",
      });
      return refusal;
    });
  }

  private readonly deliver = (route: Route, { sequence, cause }: Pulse, isOpen: boolean): boolean =>
    this.attempt(route, cause as Cause, sequence, route.sourceId, route.wireId, isOpen);

  private receiveDue(tick: number): void {
    const enough = this.outcomes.length + LIMITS.receptions;
    while (this.outcomes.length < enough) {
      const transmission = this.world.airwaves.air.takeDue(tick);
      if (!transmission) return;
      this.receive(transmission, tick);
    }
  }

  private receive(transmission: Transmission, tick: number): void {
    const { signal, sourceModule } = transmission;
    for (const { tuning, site } of this.world.airwaves.tunedTo(signal)) {
      if (tuning.code !== null && tuning.code !== signal.code) continue;
      if (!isInRange(site.placement.position_mm, signal.position_mm, signal.range_mm)) continue;
      const { circuit } = site.host;
      const part = circuit.parts.get(tuning.instance_id);
      const antenna =
        part?.isOperable(circuit.powered) && part.id !== sourceModule && antennaOf(part);
      if (!antenna) continue;
      const { isOccluded } = this.game;
      const isClear = (): boolean =>
        !isOccluded?.(signal.space_id, signal.position_mm, site.placement.position_mm, "radio");
      if (isOccluded && !this.ask(site, tuning.instance_id, isClear)) continue;
      circuit.catchUp(tick);
      this.running.site = site;
      const arrival = {
        targetPart: antenna.part,
        targetId: antenna.part.id,
        targetPort: antenna.port.port_id,
        handlerId: antenna.part.definition.handler_id,
      };
      this.attempt(arrival, transmission, null, sourceModule, null, true);
    }
  }

  private attempt(
    arrival: Arrival,
    cause: Cause,
    sequence: number | null,
    sourceModule: string | null,
    wireId: string | null,
    isOpen: boolean,
  ): boolean {
    const { running } = this;
    const { log } = this.world;
    const logged = log === undefined ? 0 : log.length;
    running.cause = cause;
    const code = isOpen ? this.takePulse(arrival, sequence) : "pulse_path_unavailable";
    const outcome: Outcome<Code> = {
      host_id: running.hostId,
      sequence,
      source_module: sourceModule,
      wire_id: wireId,
      target_module: arrival.targetId,
      target_port: arrival.targetPort,
      success: code === "",
      error_code: code,
      root: cause.root.id,
      hops: cause.hops,
    };
    this.outcomes.push(outcome);
    // The delivery comes before whatever its handler changed.
    log?.splice(logged, 0, { type: "delivery", ...outcome });
    return outcome.success;
  }

  private takePulse(
    { targetPart: part, targetId, targetPort, handlerId }: Arrival,
    sequence: number | null,
  ): Outcome<Code>["error_code"] {
    const { running, world } = this;
    const handler = this.handlers.get(handlerId)?.pulse;
    if (!handler) return "unbound_control_handler";
    running.part = part;
    try {
      const code = this.conclude(
        part,
        codeOf(handler(targetId, targetPort, sequence, world.access.tick, running)),
      );
      if (code === "" && running.site?.hasMemories && part.memory) world.logic.markDue(part);
      return code;
    } catch (thrown) {
      return this.recover(part, thrown);
    }
  }

  /** Every part reads the levels of the last tick, so their order matters only to what they send. */
  private updateParts(site: Site, tick: number): void {
    const { running, world } = this;
    const { circuit } = site.host;
    const { due } = site;
    if (due.length === 0) return;
    site.due = [];
    circuit.catchUp(tick);
    running.site = site;
    running.cause = undefined;
    for (const memory of due.sort(byRank)) {
      const part = memory.part as Part;
      memory.isListed = false;
      if (!part.isOperable(circuit.powered)) continue;
      part.isDue = false;
      running.isWoken = memory.wakeTick !== null && memory.wakeTick <= tick;
      if (running.isWoken) world.logic.setWake(memory, null);
      this.update(part);
    }
    running.isWoken = false;
  }

  private update(part: Part): void {
    const { running } = this;
    const handler = this.handlers.get(part.definition.handler_id)?.update;
    if (!handler) return;
    running.part = part;
    try {
      // An update has no delivery that could carry its failure, so the failure is recorded as a fault.
      const code = codeOf(handler(running));
      if (code !== "") this.refuse(part, code, reasonFor(code) ?? "Its update failed.");
      this.conclude(part, code);
    } catch (thrown) {
      this.recover(part, thrown);
    }
  }

  /** Keeps what a handler changed if it succeeded and left a sound state. Gives the final code. */
  private conclude(part: Part, code: Outcome<Code>["error_code"]): Outcome<Code>["error_code"] {
    const { running } = this;
    let problem: string | undefined;
    if (running.isTouched && code === "") problem = running.keep();
    else if (running.isTouched) running.discard();
    running.part = undefined;
    if (problem === undefined) return code;
    this.refuse(part, "invalid_part_state", problem);
    return "invalid_part_state";
  }

  private recover(part: Part, thrown: unknown): "control_handler_threw" {
    const { running } = this;
    running.discard();
    running.part = undefined;
    this.report(running.site as Site, thrownFault(part.id, running.tick, thrown));
    return "control_handler_threw";
  }

  private refuse({ id }: Part, error_code: string, message: string): void {
    const { site, tick } = this.running;
    this.report(site as Site, { module_id: id, tick, error_code, message, stack: null });
  }

  /** Calls one of the game's callbacks. If it throws, the answer is false and the tick goes on. */
  private ask(site: Site, id: string, question: () => boolean): boolean {
    try {
      return question();
    } catch (thrown) {
      this.report(site, thrownFault(id, this.running.tick, thrown));
      return false;
    }
  }

  private report({ host }: Site, fault: HandlerFault): void {
    host.circuit.lastFault = fault;
    const { tick: _, ...rest } = fault;
    this.world.log?.push({ type: "fault", host_id: host.id, ...rest });
  }
}
