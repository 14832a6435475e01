import type { Command } from "commander";
import { defineAudit } from "./audit.ts";
import { defineDisclose } from "./disclose.ts";
import { defineGraph } from "./graph.ts";
import { defineOdds } from "./odds.ts";
import { definePlan } from "./plan.ts";
import { definePull } from "./pull.ts";
import { defineSim } from "./sim.ts";

export function define(gacha: Command): void {
  defineOdds(gacha);
  defineSim(gacha);
  definePull(gacha);
  definePlan(gacha);
  defineDisclose(gacha);
  defineAudit(gacha);
  defineGraph(gacha);
}
