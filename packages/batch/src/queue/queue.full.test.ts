import { Queue } from "bullmq";
import { expect, onTestFinished, test } from "vitest";
import { startRedis } from "../testing/redis.ts";
import { onQueue, serveQueue } from "./index.ts";

const SOON = { timeout: 60_000 };
const worker = new URL("../testing/worker.ts", import.meta.url);

/** Each is closed after the test, last first. */
function owned(resource) {
  onTestFinished(() => resource.close());
  return resource;
}

async function setUp({ workerVersion = "1.0.0", ...options } = {}) {
  const redis = owned(await startRedis());
  const { url } = redis;
  const notices = [];
  const onNotice = (text) => notices.push(text);
  const serving = owned(
    await serveQueue({ url, version: workerVersion, worker, threads: 2, onNotice }),
  );
  const executor = owned(await onQueue({ url, version: "1.0.0", onNotice, ...options }));
  const run = async (job, count, { task = "items", rangeMax, ...runOptions } = {}) => {
    const parts = [];
    await executor.run(
      { task, job, count, rangeMax, accept: (part) => parts.push(part) },
      runOptions,
    );
    return parts.flat().map(({ item }) => item);
  };
  return { redis, serving, notices, run };
}

/** The keys beyond the roster and BullMQ's own bookkeeping for the queue. */
async function leftIn({ client }) {
  const keys = await client.keys("*");
  return keys.filter((key) => !/:(workers|meta|id|events|marker|stalled-check)$/.test(key));
}

test("parts arrive in order, the job travels once, and nothing of it stays", async () => {
  const { redis, run } = await setUp();
  const padding = "x".repeat(1_000_000);
  expect(await run({ spin: 0.2, padding }, 500, { rangeMax: 5 })).toEqual([...Array(500).keys()]);
  const stats = await redis.client.info("stats");
  for (const way of ["input", "output"])
    expect(Number(new RegExp(`total_net_${way}_bytes:(\\d+)`).exec(stats)[1])).toBeLessThan(
      2_000_000,
    );
  await expect.poll(() => leftIn(redis), SOON).toEqual([]);
  expect(await redis.client.xlen("tickwork:ranges-1.0.0:events")).toBeLessThan(10);
});

test("two jobs at once get their own parts", async () => {
  const { run } = await setUp();
  const lengths = (await Promise.all([run({}, 30), run({}, 70)])).map((items) => items.length);
  expect(lengths).toEqual([30, 70]);
});

test("the lowest failing item is reported with its fields, and the job is removed", async () => {
  const { redis, run } = await setUp();
  await expect(run({ failFrom: 40 }, 500)).rejects.toMatchObject({
    message: "item 40",
    code: "broken",
  });
  await expect(run({}, 1, { task: "../worker.ts" })).rejects.toThrow('no task "../worker.ts"');
  await expect.poll(() => leftIn(redis), SOON).toEqual([]);
});

test("a range that its thread keeps failing at fails the job, by the worker's name", async () => {
  const { serving, run } = await setUp();
  await expect(run({ unsendable: true }, 1)).rejects.toThrow(`Worker ${serving.name} failed`);
});

test("aborting removes the job", async () => {
  const { redis, run } = await setUp();
  const controller = new AbortController();
  const options = {
    signal: controller.signal,
    onProgress: () => controller.abort(new Error("stop")),
  };
  await expect(run({ spin: 1 }, 1e9, options)).rejects.toThrow("stop");
  await expect.poll(() => leftIn(redis), SOON).toEqual([]);
});

test("a worker discards an entry that is no range, and goes on", async () => {
  const { redis, notices, run } = await setUp();
  const queue = owned(new Queue("ranges-1.0.0", { connection: redis.client, prefix: "tickwork" }));
  await queue.add("items", { file: "worker.ts" });
  expect(await run({}, 3)).toEqual([0, 1, 2]);
  expect(notices).toEqual(["This is no range of a job."]);
  await expect.poll(() => leftIn(redis), SOON).toEqual([]);
});

test("a worker of another version is refused by name", async () => {
  const { serving, notices, run } = await setUp({ workerVersion: "1.1.0", patienceSeconds: 2 });
  await expect(run({}, 1)).rejects.toThrow(/^No worker of version 1.0.0 serves Redis at 127/);
  expect(notices).toEqual([
    `Refusing worker ${serving.name}: it has version 1.1.0, not 1.0.0.`,
    expect.stringContaining("Waiting up to 2 s"),
  ]);
});

test("a server that comes back empty is given the job again", async () => {
  const { redis, run } = await setUp();
  let restart;
  const onProgress = (done) => {
    if (done > 100) restart ??= redis.kill().then(redis.start);
  };
  expect(await run({ spin: 1 }, 2000, { onProgress })).toEqual([...Array(2000).keys()]);
  expect(restart).toBeDefined();
});

test("a server that stays away gets a notice, then an error", async () => {
  const { redis, notices, run } = await setUp({ patienceSeconds: 5, expirySeconds: 200 });
  const running = run({ spin: 1 }, 1e9);
  await expect.poll(() => redis.client.keys("tickwork:job:*"), SOON).toHaveLength(1);
  const [key] = await redis.client.keys("tickwork:job:*");
  expect(await redis.client.ttl(key)).toSatisfy((seconds) => seconds > 0 && seconds <= 200);
  await redis.kill();
  await expect(running).rejects.toThrow(/^Redis at [\d.:]+ does not answer\.$/);
  expect(notices).toContainEqual(expect.stringContaining("does not answer. Waiting up to 5 s"));
});
