// `sslmode` as libpq defines it. The driver alone takes every mode but `disable` for `verify-full`.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { ConnectionOptions } from "node:tls";
import { ProblemError, quote } from "@tickwork/documents";

/** Whether each attempt uses TLS, in the order that they are made. */
const MODES = new Map([
  ["disable", [false]],
  ["allow", [false, true]],
  ["prefer", [true, false]],
  ["require", [true]],
  ["verify-ca", [true]],
  ["verify-full", [true]],
]);

export interface Attempt {
  readonly connectionString: string;
  readonly ssl?: false | ConnectionOptions;
}

function refuse(message: string): never {
  throw new ProblemError({ code: "bad-address", message });
}

/** The ways to connect that an address allows, best first. */
export function attemptsOf(address: string): Attempt[] {
  const url = new URL(address);
  const query = url.searchParams;
  // These two spellings are the driver's own.
  if (query.get("sslmode") === "no-verify" || (query.has("ssl") && !query.has("sslmode")))
    return [{ connectionString: address }];
  const take = (name: string): string | undefined => {
    const value = query.get(name) ?? process.env[`PG${name.toUpperCase()}`];
    query.delete(name);
    return value || undefined;
  };
  const fileOf = (name: string, usual: string): string => {
    const { APPDATA } = process.env;
    const home = APPDATA ? join(APPDATA, "postgresql") : join(homedir(), ".postgresql");
    return take(name) ?? join(home, usual);
  };
  const isRootNamed = query.has("sslrootcert");
  const root = fileOf("sslrootcert", "root.crt");
  const [ca, cert, key] = [
    root,
    fileOf("sslcert", "postgresql.crt"),
    fileOf("sslkey", "postgresql.key"),
  ].map((file) => (file !== "system" && existsSync(file) ? readFileSync(file) : undefined));
  const mode = take("sslmode") ?? (isRootNamed || root === "system" ? "verify-full" : "prefer");
  const usesTls =
    MODES.get(mode) ??
    refuse(`sslmode is one of ${[...MODES.keys()].join(", ")}, not ${quote(mode)}.`);
  if (root === "system" && mode !== "verify-full")
    refuse("sslrootcert=system needs sslmode=verify-full.");
  const needsRoot = mode === "verify-ca" || (mode === "verify-full" && isRootNamed);
  if (needsRoot && !ca && root !== "system")
    refuse(`sslmode=${mode} needs a root certificate, and there is no file ${root}.`);

  query.delete("ssl");
  const host = query.get("host") || decodeURIComponent(url.hostname) || process.env.PGHOST;
  const ssl: ConnectionOptions = {
    ca,
    cert,
    key,
    ...(mode === "verify-full"
      ? { host: host?.replace(/^\[|\]$/g, "") }
      : { rejectUnauthorized: ca !== undefined, checkServerIdentity: () => undefined }),
  };
  return (host?.startsWith("/") ? [false] : usesTls).map((isTls) => ({
    connectionString: url.href,
    ssl: isTls && ssl,
  }));
}
