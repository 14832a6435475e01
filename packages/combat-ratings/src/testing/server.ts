import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "../postgres/server.ts";

export const PASSWORD = "hunter-two";
const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65_534;

export interface ScratchPostgres {
  readonly certificate: string;
  /** Makes a database, and gives its address. `settings` are those of CREATE DATABASE. */
  create(settings?: string): Promise<string>;
  /** Ends the server as a crash would, so that it has to recover. */
  crash(): Promise<void>;
  /** Starts it again, on the same port and files. */
  start(): Promise<void>;
  close(): Promise<void>;
}

/** Debian keeps the server's programs off the PATH. */
function program(name: string): string {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN) : [];
  return versions.map((each) => join(DEBIAN, each, "bin", name)).findLast(existsSync) ?? name;
}

/** A throwaway server on loopback. With `tls` it has a certificate of its own, for "localhost". */
export async function startPostgres({ tls = false } = {}): Promise<ScratchPostgres> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  const cwd = mkdtempSync(join(tmpdir(), "tickwork-postgres-"));
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chownSync(cwd, NOBODY, NOBODY);
  writeFileSync(join(cwd, "password"), PASSWORD);
  const login = ["-U", "tickwork", "--pwfile", "password", "--auth", "scram-sha-256"];
  const setUp = ["-D", "data", "-E", "UTF8", "--locale", "C", "--no-sync", ...login];
  execFileSync(program("initdb"), setUp, { cwd, ...user, stdio: "pipe" });

  const certificate = join(cwd, "data/server.crt");
  if (tls) {
    const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout data/server.key";
    execFileSync("openssl", [...request.split(" "), "-out", certificate], {
      cwd,
      ...user,
      stdio: "pipe",
    });
  }

  let server: ChildProcess | undefined;
  const start = (): Promise<void> =>
    new Promise((resolve, reject) => {
      const args = [
        "-D",
        "data",
        "-h",
        "127.0.0.1",
        "-p",
        String(port),
        "-k",
        "",
        "-c",
        `ssl=${tls}`,
      ];
      server = spawn(program("postgres"), args, { cwd, ...user });
      server.on("error", reject).on("exit", () => reject(new Error("postgres did not start")));
      server.stderr?.on("data", (text) => /ready to accept/.test(text) && resolve());
    });
  const crash = async (): Promise<void> => {
    if (server?.kill("SIGQUIT")) await once(server, "exit");
  };
  await start();

  const address = `postgres://tickwork:${PASSWORD}@127.0.0.1:${port}`;
  let made = 0;
  const create = async (settings = ""): Promise<string> => {
    const [name, admin] = [`store${made++}`, await connect(`${address}/postgres`)];
    await admin.query(`CREATE DATABASE ${name} ${settings}`).finally(admin.close);
    return `${address}/${name}`;
  };
  const close = async (): Promise<void> => {
    await crash();
    rmSync(cwd, { recursive: true, force: true });
  };
  return { certificate, create, crash, start, close };
}
