import * as z from "zod";
import { receiptRecord } from "../circuit/queue.ts";
import type { ErrorCode } from "../codes.ts";
import type { Catalog } from "../definitions/catalog.ts";
import type { AccessControl } from "../host/access.ts";
import type { Host } from "../host/host.ts";
import { LIMITS } from "../limits.ts";
import { fail, type Result } from "../result.ts";
import type { WorldEvent } from "./events.ts";
import { Grid, powerOf } from "./grid.ts";
import { changeOf, Logic } from "./logic.ts";
import { Airwaves } from "./radio.ts";
import { inHostOrder, type Placement, type Site } from "./site.ts";

export const DEFAULT_HOP_LIMIT = 16;
export const hopLimitSchema = z.int().min(1).max(LIMITS.hops);

/** Everything in a world, with the indexes that keep a tick's cost to the hosts that have work. */
export class WorldState {
  readonly catalog: Catalog;
  readonly access: AccessControl;
  /** While the hosts run, this is still the last tick, and only the devices are at the new one. */
  tick = 0;
  hopLimit = DEFAULT_HOP_LIMIT;
  nextRoot = 1;
  isTicking = false;
  readonly sites = new Map<string, Site>();
  /** The one owner of each part and board. */
  readonly owners = new Map<string, Site>();
  readonly byDevice = new Map<string, Site>();
  readonly grid = new Grid();
  readonly airwaves = new Airwaves();
  readonly logic: Logic;
  awake: Site[] = [];
  /** All sites by host id, or undefined if one has come or gone since they were sorted. */
  sorted: Site[] | undefined;
  /** Kept only for a scenario. */
  log: WorldEvent[] | undefined;

  constructor(catalog: Catalog, access: AccessControl) {
    this.catalog = catalog;
    this.access = access;
    this.logic = new Logic(catalog.updating);
    this.logic.onChange = ({ host }, output) =>
      this.log?.push({ type: "level", host_id: host.id, ...changeOf(output) });
    access.onChange = (change) => {
      const site = change.actuator_id === null && this.byDevice.get(change.device_id);
      if (site) this.grid.touch(site);
      this.log?.push({ type: "device", ...change });
    };
    this.grid.onSwitch = (site) => {
      this.logic.touch(site);
      this.log?.push({ type: "power", host_id: site.host.id, state: powerOf(site) });
    };
  }

  place(host: Host, placement: Placement): Site {
    const site: Site = {
      host,
      placement,
      bindings: new Map(),
      demandMw: null,
      isAwake: false,
      memories: new Map(),
      hasMemories: false,
      due: [],
    };
    this.sorted = undefined;
    this.sites.set(host.id, site);
    this.byDevice.set(host.deviceId, site);
    for (const id of host.ownedIds()) this.owners.set(id, site);
    this.grid.connect(site);
    host.circuit.onCancel = (receipt) =>
      this.log?.push({ type: "cancelled", host_id: host.id, ...receiptRecord(receipt) });
    host.circuit.onRemove = ({ terminals }) => {
      for (const output of terminals.filter(({ level }) => level !== undefined))
        this.log?.push({ type: "level", host_id: host.id, ...changeOf(output), level: null });
    };
    this.wake(site);
    return site;
  }

  /** Clears everything that names a part or board that has left the world. */
  forget(id: string): void {
    const site = this.owners.get(id);
    site?.bindings.delete(id);
    if (site) this.logic.forget(site, id);
    this.owners.delete(id);
    this.airwaves.untune(id);
  }

  /** Lists the host for the next tick, if it has work. */
  wake(site: Site): void {
    const { circuit, job, debugRequests } = site.host;
    if (
      site.isAwake ||
      !(circuit.queue.length > 0 || debugRequests > 0 || job?.status === "active")
    )
      return;
    site.isAwake = true;
    this.awake.push(site);
  }

  /** Runs the game's code while no call can change the world, as during a tick. */
  whileLocked<Value>(call: () => Value): Value {
    this.settle();
    this.isTicking = true;
    try {
      return call();
    } finally {
      this.isTicking = false;
    }
  }

  /** The awake sites by host id. Where many are awake, picking them out costs less than a sort. */
  takeAwake(): Site[] {
    const { awake } = this;
    this.awake = [];
    if (awake.length < 64 || 8 * awake.length < this.sites.size) return inHostOrder(awake);
    this.sorted ??= inHostOrder([...this.sites.values()]);
    return this.sorted.filter(({ isAwake }) => isAwake);
  }

  /** Brings power up to date. Within a tick it stays as it was solved at the start. */
  settle(): void {
    if (!this.isTicking) this.grid.solve();
  }

  /** Does something to a host between ticks. `missing` is the code for there being none. */
  change<Value>(
    site: Site | undefined,
    missing: ErrorCode,
    operation: (site: Site) => Result<Value>,
  ): Result<Value> {
    if (this.isTicking) return fail("tick_in_progress");
    if (!site) return fail(missing);
    site.host.circuit.catchUp(this.tick);
    const result = operation(site);
    if (result.ok) {
      this.grid.touch(site);
      this.logic.touch(site);
      this.wake(site);
    }
    return result;
  }
}
