import * as z from "zod";
import type { Binding } from "../host/adapters.ts";
import type { Host } from "../host/host.ts";
import { idSchema } from "../ids.ts";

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
}
