import { callHandler } from "../circuit/handler.ts";
import type { Part, Terminal } from "../circuit/part.ts";
import type { Receipt } from "../circuit/queue.ts";
import { compareIds } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { fail, type Result, succeed } from "../result.ts";
import type { Outcome } from "./events.ts";
import type { PartHandler } from "./parts.ts";
import { isInRange, type Transmission } from "./radio.ts";
import type { Cause } from "./roots.ts";
import { Forwarder, startPulse } from "./signals.ts";
import type { Site } from "./site.ts";
import type { WorldState } from "./state.ts";

const byHostId = (a: Site, b: Site): number => compareIds(a.host.id, b.host.id);

function antennaOf(part: Part): Terminal | undefined {
  return part.terminals.find(
    ({ port }) =>
      port.transport === "radio" && port.direction === "input" && port.signal_type === "pulse",
  );
}

/** Runs a world's ticks. Nothing here recurses: whatever a handler sends is due a tick later. */
export class Ticker<Code extends string> {
  private readonly world: WorldState;
  private readonly handlers: ReadonlyMap<string, PartHandler<Code>>;
  private readonly forwarder: Forwarder;
  private outcomes: Outcome<Code>[] = [];

  constructor(world: WorldState, handlers: ReadonlyMap<string, PartHandler<Code>>) {
    this.world = world;
    this.handlers = handlers;
    this.forwarder = new Forwarder(world);
  }

  advance(): Result<Outcome<Code>[]> {
    const { world } = this;
    const tick = world.tick + 1;
    if (world.isTicking || !world.access.advanceTick(tick).ok) return fail("invalid_circuit_tick");
    world.settle();
    world.isTicking = true;
    const running = world.awake.sort(byHostId);
    world.awake = [];
    for (const site of running) this.runHost(site, tick);
    world.tick = tick;
    this.receiveDue(tick);
    world.isTicking = false;

    const { outcomes } = this;
    this.outcomes = [];
    return succeed(outcomes);
  }

  private runHost(site: Site, tick: number): void {
    const { world } = this;
    const { host } = site;
    this.forwarder.site = site;
    host.circuit.runTick(tick, this.deliver);
    if (host.job?.status === "active") this.advanceJob(site, tick);
    if (host.debugRequests > 0) this.emitDebugPulses(site);
    site.isAwake = false;
    world.wake(site);
  }

  private advanceJob({ host }: Site, tick: number): void {
    host.advanceJob(tick);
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

  private readonly deliver = ({ route, sequence, cause }: Receipt, isOpen: boolean): boolean =>
    this.attempt(
      route.targetPart,
      route.targetPort,
      cause as Cause,
      sequence,
      route.sourcePart.id,
      route.wireId,
      isOpen,
    );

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
      circuit.catchUp(tick);
      this.forwarder.site = site;
      this.attempt(
        antenna.part,
        antenna.port.port_id,
        transmission,
        null,
        sourceModule,
        null,
        true,
      );
    }
  }

  private attempt(
    part: Part,
    portId: string,
    cause: Cause,
    sequence: number | null,
    sourceModule: string | null,
    wireId: string | null,
    isOpen: boolean,
  ): boolean {
    const { forwarder } = this;
    const { log, access } = this.world;
    const logged = log === undefined ? 0 : log.length;
    const handler = this.handlers.get(part.definition.handler_id);
    forwarder.part = part;
    forwarder.cause = cause;
    const code = isOpen
      ? callHandler(handler, part.id, portId, sequence, access.tick, forwarder)
      : "pulse_path_unavailable";
    forwarder.part = undefined;
    const outcome: Outcome<Code> = {
      host_id: forwarder.hostId,
      sequence,
      source_module: sourceModule,
      wire_id: wireId,
      target_module: part.id,
      target_port: portId,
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
}
