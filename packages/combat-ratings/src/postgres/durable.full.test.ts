import fs, { cpSync, mkdtempSync, readlinkSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { playOut } from "../testing/matches.ts";
import { openStore } from "./index.ts";

test("a power cut, which keeps only what was synced, loses no acknowledged match", async () => {
  const root = fs.realpathSync(mkdtempSync(join(tmpdir(), "tickwork-")));
  const [database, disk] = [join(root, "store"), join(root, "disk")];
  await (await openStore({ database })).close();
  cpSync(database, disk, { recursive: true });

  // `disk` gets a file's bytes only when that file is synced.
  const synced = [];
  const sync = fs.fsyncSync;
  const spy = vi.spyOn(fs, "fsyncSync").mockImplementation((descriptor) => {
    const file = readlinkSync(`/proc/self/fd/${descriptor}`);
    synced.push(file);
    if (fs.fstatSync(descriptor).isFile()) cpSync(file, file.replace(database, disk));
    sync(descriptor);
  });
  syncBuiltinESMExports();
  const store = await openStore({ database });
  onTestFinished(() => store.close().finally(() => rmSync(root, { recursive: true })));
  for (let match = 0; match < 3; match++) {
    synced.length = 0;
    expect(await playOut(store, "ada", "bo")).toHaveProperty("ok");
    expect(synced.filter((file) => file.includes("pg_wal/")).length).toBeGreaterThanOrEqual(2);
  }
  spy.mockRestore();
  syncBuiltinESMExports();

  const restarted = await openStore({ database: disk, create: false });
  const rebuilt = await restarted.rebuild().finally(() => restarted.close());
  expect(rebuilt).toMatchObject({ records: 3, ratings: [], payouts: [] });
});
