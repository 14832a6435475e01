import { Redis } from "ioredis";

export interface ConnectionOptions {
  /** `redis://` or `rediss://`, with any user, password and database number. */
  readonly url: string;
  /** Commands and workers meet only if this is the same. */
  readonly version: string;
  /** Takes a line about a delay or a refusal. */
  readonly onNotice?: (text: string) => void;
}

const CONNECT_MILLISECONDS = 10_000;
const RECONNECT_MILLISECONDS = 500;

/** The server as a message names it, without the password. */
export function serverOf(url: string): string {
  return `Redis at ${new URL(url).host}`;
}

/** Fails at once if the server is not there. Once connected, commands wait out a restart. */
export async function connect(url: string): Promise<Redis> {
  let connected = false;
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (connected ? RECONNECT_MILLISECONDS : null),
    disconnectTimeout: 0,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(reject, CONNECT_MILLISECONDS, new Error("it does not answer"));
      // The event has the cause; `connect` says only that the connection closed.
      redis.on("error", reject).connect().then(resolve, reject);
    });
  } catch (cause) {
    redis.disconnect();
    const { message, code } = cause as NodeJS.ErrnoException;
    throw new Error(`Cannot use ${serverOf(url)}: ${message || code}`);
  } finally {
    clearTimeout(timer);
  }
  connected = true;
  return redis;
}
