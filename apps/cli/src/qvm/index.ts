import type { Command } from "commander";
import { defineDisasm } from "./disasm.ts";
import { defineInfo } from "./info.ts";
import { defineRun } from "./run.ts";

export function define(qvm: Command): void {
  defineInfo(qvm);
  defineDisasm(qvm);
  defineRun(qvm);
}
