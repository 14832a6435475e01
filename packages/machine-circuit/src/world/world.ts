import { validate } from "@tickwork/documents";
import { AIRLOCK } from "../airlock/prototype.ts";
import type { Emission } from "../circuit/circuit.ts";
import type { Level, Part } from "../circuit/part.ts";
import type { PartRecord, WireRecord } from "../circuit/records.ts";
import type { Attachment } from "../circuit/wiring.ts";
import { MODULES } from "../definitions/built-in.ts";
import { isLevel } from "../definitions/definitions.ts";
import { copyState, type PartState } from "../definitions/state.ts";
import { AccessControl, readDevices } from "../host/access.ts";
import type { Binding } from "../host/adapters.ts";
import { type Caller, mayDebugPulse, mayMaintain } from "../host/caller.ts";
import type {
  ActuatorChange,
  ControllerChange,
  Device,
  DevicesRecord,
  NewDevice,
} from "../host/device.ts";
import type { DebugPulseTicket, HostDiagnostics, SpareRecord } from "../host/host.ts";
import { decodeIntent, type Intent } from "../host/intent.ts";
import type { MaintenanceValue } from "../host/maintenance.ts";
import { compareIds, inIdOrder, isId } from "../ids.ts";
import { Reader } from "../reader.ts";
import { carryOut, fail, type Result, succeed } from "../result.ts";
import type { Outcome } from "./events.ts";
import type { SupplyRecord, SupplyReport } from "./grid.ts";
import * as hosts from "./hosts.ts";
import * as inventory from "./inventory.ts";
import { changeOf, type LevelChange, levelAt } from "./logic.ts";
import { maintain } from "./maintain.ts";
import { catalogOf, type GameParts, handlersOf } from "./parts.ts";
import type { Signal, Tuning } from "./radio.ts";
import { hostRecord, type WorldHostRecord, type WorldRecord, worldRecord } from "./record.ts";
import { readWorld } from "./restore.ts";
import { startPulse, startTransmission } from "./signals.ts";
import type { Placement, Site } from "./site.ts";
import { DEFAULT_HOP_LIMIT, hopLimitSchema, WorldState } from "./state.ts";
import type { Surroundings } from "./surroundings.ts";
import { Ticker } from "./tick.ts";

export interface WorldOptions<Code extends string = never> extends GameParts<Code>, Surroundings {
  /** From 1 to 255, by default 16. A restored world keeps its saved limit. */
  readonly hopLimit?: number;
  /** Allows debug pulses, and maintenance under the built-in check. Off by default. */
  readonly debugBuild?: boolean;
  /** Replaces the built-in check of who may maintain a host. */
  readonly mayMaintain?: (caller: Caller, intent: Intent, hostId: string) => boolean;
}

/**
 * Hosts, their devices, supplies and the air between them. `maintain` and `requestDebugPulse` are
 * for players; every other call is trusted. A handler may read, and update devices, and no more.
 */
export class ControlWorld<Code extends string = never> {
  /** @internal */ state: WorldState;
  private ticker: Ticker<Code>;
  private readonly options: WorldOptions<Code>;

  /** Throws a ProblemError if a definition or option is faulty. */
  constructor(options: WorldOptions<Code> = {}) {
    this.options = { ...options };
    this.state = new WorldState(catalogOf(options), new AccessControl());
    this.state.hopLimit = validate(hopLimitSchema, options.hopLimit ?? DEFAULT_HOP_LIMIT, {
      path: ["hopLimit"],
    });
    this.ticker = new Ticker(this.state, handlersOf(this.state, this.options), this.options);
  }

  /**
   * A new world from a record of version 1 to 5, or null for a save without one. `devices` gives
   * the world's tick. Throws a ProblemError with every fault.
   */
  static restore<Code extends string = never>(
    record: unknown,
    devices: unknown,
    options?: WorldOptions<Code>,
  ): ControlWorld<Code> {
    const world = new ControlWorld(options);
    const at = new Reader(record);
    const access = readDevices(new Reader(devices, ["devices"], at.faults));
    return world.adopt(at.finish(readWorld(at, world.state.catalog, access)));
  }

  /** The last completed tick. */
  get tick(): number {
    return this.state.tick;
  }

  /** Runs the next tick, and gives each delivery and reception in order. */
  advance(): Result<Outcome<Code>[]> {
    return this.ticker.advance();
  }

  /** Starts a root at a wired output. */
  emit(partId: string, portId: string): Result<Emission & { readonly root: number }> {
    const { state } = this;
    const site = state.owners.get(partId);
    if (state.isTicking) return fail("tick_in_progress");
    const source = site?.host.circuit.parts.get(partId)?.terminal(portId);
    if (!site || !source) return fail("pulse_source_unavailable");
    const { circuit } = site.host;
    state.settle();
    circuit.catchUp(state.tick);
    const root = state.nextRoot;
    return (
      startPulse(state, site, source) ??
      succeed({ sequence: circuit.sequence, queued_deliveries: source.routes.length, root })
    );
  }

  /** Starts a root in the air, from any position. It draws no power. */
  transmit(signal: Signal): Result<{ readonly root: number }> {
    return this.between(() => startTransmission(this.state, signal));
  }

  /** Checks and does a player's intent. One older than version 3 means the airlock. */
  maintain(json: unknown, caller: Caller): Result<MaintenanceValue> {
    const decoded = decodeIntent(json, 3);
    if (!decoded.ok) return decoded;
    const intent = decoded.value;
    const hostId = intent.schema_version === 3 ? intent.host_id : AIRLOCK.id;
    const { mayMaintain: policy, debugBuild } = this.options;
    const isAllowed = policy
      ? isId(caller.principal_id) && policy(caller, intent, hostId) === true
      : mayMaintain(caller, debugBuild === true);
    if (!isAllowed) return fail("permission_denied");
    return this.onHost(hostId, (site) =>
      maintain(this.state, site, intent, caller, this.options.workshop),
    );
  }

  /** The pulse leaves the host's receiver in the next tick, and is delivered in the one after. */
  requestDebugPulse(hostId: string, caller: Caller): Result<DebugPulseTicket> {
    if (!mayDebugPulse(caller, this.options.debugBuild === true)) return fail("permission_denied");
    return this.onHost(hostId, ({ host }) => host.requestDebugPulse());
  }

  addDevice(device: NewDevice): Result {
    return this.between(() => this.state.access.add(device));
  }

  updateController(deviceId: string, change: ControllerChange): Result {
    return this.state.access.updateController(deviceId, change);
  }

  updateActuator(deviceId: string, actuatorId: string, change: ActuatorChange): Result {
    return this.state.access.updateActuator(deviceId, actuatorId, change);
  }

  removeDevice(id: string): Result {
    return this.between(() => hosts.removeDevice(this.state, id));
  }

  /** Adds a supply, or changes its capacity. */
  setSupply(supply: SupplyRecord): Result {
    return this.between(() => hosts.setSupply(this.state, supply));
  }

  removeSupply(id: string): Result {
    return this.between(() => hosts.removeSupply(this.state, id));
  }

  addHost(host: hosts.NewHost): Result {
    return this.between(() => hosts.addHost(this.state, host));
  }

  /** Changes any of a host's space, position, supply and priority. */
  moveHost(id: string, move: Partial<Placement>): Result {
    return this.onHost(id, (site) => hosts.moveHost(this.state, site, move));
  }

  /** Destroys the host with its parts and boards. Its device stays. */
  removeHost(id: string): Result {
    return this.between(() => hosts.removeHost(this.state, id));
  }

  createSpare(hostId: string, spare: SpareRecord): Result {
    return this.onHost(hostId, (site) => hosts.createSpare(this.state, site, spare));
  }

  destroySpare(id: string): Result {
    const { state } = this;
    return state.change(state.owners.get(id), "board_spare_missing", (site) =>
      hosts.destroySpare(state, site, id),
    );
  }

  createPart(hostId: string, part: inventory.NewPart): Result<PartRecord> {
    return this.onHost(hostId, (site) => inventory.createPart(this.state, site, part));
  }

  /** Its wires, queued pulses, state, binding and tuning go with it. */
  destroyPart(id: string): Result {
    return this.onOwner(id, (site) => inventory.destroyPart(this.state, site, id));
  }

  setIntegrity(partId: string, integrity: number): Result {
    return this.onOwner(partId, (site) => inventory.setIntegrity(site, partId, integrity));
  }

  attachWire(hostId: string, wire: WireRecord): Result<Attachment> {
    return this.onHost(hostId, ({ host }) => host.circuit.attachWire(wire));
  }

  detachWire(hostId: string, wireId: string): Result {
    return this.onHost(hostId, ({ host }) => host.circuit.detachWire(wireId));
  }

  bind(binding: Binding): Result {
    return this.onOwner(binding.instance_id, (site) => inventory.bind(this.state, site, binding));
  }

  unbind(partId: string): Result {
    return this.onOwner(partId, (site) => inventory.unbind(site, partId));
  }

  tune(tuning: Tuning): Result {
    return this.onOwner(tuning.instance_id, (site) =>
      carryOut(inventory.planTuning(this.state, site, tuning)),
    );
  }

  /** Changes some fields of a part's state, such as a sensor's `value`. Its outputs follow in the next tick. */
  setState(partId: string, change: PartState): Result {
    const site = this.state.owners.get(partId);
    // Unlike an edit of the host, this leaves its other parts and its power alone.
    return this.between(() =>
      site ? carryOut(inventory.planState(this.state, site, partId, change)) : fail("unknown_part"),
    );
  }

  /** The button's outputs follow in the next tick. */
  press(partId: string): Result {
    const [part, powered] = this.installed(partId);
    if (part?.definition.handler_id !== MODULES.button.handler_id) return fail("not_a_button");
    return part.isOperable(powered)
      ? this.setState(partId, { is_pressed: true })
      : fail("part_unavailable");
  }

  /** A copy of the state of a part that is installed or in a tray. */
  partState(partId: string): PartState | undefined {
    const site = this.state.owners.get(partId);
    return site?.host.moduleOf(partId) && copyState(site.memories.get(partId)?.state ?? {});
  }

  /** What an input reads or an output puts out. Undefined if no installed part has such a level port. */
  level(partId: string, portId: string): Level | undefined {
    const [part, powered] = this.installed(partId);
    const terminal = part?.terminal(portId);
    return terminal && isLevel(terminal.port) ? levelAt(terminal, powered) : undefined;
  }

  /** The outputs that changed in the last tick, so that a game need not poll its lamps. */
  levelChanges(): LevelChange[] {
    return [...new Set(this.state.logic.changed)].map(changeOf);
  }

  hostIds(): string[] {
    return [...this.state.sites.keys()].sort(compareIds);
  }

  /** A copy of the host as it is now, in the form in which it is saved. */
  host(id: string): WorldHostRecord | undefined {
    const site = this.current(id);
    return site && hostRecord(site);
  }

  diagnostics(hostId: string): HostDiagnostics | undefined {
    return this.current(hostId)?.host.diagnostics();
  }

  /** A copy of the device. */
  device(id: string): Device | undefined {
    return this.state.access.device(id);
  }

  supplies(): SupplyReport[] {
    const { grid } = this.state;
    this.state.settle();
    return inIdOrder(grid.supplies).map(([, supply]) => grid.report(supply));
  }

  capture(): Result<WorldRecord> {
    const { state } = this;
    if (state.isTicking) return fail("circuit_snapshot_unavailable");
    if (state.awake.some(({ host }) => host.debugRequests > 0))
      return fail("control_snapshot_unavailable");
    state.settle();
    return succeed(worldRecord(state));
  }

  captureDevices(): DevicesRecord {
    return this.state.access.capture();
  }

  /** @internal */
  adopt(state: WorldState): this {
    this.state = state;
    this.ticker = new Ticker(state, handlersOf(state, this.options), this.options);
    return this;
  }

  private installed(partId: string): [part: Part | undefined, powered: boolean] {
    const circuit = this.state.owners.get(partId)?.host.circuit;
    this.state.settle();
    return [circuit?.parts.get(partId), circuit?.powered === true];
  }

  private current(hostId: string): Site | undefined {
    const site = this.state.sites.get(hostId);
    this.state.settle();
    site?.host.circuit.catchUp(this.state.tick);
    return site;
  }

  private between<Value>(operation: () => Result<Value>): Result<Value> {
    return this.state.isTicking ? fail("tick_in_progress") : operation();
  }

  private onHost<Value>(id: string, operation: (site: Site) => Result<Value>): Result<Value> {
    return this.state.change(this.state.sites.get(id), "unknown_host", operation);
  }

  private onOwner<Value>(id: string, operation: (site: Site) => Result<Value>): Result<Value> {
    return this.state.change(this.state.owners.get(id), "unknown_part", operation);
  }
}
