import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
import { serialize } from "node:v8";
import type { Tinypool } from "tinypool";
import { unlessAborted } from "./abort.ts";
import { attempt } from "./outcome.ts";
import { Ranges } from "./ranges.ts";
import { inSharedMemory, type RangeRequest } from "./serve.ts";
import { type Batch, type Executor, prepare, type RunOptions, type Tasks } from "./task.ts";

export interface ThreadOptions {
  readonly tasks: Tasks;
  /** A module whose default export is `serve(tasks)`. */
  readonly worker: URL;
  /** Default: one for each core. */
  readonly threads?: number;
  /** Work that fits in this time is done on the calling thread. Default 400. */
  readonly inlineMilliseconds?: number;
}

/** Long enough for the compiler to warm up, so that the pace can be trusted. */
const TRIAL_MILLISECONDS = 60;
const INLINE_RANGE_MILLISECONDS = 20;
const THREAD_RANGE_MILLISECONDS = 100;

/** Runs batches on worker threads, which start only once a batch proves long enough to repay them. */
export function onThreads(options: ThreadOptions): Executor {
  const { tasks, worker, threads = availableParallelism(), inlineMilliseconds = 400 } = options;
  let pool: Tinypool | undefined;
  let batches = 0;

  async function runInline(batch: Batch, ranges: Ranges, signal?: AbortSignal): Promise<void> {
    const runner = await prepare(tasks, batch.task, batch.job);
    const start = performance.now();
    while (ranges.left > 0) {
      const range = ranges.take(INLINE_RANGE_MILLISECONDS);
      const outcome = attempt(runner, range.from, range.to);
      ranges.finish(range, outcome);
      await setImmediate();
      signal?.throwIfAborted();
      // One thread gains nothing from a worker, unless an item is too long to wait for on an abort.
      const stalls = "part" in outcome && outcome.milliseconds > inlineMilliseconds;
      const tried = performance.now() - start > Math.min(TRIAL_MILLISECONDS, inlineMilliseconds);
      if (stalls || (threads > 1 && tried && ranges.millisecondsLeft > inlineMilliseconds)) return;
    }
  }

  async function runOnPool(batch: Batch, ranges: Ranges, signal?: AbortSignal): Promise<void> {
    const { Tinypool } = await import("tinypool");
    pool ??= new Tinypool({ filename: worker.href, minThreads: threads, maxThreads: threads });
    const workers = pool;
    const job = inSharedMemory(serialize(batch.job));
    const request = { jobId: String(++batches), task: batch.task, job };
    let stopped = false;

    const feed = async (): Promise<void> => {
      while (ranges.left > 0 && !stopped) {
        const range = ranges.take(THREAD_RANGE_MILLISECONDS, threads);
        const outcome = await workers.run({ ...request, ...range } satisfies RangeRequest);
        if (!stopped) ranges.finish(range, outcome);
      }
    };
    try {
      // Two ranges a thread, so that none idles while a part is merged.
      await unlessAborted(Promise.all(Array.from({ length: 2 * threads }, feed)), signal);
    } finally {
      stopped = true;
    }
  }

  return {
    async run(batch: Batch, runOptions: RunOptions = {}): Promise<void> {
      runOptions.signal?.throwIfAborted();
      const ranges = new Ranges(batch, runOptions);
      if (!pool) await runInline(batch, ranges, runOptions.signal);
      if (ranges.left > 0) await runOnPool(batch, ranges, runOptions.signal);
    },
    async close(): Promise<void> {
      const closing = pool;
      pool = undefined;
      await closing?.destroy();
    },
  };
}
