import { compareIds } from "../ids.ts";
import { DONE, fail, type Result } from "../result.ts";
import { isInRange } from "./radio.ts";
import type { HostPlace, Surroundings } from "./surroundings.ts";

const USUAL_RANGE_MM = 1000;

/** Lights every pocket in range that can burn and is in the open, in the order of their ids. */
export function spark(
  { atmosphere, isOccluded }: Surroundings,
  host: HostPlace,
  igniterId: string,
): Result {
  if (!atmosphere) return fail("atmosphere_unavailable");
  const { igniterRangeMm: range = USUAL_RANGE_MM } = atmosphere;
  const fuelled = [...atmosphere.pocketsNear(host, range)].filter(
    ({ fuel, position_mm }) => fuel === true && isInRange(host.position_mm, position_mm, range),
  );
  if (fuelled.length === 0) return fail("no_fuel");
  const flammable = fuelled.filter(({ oxygen }) => oxygen === true);
  if (flammable.length === 0) return fail("no_oxygen");
  const open = flammable.filter(
    ({ position_mm }) => !isOccluded?.(host.space_id, host.position_mm, position_mm, "ignition"),
  );
  if (open.length === 0) return fail("ignition_occluded");
  for (const id of [...new Set(open.map(({ id }) => id))].sort(compareIds))
    atmosphere.ignite(id, igniterId);
  return DONE;
}
