import type { Command } from "commander";
import { defineCheck } from "./check.ts";
import { defineEval } from "./eval.ts";
import { defineBridges, defineProbes } from "./reports.ts";

export function define(posture: Command): void {
  defineEval(posture);
  defineProbes(posture);
  defineBridges(posture);
  defineCheck(posture);
}
