import { once } from "node:events";

import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../../../packages/batch/src/testing/redis.ts";
import { MAIN, scratch, start, tickwork } from "./testing/cli.ts";

const SOON = { timeout: 60_000, interval: 10 };
const LONG = "loop sim fixtures/loop/hard-pity.json --runs 500000 --steps 300 --json".split(" ");
const ACTIVE = "tickwork:ranges-*:active";

async function server(settings) {
  const redis = await startRedis(settings);
  onTestFinished(redis.close);
  return redis;
}

function launch(args, redis) {
  const running = start(process.execPath, [MAIN, ...args, "--queue", redis.url]);
  onTestFinished(() => void running.child.kill("SIGKILL"));
  return running;
}

async function startWorker(redis, ...flags) {
  const worker = launch(["worker", "--threads", "1", ...flags], redis);
  expect(await once(worker.child.stderr, "data")).toEqual([expect.stringContaining("is serving")]);
  return worker;
}

async function untilAtWork({ client }) {
  const ranges = async () =>
    Number(await client.get((await client.keys("tickwork:*:id"))[0] ?? "none"));
  await expect.poll(ranges, SOON).toBeGreaterThan(6);
  await expect.poll(() => client.keys(ACTIVE), SOON).toHaveLength(1);
}

let longResult;
async function expectLocalResult({ finished }) {
  const { code, stdout, stderr } = await finished;
  expect(code, stderr).toBe(0);
  longResult ??= await tickwork(LONG);
  expect(stdout).toBe(longResult.stdout);
}

const COMMANDS = [
  "loop sim examples/loop/season.yaml --runs 3000 --series",
  "loop sweep examples/loop/hard-pity.yaml --vary ceiling=2..6:1 --metric p10(ssr)",
  "loop solve examples/loop/idle.yaml --vary growth=1.1..1.6 --target first(owned>=10)=132",
  "loop diff examples/loop/season.yaml examples/loop/season-kinder.yaml --runs 2000",
  // The album is too large for an exact verdict, which would queue nothing.
  "loop test examples/loop/album.yaml --runs 2000 --expect mean(end())<=45",
  "loop sim examples/loop/rpg.yaml --runs 200 --milestones level --ledger gold",
  "loop sim examples/loop/wishes.yaml --runs 2000",
  "loop forecast examples/loop/launch.yaml --runs 2000",
  "loop sensitivity examples/loop/album.yaml --runs 500",
  "gacha sim examples/gacha/spark.yaml --runs 5000",
  "combat gates examples/combat/gates.json --seed 42",
  "story explore examples/story/kite_fair --runs 60",
];

test.each([1, 3])(
  "with %i at work, each batch command prints what it does on threads",
  async (workers) => {
    const cwd = scratch();
    await tickwork(["examples"], { cwd });
    const redis = await server();
    for (let i = 0; i < workers; i++) await startWorker(redis);
    for (const command of COMMANDS) {
      const args = [...command.split(" "), "--json"];
      await redis.client.config("RESETSTAT");
      const queued = await tickwork([...args, "--queue", redis.url], { cwd });
      expect(queued.code, queued.stderr).toBe(0);
      expect(queued).toEqual(await tickwork(args, { cwd }));
      expect(await redis.client.info("commandstats"), command).toContain("cmdstat_rpush");
    }
  },
  900_000,
);

test("a worker plays an engine of your own only if it was started with it", async () => {
  const cwd = scratch();
  await tickwork(["examples"], { cwd });
  const redis = await server();
  const args = ["combat", "gates", "examples/combat/brawl/gates.yaml", "--seed", "42", "--json"];
  const plain = await startWorker(redis);
  const refused = await tickwork([...args, "--queue", redis.url], { cwd });
  expect([refused.code, refused.stderr]).toEqual([
    2,
    expect.stringContaining("was not started with"),
  ]);
  plain.child.kill("SIGTERM");
  await plain.finished;
  await startWorker(redis, "--engine", "fixtures/combat/brawl/engine.mjs");
  expect(await tickwork([...args, "--queue", redis.url], { cwd })).toEqual(
    await tickwork(args, { cwd }),
  );
}, 900_000);

test("a worker killed in the middle of a range changes nothing", async () => {
  const redis = await server();
  const doomed = await startWorker(redis);
  const command = launch(LONG, redis);
  await untilAtWork(redis);
  doomed.child.kill("SIGKILL");
  await startWorker(redis);
  await expectLocalResult(command);
});

test("Redis restarted from its append-only file changes nothing", async () => {
  const redis = await server(["--appendonly", "yes"]);
  await startWorker(redis);
  const command = launch(LONG, redis);
  await untilAtWork(redis);
  await redis.kill();
  await redis.start();
  await expectLocalResult(command);
});

test("with no worker the command says so, and goes on once one starts", async () => {
  const redis = await server();
  const command = launch(LONG, redis);
  expect(await once(command.child.stderr, "data")).toEqual([expect.stringContaining("No worker")]);
  const worker = await startWorker(redis);
  await expectLocalResult(command);
  worker.child.kill("SIGTERM");
  expect((await worker.finished).code).toBe(0);
  expect(await redis.client.exists("tickwork:workers")).toBe(0);
});

test("Ctrl-C removes the job, and a killed command's job is left only to expire", async () => {
  const redis = await server();
  await startWorker(redis);
  const left = async () => (await redis.client.keys("*")).filter((key) => /[\da-f]{8}-/.test(key));
  const interrupted = launch(LONG, redis);
  await untilAtWork(redis);
  interrupted.child.kill("SIGINT");
  expect((await interrupted.finished).code).toBe(130);
  await expect.poll(left, SOON).toEqual([]);

  const killed = launch(LONG, redis);
  await expect.poll(() => redis.client.keys(ACTIVE), SOON).toHaveLength(1);
  killed.child.kill("SIGKILL");
  const lives = async () => Promise.all((await left()).map((key) => redis.client.ttl(key)));
  const expiring = (seconds) =>
    seconds.length === 2 && seconds.every((ttl) => ttl > 0 && ttl <= 300);
  await expect.poll(lives, SOON).toSatisfy(expiring);
});

test("a wrong password or a missing server gives exit 3, and no message shows the password", async () => {
  const redis = await server();
  const attempt = async (url, code, message) => {
    for (const args of [LONG, ["worker"]]) {
      const result = await tickwork(["--debug", ...args, "--queue", url]);
      expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
      expect(result.stderr).not.toContain("hunter");
    }
  };
  await attempt(redis.url.replace("two", "three"), 3, "WRONGPASS");
  await attempt(redis.url.replace("redis", "http"), 2, "redis://localhost:6379");
  await redis.kill();
  await attempt(redis.url, 3, "ECONNREFUSED");
});
