import type { Command } from "commander";
import { defineCheck } from "./check.ts";
import { defineConform } from "./conform.ts";
import { defineGates } from "./gates.ts";
import { defineGuard } from "./guard.ts";
import { defineIssue } from "./issue.ts";
import { defineLadder } from "./ladder.ts";
import { defineMatch } from "./match.ts";
import { definePlay } from "./play.ts";
import { defineReplay } from "./replay.ts";
import { defineSubmit } from "./submit.ts";
import { defineSweep } from "./sweep.ts";

export function define(combat: Command): void {
  defineCheck(combat);
  defineMatch(combat);
  defineReplay(combat);
  defineGates(combat);
  defineSweep(combat);
  defineGuard(combat);
  defineConform(combat);
  defineIssue(combat);
  definePlay(combat);
  defineSubmit(combat);
  defineLadder(combat);
}
