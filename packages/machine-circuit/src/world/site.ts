import * as z from "zod";
import type { Part } from "../circuit/part.ts";
import type { PartState } from "../definitions/state.ts";
import type { Binding } from "../host/adapters.ts";
import type { Host } from "../host/host.ts";
import { compareIds, idSchema } from "../ids.ts";

export const DEFAULT_SPACE = "default";
export const ORIGIN: Position = [0, 0, 0];

export const positionSchema = z.tuple([z.int32(), z.int32(), z.int32()]).readonly();
export type Position = z.output<typeof positionSchema>;

export const placementSchema = z.strictObject({
  space_id: idSchema,
  position_mm: positionSchema,
  /** A host without a supply is unmetered. */
  supply_id: idSchema.nullable(),
  /** A supply serves the highest first. */
  priority: z.int32(),
});
export type Placement = z.output<typeof placementSchema>;

/** A host with its place in the world. */
export interface Site {
  readonly host: Host;
  placement: Placement;
  readonly bindings: Map<string, Binding>;
  /** Null while its controller gives no power. */
  demandMw: number | null;
  /** Whether it is listed to run in the next tick. */
  isAwake: boolean;
  /** By part, for those that have state, levels or an `update`. */
  readonly memories: Map<string, Memory>;
  /** False until the host has had such a part, so that a pulse can skip looking for one. */
  hasMemories: boolean;
  /** The parts that are listed for the next round of updates. */
  due: Memory[];
}

/** What a world keeps of a part from tick to tick. It goes wherever the part goes. */
export interface Memory {
  readonly id: string;
  site: Site;
  state: PartState;
  wakeTick: number | null;
  /** The part as it was installed at the start of the tick, and its place among the host's by id. */
  part: Part | undefined;
  rank: number;
  /** Whether it is in its site's `due`. */
  isListed: boolean;
}

export function inHostOrder(sites: Site[]): Site[] {
  return sites.sort((a, b) => compareIds(a.host.id, b.host.id));
}
