import { type Executor, onThreads } from "@tickwork/batch";
import type { QueueOptions } from "@tickwork/batch/queue";
import type { RangeJob, RunBatch } from "@tickwork/determinism";
import { type Command, Option } from "commander";
import { WORKER } from "../locations.ts";
import { TASKS } from "../tasks.ts";
import { VERSION } from "../version.ts";
import { usageError } from "./errors.ts";
import { Interrupted } from "./exit.ts";
import { wholeNumber } from "./options.ts";
import { note } from "./output.ts";
import { bar, percent } from "./text.ts";

export interface BatchOptions {
  readonly threads?: number;
  readonly queue?: string;
}

/** Adds the flags that say where a command's batches run. */
export function addBatchOptions(
  command: Command,
  queueHelp = "send the work to the workers of this Redis server",
): Command {
  return command
    .addOption(
      new Option(
        "--threads <n>",
        "worker threads; the result is the same (default: one for each core)",
      ).argParser(wholeNumber(1, 256)),
    )
    .option("--queue <url>", queueHelp);
}

/** Checked here, because the argument parser would repeat a bad address with its password. */
export function queueOptions(url: string): QueueOptions {
  if (/^rediss?:\/\/[^/]+(\/\d*)?(\?|$)/.test(url) && URL.canParse(url))
    return { url, version: VERSION, onNotice: note };
  throw usageError(
    "--queue takes an address such as redis://localhost:6379 or rediss://user:password@host:6380/0. Write / ? # in a password as %2F %3F %23.",
  );
}

async function executorFor({ threads, queue }: BatchOptions): Promise<Executor> {
  if (queue === undefined) return onThreads({ tasks: TASKS, worker: WORKER, threads });
  return (await import("@tickwork/batch/queue")).onQueue(queueOptions(queue));
}

/** Lends `work` a way to run batches, with progress on a terminal and Ctrl-C stopping the workers. */
export async function withBatches<Result>(
  options: BatchOptions,
  work: (run: RunBatch) => Promise<Result>,
): Promise<Result> {
  const executor = await executorFor(options);
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(new Interrupted());
  const progress = new Progress();
  const onProgress = (done: number, count: number): void => {
    // The first item runs on this thread and may be long. A listener would make Ctrl-C wait for it.
    if (process.listenerCount("SIGINT", interrupt) === 0) process.on("SIGINT", interrupt);
    progress.show(done / count);
  };
  if (options.queue !== undefined) process.on("SIGINT", interrupt);
  try {
    return await work((batch) => executor.run(batch, { signal: controller.signal, onProgress }));
  } finally {
    progress.clear();
    await executor.close();
    process.off("SIGINT", interrupt);
  }
}

/** Runs a job of one batch, and gives its result. */
export function runJob<Result>(
  options: BatchOptions,
  job: RangeJob<unknown, Result>,
): Promise<Result> {
  return withBatches(options, (run) => run(job)).then(() => job.result());
}

/** A bar on stderr, for work on a terminal that takes over a second. */
export class Progress {
  private due = performance.now() + 1000;
  private shown = false;

  show(fraction: number): void {
    if (!process.stderr.isTTY || performance.now() < this.due) return;
    process.stderr.write(`\r${bar(fraction).padEnd(30, "·")} ${percent(fraction, 0)}\x1b[K`);
    this.due = performance.now() + 100;
    this.shown = true;
  }

  clear(): void {
    if (this.shown) process.stderr.write("\r\x1b[K");
  }
}
