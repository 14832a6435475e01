import { availableParallelism, hostname } from "node:os";
import { serialize } from "node:v8";
import { type Job, UnrecoverableError, Worker } from "bullmq";
import { Tinypool } from "tinypool";
import { failed, type Outcome } from "../outcome.ts";
import { Recent } from "../recent.ts";
import { inSharedMemory, type RangeRequest } from "../serve.ts";
import { type ConnectionOptions, connect, serverOf } from "./connection.ts";
import {
  BEAT_MILLISECONDS,
  deliver,
  jobKey,
  PREFIX,
  type QueuedRange,
  queueName,
  rangeSchema,
} from "./protocol.ts";
import { enrol, withdraw } from "./roster.ts";

export interface QueueWorkerOptions extends ConnectionOptions {
  /** A module whose default export is `serve(tasks)`. */
  readonly worker: URL;
  /** Default: one for each core. */
  readonly threads?: number;
}

export interface QueueWorker {
  /** The host and the process id, as commands name this worker. */
  readonly name: string;
  readonly threads: number;
  /** Finishes the ranges in hand, and leaves. */
  close(): Promise<void>;
}

/** Ranges run on threads, so this thread is always free to renew a lock, and locks can be short. */
const STALLS = { lockDuration: 8000, stalledInterval: 2000, maxStalledCount: 3 };

/** Does the ranges that commands queue on a Redis server, until it is closed. */
export async function serveQueue(options: QueueWorkerOptions): Promise<QueueWorker> {
  const { url, version, threads = availableParallelism(), onNotice = () => {} } = options;
  const redis = await connect(url);
  const member = { name: `${hostname()}/${process.pid}`, version, threads };
  await enrol(redis, member).catch((error: Error) => {
    redis.disconnect();
    throw new Error(`Cannot use ${serverOf(url)}: ${error.message}`);
  });
  const pool = new Tinypool({
    filename: options.worker.href,
    minThreads: threads,
    maxThreads: threads,
  });
  const jobs = new Recent<Uint8Array>();

  const reply = ({ jobId, from }: QueuedRange, outcome: Outcome): Promise<void> =>
    deliver(redis, jobId, serialize([from, outcome]));

  async function fetchJob(jobId: string): Promise<Uint8Array> {
    const bytes = await redis.getBuffer(jobKey(jobId));
    if (!bytes) throw new Error("The job has ended.");
    return inSharedMemory(bytes);
  }

  async function doRange({ data }: Job): Promise<void> {
    const { data: range } = rangeSchema.safeParse(data);
    if (!range) throw new UnrecoverableError("This is no range of a job.");
    // Its command has finished, or was abandoned.
    if (!(await redis.exists(jobKey(range.jobId)))) return;
    const job = await jobs.get(range.jobId, () => fetchJob(range.jobId));
    await reply(range, await pool.run({ ...range, job } satisfies RangeRequest));
  }

  const worker = new Worker(queueName(version), doRange, {
    ...STALLS,
    connection: redis,
    prefix: PREFIX,
    concurrency: threads,
    runRetryDelay: 1000,
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 0 },
  });
  const complain = (error: Error): void => {
    if (redis.status === "ready") onNotice(error.message);
  };
  worker.on("error", complain).on("failed", (job, error) => {
    complain(error);
    const { data: range } = rangeSchema.safeParse(job?.data);
    // `finishedOn` is set once BullMQ has given the range up.
    if (range && job?.finishedOn)
      reply(range, failed(new Error(`Worker ${member.name} failed: ${error.message}`))).catch(
        complain,
      );
  });

  let wasReady = true;
  const beat = setInterval(() => {
    const isReady = redis.status === "ready";
    if (isReady !== wasReady)
      onNotice(`${serverOf(url)} ${isReady ? "is back" : "has gone. Waiting for it"}.`);
    wasReady = isReady;
    if (isReady) enrol(redis, member).catch(complain);
  }, BEAT_MILLISECONDS);

  return {
    name: member.name,
    threads,
    async close(): Promise<void> {
      clearInterval(beat);
      const isReady = redis.status === "ready";
      if (isReady) await withdraw(redis, member);
      await worker.close(!isReady);
      await pool.destroy();
      redis.disconnect();
    },
  };
}
