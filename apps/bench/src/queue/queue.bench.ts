import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { startRedis } from "../../../../packages/batch/src/testing/redis.ts";
import { banner } from "../loop/graphs.ts";
import { race, report, tickwork } from "../measure.ts";

const file = "apps/bench/dist/banner.json";
writeFileSync(file, JSON.stringify(banner(1000)));
const job = ["loop", "sim", file, "--runs", "2500000", "--steps", "1000", "--json"];

const redis = await startRedis();
const worker = spawn(process.execPath, ["apps/cli/dist/main.js", "worker", "--queue", redis.url]);
await once(worker.stderr, "data");

/** The server's processor time in seconds, its traffic in bytes, and the ranges queued. */
async function counters(): Promise<number[]> {
  const info = await redis.client.info("everything");
  const sum = (pattern: RegExp): number =>
    Array.from(info.matchAll(pattern)).reduce((total, match) => total + Number(match[1]), 0);
  return [
    sum(/^used_cpu_(?:sys|user):([\d.]+)/gm),
    sum(/^total_net_(?:in|out)put_bytes:(\d+)/gm),
    sum(/^cmdstat_rpush:calls=(\d+)/gm),
  ];
}

try {
  const outputs = new Set<string>();
  const before = await counters();
  const seconds = race(
    {
      threads: () => outputs.add(tickwork(...job).stdout),
      queue: () => outputs.add(tickwork(...job, "--queue", redis.url).stdout),
    },
    2,
  );
  assert.equal(outputs.size, 1);
  const [cpu, bytes, ranges] = (await counters()).map((value, i) => value - before[i]);
  report("2.5 million runs of 1,000 pulls, local threads", seconds.threads, "s");
  report("  through Redis, with one worker on the same cores", seconds.queue, "s");
  report("  queue / threads", seconds.queue / seconds.threads, "x", "1.2 or less");
  report("Redis's processor time for a range, idling included", (1000 * cpu) / ranges, "ms");
  report("Redis's traffic for a range", bytes / ranges / 1000, "kB");
} finally {
  worker.kill("SIGKILL");
  await redis.close();
}
