import type { Command } from "commander";
import { defineCheck } from "./check.ts";
import { defineRun } from "./run.ts";
import { defineSim } from "./sim.ts";

export function define(loop: Command): void {
  defineCheck(loop);
  defineRun(loop);
  defineSim(loop);
}
