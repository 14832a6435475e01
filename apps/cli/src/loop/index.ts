import type { Command } from "commander";
import { defineArbitrage } from "./arbitrage.ts";
import { defineCheck } from "./check.ts";
import { defineConvert } from "./convert.ts";
import { defineDiff } from "./diff.ts";
import { defineExact } from "./exact.ts";
import { defineExport } from "./export.ts";
import { defineForecast } from "./forecast.ts";
import { definePlay } from "./play.ts";
import { defineRun } from "./run.ts";
import { defineSensitivity } from "./sensitivity.ts";
import { defineSim } from "./sim.ts";
import { defineSolve } from "./solve.ts";
import { defineSweep } from "./sweep.ts";
import { defineTest } from "./test.ts";

export function define(loop: Command): void {
  defineCheck(loop);
  defineRun(loop);
  definePlay(loop);
  defineSim(loop);
  defineExact(loop);
  defineSweep(loop);
  defineSolve(loop);
  defineSensitivity(loop);
  defineForecast(loop);
  defineArbitrage(loop);
  defineDiff(loop);
  defineTest(loop);
  defineConvert(loop);
  defineExport(loop);
}
