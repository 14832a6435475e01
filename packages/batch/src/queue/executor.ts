import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { deserialize, serialize } from "node:v8";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { unlessAborted } from "../abort.ts";
import type { Outcome } from "../outcome.ts";
import { type Range, Ranges } from "../ranges.ts";
import type { Batch, Executor, RunOptions } from "../task.ts";
import { type ConnectionOptions, connect, serverOf } from "./connection.ts";
import {
  BEAT_MILLISECONDS,
  jobKey,
  PREFIX,
  partsKey,
  type QueuedRange,
  queueName,
} from "./protocol.ts";
import { members } from "./roster.ts";

export interface QueueOptions extends ConnectionOptions {
  /** How long to wait for a worker, or for a server that has gone. Default 30. */
  readonly patienceSeconds?: number;
  /** How long a job outlives a command that was killed. Default 300. */
  readonly expirySeconds?: number;
}

const RANGE_MILLISECONDS = 250;
const POLL_SECONDS = 0.25;
const NOTICE_MILLISECONDS = 3000;
const PARTS_PER_READ = 256;

/** Runs batches on the workers of a Redis server. Rejects if it cannot reach the server. */
export async function onQueue(options: QueueOptions): Promise<Executor> {
  return new QueueExecutor(await connect(options.url), options);
}

class QueueExecutor implements Executor {
  private readonly redis: Redis;
  private readonly queue: Queue<QueuedRange>;
  private readonly options: Required<QueueOptions>;
  private readonly server: string;
  private readonly refused = new Set<string>();

  constructor(redis: Redis, options: QueueOptions) {
    const { patienceSeconds = 30, expirySeconds = 300, onNotice = () => {} } = options;
    this.options = { ...options, patienceSeconds, expirySeconds, onNotice };
    this.redis = redis;
    this.server = serverOf(options.url);
    this.queue = new Queue(queueName(options.version), {
      connection: redis,
      prefix: PREFIX,
      streams: { events: { maxLen: 0 } },
      defaultJobOptions: { attempts: 3, removeOnComplete: true, removeOnFail: true },
    });
    // A lost connection shows as a command that does not return.
    this.queue.on("error", () => {});
  }

  async run(batch: Batch, options: RunOptions = {}): Promise<void> {
    const { signal } = options;
    const jobId = randomUUID();
    const job = serialize(batch.job);
    const ranges = new Ranges(batch, options);
    const out = new Map<number, Range>();
    let threads = 0;
    let beatDue = 0;
    try {
      while (ranges.left > 0 || out.size > 0) {
        const toQueue: Range[] = [];
        if (performance.now() >= beatDue) {
          threads = await this.awaitWorkers(signal);
          await this.answer(this.renew(jobId, job), signal);
          // A restart can lose the server's last writes. BullMQ ignores the ids that it still has.
          toQueue.push(...out.values());
          beatDue = performance.now() + BEAT_MILLISECONDS;
        }
        // Two ranges a thread, so that none idles while a part travels.
        while (ranges.left > 0 && out.size < 2 * threads) {
          const range = ranges.take(RANGE_MILLISECONDS, threads);
          out.set(range.from, range);
          toQueue.push(range);
        }
        const replies = await this.answer(this.exchange(jobId, batch.task, toQueue), signal);
        for (const [from, outcome] of replies) {
          const range = out.get(from);
          out.delete(from);
          // A range that was thought lost can come back twice.
          if (range) ranges.finish(range, outcome);
        }
      }
    } finally {
      await this.forget(jobId, [...out.values()]);
    }
  }

  async close(): Promise<void> {
    this.redis.disconnect();
    await this.queue.close();
  }

  /** The threads that serve this version. If there are none, says so and waits for some. */
  private async awaitWorkers(signal?: AbortSignal): Promise<number> {
    const { version, patienceSeconds, onNotice } = this.options;
    const deadline = performance.now() + 1000 * patienceSeconds;
    for (let look = 0; ; look++) {
      let threads = 0;
      for (const member of await this.answer(members(this.redis), signal)) {
        if (member.version === version) threads += member.threads;
        else if (!this.refused.has(member.name)) {
          this.refused.add(member.name);
          onNotice(
            `Refusing worker ${member.name}: it has version ${member.version}, not ${version}.`,
          );
        }
      }
      if (threads > 0) return threads;
      const lack = `No worker of version ${version} serves ${this.server}.`;
      if (performance.now() >= deadline) throw new Error(lack);
      if (look === 0) onNotice(`${lack} Waiting up to ${patienceSeconds} s for one.`);
      await unlessAborted(sleep(1000 * POLL_SECONDS), signal);
    }
  }

  private async renew(jobId: string, job: Buffer): Promise<void> {
    const { expirySeconds } = this.options;
    if (await this.redis.expire(jobKey(jobId), expirySeconds)) return;
    await this.redis.set(jobKey(jobId), job, "EX", expirySeconds);
  }

  /** Queues ranges, then gives the outcomes that have come, after a short wait for the first. */
  private async exchange(
    jobId: string,
    task: string,
    ranges: Range[],
  ): Promise<[number, Outcome][]> {
    const jobs = ranges.map((range) => ({
      name: task,
      data: { jobId, task, ...range },
      opts: { jobId: rangeId(jobId, range) },
    }));
    if (jobs.length > 0) await this.queue.addBulk(jobs);
    const [first, more] = await Promise.all([
      this.redis.blpopBuffer(partsKey(jobId), POLL_SECONDS),
      this.redis.lpopBuffer(partsKey(jobId), PARTS_PER_READ),
    ]);
    return [...(first?.slice(1) ?? []), ...(more ?? [])].map((bytes) => deserialize(bytes));
  }

  /** Waits only briefly, because what a lost server keeps will expire. */
  private async forget(jobId: string, ranges: Range[]): Promise<void> {
    const removals = Promise.allSettled([
      this.redis.del(jobKey(jobId), partsKey(jobId)),
      ...ranges.map((range) => this.queue.remove(rangeId(jobId, range))),
    ]);
    await Promise.race([removals, sleep(NOTICE_MILLISECONDS, undefined, { ref: false })]);
  }

  /** Awaits the server, with a notice if it is slow and an error if it stays away. */
  private async answer<Reply>(reply: Promise<Reply>, signal?: AbortSignal): Promise<Reply> {
    const { patienceSeconds, onNotice } = this.options;
    const silent = `${this.server} does not answer.`;
    const notice = setTimeout(
      onNotice,
      NOTICE_MILLISECONDS,
      `${silent} Waiting up to ${patienceSeconds} s.`,
    );
    let limit: NodeJS.Timeout | undefined;
    const overdue = new Promise<never>((_, reject) => {
      limit = setTimeout(() => reject(new Error(silent)), 1000 * patienceSeconds);
    });
    try {
      return await unlessAborted(Promise.race([reply, overdue]), signal);
    } finally {
      clearTimeout(notice);
      clearTimeout(limit);
    }
  }
}

function rangeId(jobId: string, { from }: Range): string {
  return `${jobId}-${from}`;
}
