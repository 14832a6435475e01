import type { Command } from "commander";
import { defineCheck } from "./check.ts";
import { defineExplore } from "./explore.ts";
import { defineExport } from "./export.ts";
import { definePlay } from "./play/index.ts";
import { defineReplay } from "./replay.ts";
import { defineTest } from "./test.ts";

export function define(story: Command): void {
  defineCheck(story);
  definePlay(story);
  defineTest(story);
  defineExplore(story);
  defineReplay(story);
  defineExport(story);
}
