// What a world asks of the game: about players, gas and walls. Every answer must be immediate.
import type { Caller } from "../host/caller.ts";
import type { Intent } from "../host/intent.ts";
import type { Position, Site } from "./site.ts";

export interface HostPlace {
  readonly host_id: string;
  readonly space_id: string;
  readonly position_mm: Position;
}

export interface Needs {
  /** Each must be among the caller's `tools`. */
  readonly tools?: readonly string[];
  /** Counts by the game's own ids. */
  readonly materials?: Readonly<Record<string, number>>;
}

/** The game's rules for maintenance. */
export interface Workshop {
  /** Asked for each operation, and in each tick of a board job. */
  canReach(principalId: string, host: HostPlace): boolean;
  needs(intent: Intent, caller: Caller): Needs | undefined;
  /** Takes all the materials and gives true, or takes none. It is asked last, and at most once. */
  take(principalId: string, materials: Readonly<Record<string, number>>): boolean;
}

export interface GasPocket {
  readonly id: string;
  readonly position_mm: Position;
  /** Whether there is enough of each to burn. */
  readonly fuel: boolean;
  readonly oxygen: boolean;
}

export interface Atmosphere {
  /** How far an igniter reaches. By default 1,000. */
  readonly igniterRangeMm?: number;
  /** The gas near an igniter. Pockets that are out of range do no harm: the world leaves them out. */
  pocketsNear(host: HostPlace, rangeMm: number): Iterable<GasPocket>;
  ignite(pocketId: string, igniterId: string): void;
}

export interface Surroundings {
  /** Without one, maintenance needs no reach or materials. */
  readonly workshop?: Workshop;
  /** Without one, an igniter fails. */
  readonly atmosphere?: Atmosphere;
  /** Whether something stands between two points. Without it, nothing does. */
  readonly isOccluded?: (
    spaceId: string,
    from: Position,
    to: Position,
    by: "radio" | "ignition",
  ) => boolean;
}

export function placeOf({ host, placement: { space_id, position_mm } }: Site): HostPlace {
  return { host_id: host.id, space_id, position_mm };
}
