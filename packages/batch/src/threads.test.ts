import { threadId } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { onThreads } from "./index.ts";
import { tasks } from "./testing/worker.ts";

const worker = new URL("./testing/worker.ts", import.meta.url);

async function run(job, count, { inlineMilliseconds = 0, rangeMax, ...options } = {}) {
  const executor = onThreads({ tasks, worker, threads: 2, inlineMilliseconds });
  onTestFinished(() => executor.close());
  const parts = [];
  const accept = (part) => parts.push(part);
  await executor.run({ task: "items", job, count, rangeMax, accept }, options);
  return parts;
}

test("parts arrive in order from the workers, within rangeMax, with rising progress", async () => {
  const progress = [];
  const parts = await run({ spin: 0.2 }, 500, { rangeMax: 7, onProgress: (n) => progress.push(n) });
  expect(parts.flat().map(({ item }) => item)).toEqual([...Array(500).keys()]);
  expect(parts.flat().at(-1).threadId).not.toBe(threadId);
  expect(Math.max(...parts.map((part) => part.length))).toBeLessThanOrEqual(7);
  expect(progress).toEqual(parts.map((part) => part.at(-1).item + 1));
});

test("a job that fits the inline time starts no thread", async () => {
  const parts = await run({}, 500, { inlineMilliseconds: 60_000 });
  expect(new Set(parts.flat().map((done) => done.threadId))).toEqual(new Set([threadId]));
});

test("the lowest failing item is the one reported, with its fields", async () => {
  const failure = { message: "item 40", code: "broken" };
  await expect(run({ spin: 0.2, failFrom: 40 }, 500)).rejects.toMatchObject(failure);
});

test("aborting stops workers in the middle of an item", async () => {
  const controller = new AbortController();
  const onProgress = (done) => done === 3 && controller.abort(new Error("stop"));
  const options = { signal: controller.signal, onProgress, rangeMax: 1 };
  await expect(run({ spin: 1, hangFrom: 3 }, 50, options)).rejects.toThrow("stop");
});

test("an unknown task is refused by name", async () => {
  const batch = { task: "toString", job: {}, count: 1, accept() {} };
  await expect(onThreads({ tasks, worker }).run(batch)).rejects.toThrow('no task "toString"');
});
