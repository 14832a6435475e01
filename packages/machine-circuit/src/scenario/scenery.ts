// A scenario's stand-in for the game round a world: pockets of gas, walls and players.
import * as z from "zod";
import { rangeSchema } from "../definitions/catalog.ts";
import { idSchema as id, idSetSchema } from "../ids.ts";
import { LIMITS } from "../limits.ts";
import { isInRange } from "../world/radio.ts";
import { DEFAULT_SPACE, ORIGIN, type Position, positionSchema } from "../world/site.ts";
import type { Needs, Surroundings } from "../world/surroundings.ts";

export const materialsSchema = z.record(id, z.int().min(0));
const space = id.default(DEFAULT_SPACE);
const position_mm = positionSchema.default(ORIGIN);

export const gasSchema = z.strictObject({
  id,
  space,
  position_mm,
  fuel: z.boolean().default(true),
  oxygen: z.boolean().default(true),
  ignited: z.boolean().default(false),
});

export const wallSchema = z.strictObject({
  id,
  space,
  from_mm: positionSchema.describe("One corner of a box"),
  to_mm: positionSchema.describe("The opposite corner"),
  open: z.boolean().default(false),
});

export const playerSchema = z.strictObject({
  id,
  space,
  position_mm,
  reach_mm: rangeSchema.default(2000),
  tools: idSetSchema.default([]),
  materials: materialsSchema.default({}),
});

export const scenerySchema = z.strictObject({
  gas: z.array(gasSchema).max(LIMITS.scenery),
  walls: z.array(wallSchema).max(LIMITS.scenery),
  players: z.array(playerSchema).max(LIMITS.scenery),
});

export type Scenery = z.output<typeof scenerySchema>;
export type Costs = Readonly<Partial<Record<string, Needs>>>;

/** Whether the line between two points touches the wall's box. */
function crosses({ from_mm, to_mm }: Scenery["walls"][number], a: Position, b: Position): boolean {
  // The stretch of the line, from 0 to 1, that lies within the box on every axis so far.
  let [enters, leaves] = [0, 1];
  for (const axis of [0, 1, 2]) {
    const [low, high] = [from_mm[axis] - a[axis], to_mm[axis] - a[axis]].sort((x, y) => x - y);
    const run = b[axis] - a[axis];
    if (run === 0 && (low > 0 || high < 0)) return false;
    if (run === 0) continue;
    enters = Math.max(enters, Math.min(low / run, high / run));
    leaves = Math.min(leaves, Math.max(low / run, high / run));
  }
  return enters <= leaves;
}

/** It changes the scenery in place. A command that names no player is free, and reaches everything. */
export function surroundingsOf(
  { gas, walls, players }: Scenery,
  costs: Costs,
  onIgnite: (gasId: string, igniterId: string) => void,
): Surroundings {
  const playerOf = (name: string) => players.find(({ id }) => id === name);
  const isOccluded = (spaceId: string, from: Position, to: Position): boolean =>
    walls.some((wall) => !wall.open && wall.space === spaceId && crosses(wall, from, to));
  return {
    isOccluded,
    atmosphere: {
      pocketsNear: ({ space_id }) => gas.filter(({ space }) => space === space_id),
      ignite(gasId, igniterId) {
        Object.assign(gas.find(({ id }) => id === gasId) ?? {}, { fuel: false, ignited: true });
        onIgnite(gasId, igniterId);
      },
    },
    workshop: {
      canReach(name, { space_id, position_mm }) {
        const player = playerOf(name);
        if (!player) return true;
        const isNear =
          player.space === space_id && isInRange(player.position_mm, position_mm, player.reach_mm);
        return isNear && !isOccluded(space_id, player.position_mm, position_mm);
      },
      needs: ({ operation }, { principal_id }) => playerOf(principal_id) && costs[operation],
      take(name, materials) {
        const player = playerOf(name) as Scenery["players"][number];
        const held = new Map(Object.entries(player.materials));
        const left = Object.entries(materials).map(
          ([what, count]) => [what, (held.get(what) ?? 0) - count] as const,
        );
        if (left.some(([, count]) => count < 0)) return false;
        player.materials = Object.fromEntries([...held, ...left]);
        return true;
      },
    },
  };
}
