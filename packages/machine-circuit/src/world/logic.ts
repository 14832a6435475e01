// Levels, state and timers. A part is updated only if something has happened to it.
import type { Level, Part, Terminal } from "../circuit/part.ts";
import { isLevel, type ModuleDefinition } from "../definitions/definitions.ts";
import type { PartState } from "../definitions/state.ts";
import { inIdOrder } from "../ids.ts";
import { inHostOrder, type Memory, type Site } from "./site.ts";

/** An output took a new level. Null means that it now puts out nothing. */
export interface LevelChange {
  readonly module_id: string;
  readonly port_id: string;
  readonly level: Level | null;
}

export function changeOf({ part, port, level }: Terminal): LevelChange {
  return { module_id: part.id, port_id: port.port_id, level: level ?? null };
}

/**
 * The level at an output, or the greatest that an input's drivers put out, which for booleans is
 * their OR. Neither depends on the order of the wires. With nothing there, it is false or 0.
 */
export function levelAt(terminal: Terminal, powered: boolean): Level {
  let found: Level | undefined;
  for (const { level, part } of terminal.port.direction === "input" ? terminal.drivers : [terminal])
    if (level !== undefined && (found === undefined || level > found) && part.isOperable(powered))
      found = level;
  return found ?? (terminal.port.signal_type === "number" ? 0 : false);
}

export class Logic {
  /** The outputs that changed in the last tick. */
  changed: Terminal[] = [];
  onChange: ((site: Site, output: Terminal) => void) | undefined;
  private readonly updating: ReadonlySet<string>;
  /** Hosts whose parts, wires or power may have changed since the last tick. */
  private readonly stale = new Set<Site>();
  private dueSites: Site[] = [];
  private readonly timers = new Map<number, Set<Memory>>();
  /** The outputs that have a `next` level. */
  private written: Terminal[] = [];

  /** Takes the ids of the handlers that have an `update`. */
  constructor(updating: ReadonlySet<string>) {
    this.updating = updating;
  }

  needsMemory({ state, ports, handler_id }: ModuleDefinition): boolean {
    return state !== undefined || ports.some(isLevel) || this.updating.has(handler_id);
  }

  remember(site: Site, id: string, state: PartState): Memory {
    const memory = { id, site, state, wakeTick: null, part: undefined, rank: 0, isListed: false };
    site.memories.set(id, memory);
    site.hasMemories = true;
    this.touch(site);
    return memory;
  }

  forget(site: Site, id: string): void {
    const memory = site.memories.get(id);
    if (!memory) return;
    this.setWake(memory, null);
    site.memories.delete(id);
    this.stale.add(site);
  }

  move(id: string, from: Site, to: Site): void {
    const memory = from.memories.get(id);
    if (!memory) return;
    from.memories.delete(id);
    to.memories.set(id, memory);
    to.hasMemories = true;
    memory.site = to;
    this.stale.add(from).add(to);
  }

  touch(site: Site): void {
    if (site.hasMemories) this.stale.add(site);
  }

  markDue(part: Part): void {
    part.isDue = true;
    // A part that has no memory yet is in a host that has just changed, so `begin` will list it.
    if (part.memory) this.list(part.memory as Memory);
  }

  setWake(memory: Memory, tick: number | null): void {
    if (memory.wakeTick === tick) return;
    const old = this.timers.get(memory.wakeTick ?? -1);
    if (old?.delete(memory) && old.size === 0) this.timers.delete(memory.wakeTick as number);
    memory.wakeTick = tick;
    if (tick !== null)
      this.timers.set(tick, (this.timers.get(tick) ?? new Set<Memory>()).add(memory));
  }

  write(output: Terminal, level: Level): void {
    if (output.next === undefined && level === output.level) return;
    if (output.next === undefined) this.written.push(output);
    output.next = level;
  }

  /** Power is read when a tick begins, so switching it off and on between two ticks changes nothing. */
  begin(tick: number): void {
    if (this.changed.length > 0) this.changed = [];
    if (this.stale.size > 0) {
      for (const site of this.stale) site.due = [];
      for (const site of this.stale)
        for (const memory of site.memories.values()) memory.isListed = false;
      for (const site of inHostOrder([...this.stale])) this.review(site, tick);
      this.stale.clear();
    }
    if (this.timers.size === 0) return;
    for (const { part } of this.timers.get(tick) ?? []) if (part) this.markDue(part);
    this.timers.delete(tick);
  }

  /**
   * The hosts that have parts to update. A host may be listed twice. Its parts are updated only the
   * first time.
   */
  takeDueSites(): Site[] {
    const sites = this.dueSites;
    if (sites.length > 0) this.dueSites = [];
    return inHostOrder(sites);
  }

  /** Makes this tick's writes the new levels, and lists the parts that read them. */
  commit(): void {
    if (this.written.length === 0) return;
    for (const output of this.written) {
      this.put(output, output.next);
      output.next = undefined;
    }
    this.written = [];
  }

  private put(output: Terminal, level: Level | undefined): void {
    if (output.level === level) return;
    output.level = level;
    this.changed.push(output);
    this.onChange?.((output.part.memory as Memory).site, output);
    for (const { targetPart } of output.routes) this.markDue(targetPart);
  }

  private list(memory: Memory): void {
    if (memory.isListed) return;
    memory.isListed = true;
    if (memory.site.due.push(memory) === 1) this.dueSites.push(memory.site);
  }

  private review({ host: { circuit }, memories }: Site, tick: number): void {
    const inOrder = inIdOrder(memories).map(([, memory]) => memory);
    for (const [rank, memory] of inOrder.entries()) {
      memory.rank = rank;
      memory.part = circuit.parts.get(memory.id);
      if (memory.part) memory.part.memory = memory;
    }
    for (const { part, wakeTick } of inOrder) {
      if (!part) continue;
      // A part that cannot work stays due, so that it is updated as soon as it can.
      const isDead = !part.isOperable(circuit.powered);
      if (isDead) for (const terminal of part.terminals) this.put(terminal, undefined);
      if (isDead || part.isDue || (wakeTick !== null && wakeTick <= tick)) this.markDue(part);
    }
  }
}

/** Whether any part of the host will be updated, or will lose its outputs, with no further input. */
export function hasLogicToRun({ host: { circuit }, memories }: Site): boolean {
  for (const { id, wakeTick } of memories.values()) {
    const part = circuit.parts.get(id);
    if (!part) continue;
    const isLit = part.terminals.some(({ level }) => level !== undefined);
    if (part.isOperable(circuit.powered) ? part.isDue || wakeTick !== null : isLit) return true;
  }
  return false;
}
