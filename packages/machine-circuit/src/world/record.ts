import { ALARM_BINDING, LATCH_BINDING } from "../airlock/prototype.ts";
import type { SystemRecord } from "../airlock/record.ts";
import { MODULES } from "../definitions/built-in.ts";
import type { Binding } from "../host/adapters.ts";
import type { HostRecord } from "../host/host.ts";
import { compareIds, inIdOrder } from "../ids.ts";
import type { SupplyRecord } from "./grid.ts";
import { UNPLACED } from "./hosts.ts";
import { type MemoryRecord, memoryRecords } from "./memories.ts";
import type { Signal, Tuning } from "./radio.ts";
import type { Cause, RootRecord } from "./roots.ts";
import type { Placement, Site } from "./site.ts";
import { DEFAULT_HOP_LIMIT, type WorldState } from "./state.ts";

export interface CauseRecord {
  readonly sequence: number;
  readonly root: number;
  readonly hops: number;
}

export interface WorldHostRecord extends HostRecord, Placement {
  readonly device_id: string;
  readonly bindings: readonly Binding[];
  readonly causes: readonly CauseRecord[];
  /** The parts that have state, levels or an `update`. */
  readonly parts: readonly MemoryRecord[];
}

export interface TransmissionRecord extends Signal {
  readonly root: number;
  readonly hops: number;
  readonly source_module: string | null;
  readonly due_tick: number;
}

export interface WorldRecord {
  readonly schema_version: 5;
  readonly tick_number: number;
  readonly hop_limit: number;
  readonly next_root: number;
  readonly supplies: readonly SupplyRecord[];
  readonly hosts: readonly WorldHostRecord[];
  readonly tuning: readonly Tuning[];
  readonly roots: readonly RootRecord[];
  readonly air: readonly TransmissionRecord[];
}

/** A world from before parts had state. */
export interface WorldRecord4 extends Omit<WorldRecord, "schema_version" | "hosts"> {
  readonly schema_version: 4;
  readonly hosts: readonly Omit<WorldHostRecord, "parts">[];
}

function causesOf({ host }: Site): Map<number, Cause> {
  return new Map(
    host.circuit.queue.pulses().map(({ sequence, cause }) => [sequence, cause as Cause]),
  );
}

export function hostRecord(site: Site): WorldHostRecord {
  return {
    ...site.host.record(),
    device_id: site.host.deviceId,
    ...site.placement,
    position_mm: [...site.placement.position_mm],
    bindings: inIdOrder(site.bindings).map(([, binding]) => ({ ...binding })),
    causes: Array.from(causesOf(site), ([sequence, { root, hops }]) => ({
      sequence,
      root: root.id,
      hops,
    })),
    parts: memoryRecords(site),
  };
}

export function worldRecord(world: WorldState): WorldRecord {
  const sites = inIdOrder(world.sites).map(([, site]) => site);
  for (const { host } of sites) host.circuit.catchUp(world.tick);
  const air = world.airwaves.air.items();
  const causes = [...sites.flatMap((site) => [...causesOf(site).values()]), ...air];
  return {
    schema_version: 5,
    tick_number: world.tick,
    hop_limit: world.hopLimit,
    next_root: world.nextRoot,
    supplies: inIdOrder(world.grid.supplies).map(([supply_id, { capacityMw }]) => ({
      supply_id,
      capacity_mw: capacityMw,
    })),
    hosts: sites.map(hostRecord),
    tuning: inIdOrder(world.airwaves.radios).map(([, { tuning }]) => ({ ...tuning })),
    roots: [...new Set(causes.map(({ root }) => root))]
      .sort((a, b) => a.id - b.id)
      .map((root) => root.record()),
    air: air.map(({ root, hops, sourceModule, signal, dueTick }) => ({
      root: root.id,
      hops,
      source_module: sourceModule,
      ...signal,
      position_mm: [...signal.position_mm],
      due_tick: dueTick,
    })),
  };
}

/** A sound airlock record as a world of one host. Each waiting emission becomes a root. */
export function worldOfSystem({ schema_version: _, ...host }: SystemRecord): WorldRecord4 {
  const parts = [...host.circuit.modules, ...host.salvage];
  const has = ({ instance_id }: Binding, { definition_id }: { definition_id: string }): boolean =>
    parts.some((part) => part.instance_id === instance_id && part.definition_id === definition_id);
  const bindings = [
    ...(has(LATCH_BINDING, MODULES.latch) ? [{ ...LATCH_BINDING }] : []),
    ...(has(ALARM_BINDING, MODULES.alarm) ? [{ ...ALARM_BINDING }] : []),
  ].sort((a, b) => compareIds(a.instance_id, b.instance_id));
  const emissions = [
    ...new Map(host.circuit.pending.map((pulse) => [pulse.sequence, pulse])).values(),
  ];
  const causes = emissions.map(({ sequence }, i) => ({ sequence, root: i + 1, hops: 0 }));
  return {
    schema_version: 4,
    tick_number: host.circuit.tick_number,
    hop_limit: DEFAULT_HOP_LIMIT,
    next_root: emissions.length + 1,
    supplies: [],
    hosts: [
      { ...host, device_id: host.host_id, ...UNPLACED, position_mm: [0, 0, 0], bindings, causes },
    ],
    tuning: [],
    roots: emissions.map((pulse, i) => ({
      root: i + 1,
      sent: [[pulse.source_module, pulse.source_port]],
    })),
    air: [],
  };
}
