// What a command and its workers keep in Redis. BullMQ carries only the bounds of each range.
import type { Redis } from "ioredis";
import { z } from "zod";

export const PREFIX = "tickwork";

/** Versions may disagree on a result, so each has a queue of its own. */
export const queueName = (version: string): string => `ranges-${version}`;

/** The serialised job. It lives only while its command renews it. */
export const jobKey = (jobId: string): string => `${PREFIX}:job:${jobId}`;

/** A list of serialised `[from, outcome]`. */
export const partsKey = (jobId: string): string => `${PREFIX}:parts:${jobId}`;

/** How often a command renews its job, and a worker its place on the roster. */
export const BEAT_MILLISECONDS = 2000;

export const rangeSchema = z.strictObject({
  jobId: z.uuid(),
  task: z.string(),
  from: z.int().min(0),
  to: z.int().min(1),
});
export type QueuedRange = z.infer<typeof rangeSchema>;

/** Parts expire with their job, and one that comes after the job's end is dropped. */
const DELIVER = `
  local left = redis.call("PTTL", KEYS[1])
  if left <= 0 then return end
  redis.call("RPUSH", KEYS[2], ARGV[1])
  redis.call("PEXPIRE", KEYS[2], left)`;

export async function deliver(redis: Redis, jobId: string, bytes: Buffer): Promise<void> {
  await redis.eval(DELIVER, 2, jobKey(jobId), partsKey(jobId), bytes);
}
