import type { Command } from "commander";
import { defineCheck } from "./check.ts";
import { defineMigrate } from "./migrate.ts";
import { defineRun } from "./run.ts";

export function define(circuit: Command): void {
  defineRun(circuit);
  defineCheck(circuit);
  defineMigrate(circuit);
}
