import { ProblemError } from "@tickwork/documents";
import type { Pool, PoolClient } from "pg";
import { type Database, peer, type Query } from "./database.ts";
import { attemptsOf } from "./tls.ts";

const CONNECT_MS = 10_000;
const STATEMENT_MS = 60_000;
/** A process that freezes while it settles holds its players' rows for no longer than this. */
const IDLE_MS = 30_000;

/** The server as a message names it, without the password. */
function nameOf(address: string): string {
  const url = /^postgres(ql)?:\/\//i.test(address) ? URL.parse(address) : null;
  // A bare / ? or # in a password ends the host early, and the rest would pass for other parts.
  const isCut = url?.username === "" && /^[^/]*\/\/[^/?#]*:.*@/.test(address);
  if (url && !isCut && !`${url.pathname}${url.hash}`.includes("@")) {
    return url.host || "the default host";
  }
  throw new ProblemError({
    code: "bad-address",
    message:
      "Expected an address such as postgres://user:password@host:5432/database. Write / ? # in a password as %2F %3F %23.",
  });
}

/** A pool that has connected once, in the first way that the address allows and the server takes. */
async function poolFor(address: string): Promise<Pool> {
  const { default: pg } = await peer("pg", import("pg"));
  const reasons = new Set<string | undefined>();
  let cause: NodeJS.ErrnoException | undefined;
  for (const attempt of attemptsOf(address)) {
    const pool = new pg.Pool({
      ...attempt,
      connectionTimeoutMillis: CONNECT_MS,
      query_timeout: STATEMENT_MS,
      keepAlive: true,
    });
    // A lost connection also fails the statement that next needs it, which is where it is reported.
    const ignore = (): void => {};
    pool.on("error", ignore).on("connect", (client) => client.on("error", ignore));
    try {
      (await pool.connect()).release();
      return pool;
    } catch (error) {
      await pool.end();
      cause = error as NodeJS.ErrnoException;
      reasons.add(cause.message || cause.code);
      if (/timeout/.test(cause.message)) break;
    }
  }
  if (reasons.size > 1) reasons.delete("The server does not support SSL connections");
  throw new Error([...reasons].join("; "), { cause });
}

export async function connect(address: string): Promise<Database> {
  const name = nameOf(address);
  const failed = (cause: NodeJS.ErrnoException): never => {
    if (cause instanceof ProblemError) throw cause;
    throw new Error(`PostgreSQL at ${name} failed: ${cause.message || cause.code}.`, { cause });
  };
  const pool = await poolFor(address).catch(failed);
  const queryOn =
    (client: Pool | PoolClient): Query =>
    async (text, params = []) => {
      const result = await client
        .query({ text, values: [...params], rowMode: "array" })
        .catch(failed);
      return result.rows.map(([value]) => value);
    };

  return {
    query: queryOn(pool),
    async transaction(isolation, work) {
      const client = await pool.connect().catch(failed);
      let isCommitted = false;
      try {
        const limit = `SET LOCAL idle_in_transaction_session_timeout = ${IDLE_MS}`;
        await client.query(`BEGIN ISOLATION LEVEL ${isolation}; ${limit}`).catch(failed);
        const result = await work(queryOn(client));
        await client.query("COMMIT").catch(failed);
        isCommitted = true;
        return result;
      } finally {
        // Closing the connection rolls back, and works even where a ROLLBACK would hang.
        client.release(!isCommitted);
      }
    },
    close: () => pool.end(),
  };
}
