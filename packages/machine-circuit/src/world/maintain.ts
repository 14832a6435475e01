// A player's operation in a world: every check first, then the materials, then the work.
import { type Caller, holds } from "../host/caller.ts";
import type { Intent } from "../host/intent.ts";
import { type MaintenanceValue, obstacle, plan, type Work } from "../host/maintenance.ts";
import { carryOut, fail, type Result } from "../result.ts";
import { planSettings, planTransfer, planTuning } from "./inventory.ts";
import type { Site } from "./site.ts";
import type { WorldState } from "./state.ts";
import { placeOf, type Workshop } from "./surroundings.ts";

export function maintain(
  world: WorldState,
  site: Site,
  intent: Intent,
  caller: Caller,
  workshop: Workshop | undefined,
): Result<MaintenanceValue> {
  const isFree = !workshop || intent.operation === "cancel_board_job";
  const work = isFree
    ? planIn(world, site, intent, caller)
    : world.whileLocked(() => planAndPay(world, site, intent, caller, workshop));
  return carryOut(work);
}

function planAndPay(
  world: WorldState,
  site: Site,
  intent: Intent,
  caller: Caller,
  workshop: Workshop,
): Result<Work> {
  const other =
    intent.operation === "transfer" && world.sites.get(intent.parameters.target_host_id);
  for (const each of other ? [site, other] : [site])
    if (workshop.canReach(caller.principal_id, placeOf(each)) !== true) return fail("out_of_reach");
  const { tools = [], materials = {} } = workshop.needs(intent, caller) ?? {};
  if (!tools.every((tool) => holds(caller.tools, tool))) return fail("tool_missing");
  const work = planIn(world, site, intent, caller);
  // A board job was paid for when it began.
  const costs =
    work.ok && intent.operation !== "resume_board_job" && Object.keys(materials).length > 0;
  return costs && workshop.take(caller.principal_id, materials) !== true
    ? fail("materials_missing")
    : work;
}

function planIn(world: WorldState, site: Site, intent: Intent, caller: Caller): Result<Work> {
  const refusal = obstacle(site.host, intent, caller);
  if (refusal) return refusal;
  switch (intent.operation) {
    case "tune":
      return planTuning(world, site, intent.parameters);
    case "configure":
      return planSettings(world, site, intent.parameters.instance_id, intent.parameters.settings);
    case "transfer":
      return planTransfer(
        world,
        site,
        intent.parameters.instance_id,
        intent.parameters.target_host_id,
      );
    default:
      return plan(site.host, intent, caller);
  }
}
