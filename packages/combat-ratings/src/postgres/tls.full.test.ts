import { spawnSync } from "node:child_process";
import { afterAll, expect, test } from "vitest";
import { startPostgres } from "../testing/server.ts";
import { connect } from "./server.ts";

const [plain, secure] = [await startPostgres(), await startPostgres({ tls: true })];
afterAll(() => Promise.all([plain.close(), secure.close()]));
const addresses = [await plain.create(), await secure.create()];
const IS_SECURE = "SELECT to_json(ssl) FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

async function ours(address) {
  const database = await connect(address).catch(() => undefined);
  return database ? String(await database.query(IS_SECURE).finally(database.close)) : "";
}

test.each(["", "disable", "allow", "prefer", "require", "verify-ca", "verify-full", "requier"])(
  "sslmode=%s connects, and uses TLS, just where psql does",
  async (mode) => {
    const roots = mode ? ["", `&sslrootcert=${secure.certificate}`] : [""];
    for (const base of [...addresses, addresses[1].replace("127.0.0.1", "localhost")])
      for (const root of roots) {
        const address = mode ? `${base}?sslmode=${mode}${root}` : base;
        const psql = spawnSync("psql", [address, "-XAtc", IS_SECURE], { encoding: "utf8" });
        expect(await ours(address), address).toBe(psql.stdout.trim());
      }
  },
);

test("require takes a server's own certificate, and never goes without TLS", async () => {
  const seen = await Promise.all(addresses.map((base) => ours(`${base}?sslmode=require`)));
  expect(seen).toEqual(["", "true"]);
});
