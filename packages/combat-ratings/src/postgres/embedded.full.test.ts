import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { playOut } from "../testing/matches.ts";
import { otherProcess } from "../testing/process.ts";
import { openStore } from "./index.ts";

test("a second process is refused or waits, and takes over whole from one that is killed", async () => {
  const database = mkdtempSync(join(tmpdir(), "tickwork-"));
  onTestFinished(() => rmSync(database, { recursive: true, force: true }));
  const other = await otherProcess(database);
  await other.call("attack", [["ada", "bo"]], 3);
  await expect(openStore({ database, waitMs: 100 })).rejects.toThrow("in use by process");

  const busy = other.call("attack", [["bo", "ada"]], 1e6).catch(() => {});
  const waiting = openStore({ database, waitMs: 120_000 });
  await sleep(500);
  await Promise.all([other.kill(), busy]);
  const store = await waiting;
  expect(await playOut(store, "bo", "ada")).toHaveProperty("ok");
  const { records, ratings, payouts } = await store.rebuild();
  await store.close();
  expect(records).toBeGreaterThanOrEqual(4);
  expect([...ratings, ...payouts]).toEqual([]);
});
