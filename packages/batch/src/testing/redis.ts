import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";

export interface ScratchRedis {
  readonly url: string;
  readonly client: Redis;
  /** Ends the server as a crash would. */
  kill(): Promise<void>;
  /** Starts it again, on the same port and files. */
  start(): Promise<void>;
  close(): Promise<void>;
}

/** A throwaway server on loopback. `settings` are further arguments of `redis-server`. */
export async function startRedis(settings: string[] = []): Promise<ScratchRedis> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const dir = mkdtempSync(join(tmpdir(), "tickwork-redis-"));
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--dir", dir, "--save", ""];
  const password = "hunter-two";
  let server: ChildProcess | undefined;

  const start = (): Promise<void> =>
    new Promise((resolve, reject) => {
      server = spawn("redis-server", [...args, "--requirepass", password, ...settings]);
      server.on("error", reject).on("exit", () => reject(new Error("redis-server did not start")));
      server.stdout?.on("data", (text) => /Ready to accept/.test(text) && resolve());
    });
  const kill = async (): Promise<void> => {
    if (server?.kill("SIGKILL")) await once(server, "exit");
  };
  await start();
  const url = `redis://:${password}@127.0.0.1:${port}`;
  const client = new Redis(url, { maxRetriesPerRequest: null }).on("error", () => {});
  const close = async (): Promise<void> => {
    client.disconnect();
    await kill();
    rmSync(dir, { recursive: true, force: true });
  };
  return { url, client, kill, start, close };
}
