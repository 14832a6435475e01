// The workers that are alive, so that a command knows how much to queue, and when nobody listens.
import type { Redis } from "ioredis";
import { z } from "zod";
import { BEAT_MILLISECONDS, PREFIX } from "./protocol.ts";

/** A sorted set, scored by when each entry lapses. Every version reads it, so its form is fixed. */
const ROSTER = `${PREFIX}:workers`;
const LAPSE_MILLISECONDS = 5 * BEAT_MILLISECONDS;

const memberSchema = z.object({ name: z.string(), version: z.string(), threads: z.int().min(1) });
export type Member = z.infer<typeof memberSchema>;

/** The server's clock, because those of the machines may differ. */
async function now(redis: Redis): Promise<number> {
  const [seconds, microseconds] = await redis.time();
  return Number(seconds) * 1000 + Math.floor(Number(microseconds) / 1000);
}

export async function enrol(redis: Redis, member: Member): Promise<void> {
  const time = await now(redis);
  await Promise.all([
    redis.zremrangebyscore(ROSTER, 0, time),
    redis.zadd(ROSTER, time + LAPSE_MILLISECONDS, JSON.stringify(member)),
    redis.pexpire(ROSTER, LAPSE_MILLISECONDS),
  ]);
}

export async function withdraw(redis: Redis, member: Member): Promise<void> {
  await redis.zrem(ROSTER, JSON.stringify(member));
}

export async function members(redis: Redis): Promise<Member[]> {
  const entries = await redis.zrangebyscore(ROSTER, await now(redis), "+inf");
  return entries.map((entry) => memberSchema.parse(JSON.parse(entry)));
}
