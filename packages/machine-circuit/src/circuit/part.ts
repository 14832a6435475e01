import { POWER_CONSUMER } from "../definitions/built-in.ts";
import type { ModuleDefinition, PortDefinition } from "../definitions/definitions.ts";
import type { PartRecord } from "./records.ts";

/** A port of an installed part. */
export interface Terminal {
  readonly part: Part;
  readonly port: PortDefinition;
  /** `[part, port]` as JSON, which names the terminal even after its part is gone. */
  readonly key: string;
  /** The wires that carry its signal away, in the order of their ids. A change replaces the list. */
  routes: readonly Route[];
  /** For a level input: the outputs that are wired to it. */
  drivers: readonly Terminal[];
  /** For a level output: what it puts out, or undefined for nothing. */
  level: Level | undefined;
  /** The level that it was set to in this tick, which nobody sees until the tick ends. */
  next: Level | undefined;
}

export type Level = boolean | number;

const NONE: readonly never[] = [];

export interface Route {
  readonly wireId: string;
  readonly source: Terminal;
  readonly target: Terminal;
  readonly sourcePart: Part;
  readonly targetPart: Part;
  // Copied from the wire's two ends, which saves each delivery two cache misses in a large world.
  readonly sourceId: string;
  readonly targetId: string;
  readonly targetPort: string;
  readonly handlerId: string;
}

export function terminalKey(partId: string, portId: string): string {
  return JSON.stringify([partId, portId]);
}

export function partRecord(
  id: string,
  slotId: string,
  definition: ModuleDefinition,
  integrity: number,
): PartRecord {
  return {
    schema_version: 1,
    instance_id: id,
    slot_id: slotId,
    definition_id: definition.definition_id,
    definition_revision: definition.revision,
    integrity,
  };
}

/** An installed part. */
export class Part {
  readonly id: string;
  readonly definition: ModuleDefinition;
  slotId: string;
  integrity: number;
  readonly missingCapabilities: readonly string[];
  readonly needsPower: boolean;
  private readonly isSupported: boolean;
  readonly terminals: readonly Terminal[];
  /** Whether it is new, or its inputs or state have changed since its last update. */
  isDue = true;
  /** What a world has tied to the part. */
  memory: unknown;

  constructor(
    id: string,
    slotId: string,
    definition: ModuleDefinition,
    integrity: number,
    capabilities: readonly string[],
  ) {
    const required = definition.required_host_capabilities;
    this.id = id;
    this.definition = definition;
    this.slotId = slotId;
    this.integrity = integrity;
    this.missingCapabilities = required.filter((name) => !capabilities.includes(name));
    this.needsPower = required.includes(POWER_CONSUMER);
    this.isSupported = this.missingCapabilities.length === 0;
    this.terminals = definition.ports.map((port) => ({
      part: this,
      port,
      key: terminalKey(id, port.port_id),
      routes: NONE,
      drivers: NONE,
      level: undefined,
      next: undefined,
    }));
  }

  isOperable(powered: boolean): boolean {
    return this.integrity > 0 && this.isSupported && (powered || !this.needsPower);
  }

  terminal(portId: string): Terminal | undefined {
    for (const terminal of this.terminals) if (terminal.port.port_id === portId) return terminal;
    return undefined;
  }

  record(): PartRecord {
    return partRecord(this.id, this.slotId, this.definition, this.integrity);
  }
}
