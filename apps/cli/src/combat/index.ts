import type { Command } from "commander";
import { defineCheck } from "./check.ts";
import { defineGates } from "./gates.ts";
import { defineGuard } from "./guard.ts";
import { defineMatch } from "./match.ts";
import { defineReplay } from "./replay.ts";

export function define(combat: Command): void {
  defineCheck(combat);
  defineMatch(combat);
  defineReplay(combat);
  defineGates(combat);
  defineGuard(combat);
}
