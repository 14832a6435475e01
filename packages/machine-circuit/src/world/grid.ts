import * as z from "zod";
import { givesPower } from "../host/device.ts";
import { compareIds, idSchema } from "../ids.ts";
import type { Site } from "./site.ts";

export const supplySchema = z.strictObject({ supply_id: idSchema, capacity_mw: z.int().min(0) });
export type SupplyRecord = z.output<typeof supplySchema>;

export interface SupplyReport extends SupplyRecord {
  readonly demand_mw: number;
  readonly granted_mw: number;
  /** The hosts that did not fit, in the order they were passed over. */
  readonly shed_hosts: readonly string[];
}

export interface Supply {
  readonly id: string;
  capacityMw: number;
  readonly sites: Set<Site>;
  grantedMw: number;
  /** What transmitters have taken in tick `spentTick`. */
  spentMw: number;
  spentTick: number;
}

/** Demand ignores the grant, so shedding a host cannot make room for it again. */
function demandOf({ host }: Site): number | null {
  if (!givesPower(host.device)) return null;
  let demandMw = 0;
  for (const part of host.circuit.parts.values())
    if (part.needsPower && part.isOperable(true))
      demandMw += Math.round(part.definition.idle_power_watts * 1000);
  return demandMw;
}

function inServingOrder(supply: Supply): Site[] {
  return [...supply.sites].sort(
    (a, b) => b.placement.priority - a.placement.priority || compareIds(a.host.id, b.host.id),
  );
}

/** A host is `off` by its own controller, and `shed` by its supply. */
export function powerOf(site: Site): "on" | "off" | "shed" {
  if (site.host.circuit.powered) return "on";
  return site.demandMw === null ? "off" : "shed";
}

/** Electrical load. It is worked out afresh wherever something changed, and never accumulated. */
export class Grid {
  readonly supplies = new Map<string, Supply>();
  onSwitch: ((site: Site) => void) | undefined;
  private readonly staleSites = new Set<Site>();
  private readonly staleSupplies = new Set<Supply>();

  setSupply({ supply_id: id, capacity_mw: capacityMw }: SupplyRecord): void {
    const fresh = {
      id,
      capacityMw,
      sites: new Set<Site>(),
      grantedMw: 0,
      spentMw: 0,
      spentTick: 0,
    };
    const supply = this.supplies.get(id) ?? fresh;
    supply.capacityMw = capacityMw;
    this.supplies.set(id, supply);
    this.staleSupplies.add(supply);
  }

  connect(site: Site): void {
    const supply = this.supplyOf(site);
    if (supply) this.staleSupplies.add(supply);
    supply?.sites.add(site);
    this.staleSites.add(site);
  }

  disconnect(site: Site): void {
    const supply = this.supplyOf(site);
    if (supply) this.staleSupplies.add(supply);
    supply?.sites.delete(site);
    this.staleSites.delete(site);
  }

  /** Notes that the host's demand may have changed. */
  touch(site: Site): void {
    this.staleSites.add(site);
  }

  solve(): void {
    if (this.staleSites.size + this.staleSupplies.size === 0) return;
    for (const site of this.staleSites) {
      const [supply, before] = [this.supplyOf(site), site.demandMw];
      site.demandMw = demandOf(site);
      if (!supply) this.power(site, site.demandMw !== null);
      else if (site.demandMw !== before) this.staleSupplies.add(supply);
    }
    for (const supply of this.staleSupplies) this.share(supply);
    this.staleSites.clear();
    this.staleSupplies.clear();
  }

  /** Takes power for a transmission from what the grants leave in this tick. */
  draw(site: Site, milliwatts: number, tick: number): boolean {
    const supply = this.supplyOf(site);
    if (!supply) return true;
    const spentMw = milliwatts + (supply.spentTick === tick ? supply.spentMw : 0);
    if (spentMw > supply.capacityMw - supply.grantedMw) return false;
    supply.spentMw = spentMw;
    supply.spentTick = tick;
    return true;
  }

  report(supply: Supply): SupplyReport {
    const sites = inServingOrder(supply);
    return {
      supply_id: supply.id,
      capacity_mw: supply.capacityMw,
      demand_mw: sites.reduce((sum, site) => sum + (site.demandMw ?? 0), 0),
      granted_mw: supply.grantedMw,
      shed_hosts: sites.filter((site) => powerOf(site) === "shed").map(({ host }) => host.id),
    };
  }

  private supplyOf({ placement }: Site): Supply | undefined {
    return placement.supply_id === null ? undefined : this.supplies.get(placement.supply_id);
  }

  private share(supply: Supply): void {
    supply.grantedMw = 0;
    for (const site of inServingOrder(supply)) {
      const fits = site.demandMw !== null && site.demandMw <= supply.capacityMw - supply.grantedMw;
      if (fits) supply.grantedMw += site.demandMw as number;
      this.power(site, fits);
    }
  }

  private power(site: Site, powered: boolean): void {
    if (site.host.circuit.powered === powered) return;
    site.host.circuit.setPowered(powered);
    this.onSwitch?.(site);
  }
}
