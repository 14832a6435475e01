import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { race, report, tickwork } from "../measure.ts";
import { banner } from "./graphs.ts";

const file = "apps/bench/dist/banner.json";
writeFileSync(file, JSON.stringify(banner(1000)));
const million = ["--runs", "1000000", "--steps", "1000", "--json"];

const outputs = new Set<string>();
const onThreads = (threads: string) => (): unknown =>
  outputs.add(tickwork("loop", "sim", file, ...million, "--threads", threads).stdout);
const seconds = race({ one: onThreads("1"), two: onThreads("2") }, 3);
assert.equal(outputs.size, 1);
report("a million runs of 1,000 pulls, one thread", seconds.one, "s");
report("  two threads", seconds.two, "s");
report("  speed-up", seconds.one / seconds.two, "x", "1.8 or more");
report("  peak memory", tickwork("loop", "sim", file, ...million).megabytes, "MB", "under 500");

// Starting up and summing up take about half a second on one thread, which a longer job dilutes.
const longer = ["--runs", "1000000", "--steps", "5000", "--json"];
const longOn = (threads: string) => (): unknown =>
  tickwork("loop", "sim", file, ...longer, "--threads", threads);
const long = race({ one: longOn("1"), two: longOn("2") }, 1);
report("  speed-up with five times the steps", long.one / long.two, "x", "1.8 or more");

let megabytes = 0;
const { series } = race(
  { series: () => ({ megabytes } = tickwork("loop", "sim", file, ...million, "--series")) },
  1,
);
report("  with --series on five Pools", series, "s");
report("  --series / final values", series / seconds.two, "x", "2 or less");
report("  peak memory with --series", megabytes, "MB");

const start = race(
  {
    bare: () => spawnSync(process.execPath, ["-e", "0"]),
    help: () => spawnSync(process.execPath, ["apps/cli/dist/main.js", "--help"]),
  },
  30,
);
report("--help", start.help * 1000, "ms");
report("  --help / bare Node", start.help / start.bare, "x", "1.5 or less");
