import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { storeSuite } from "../testing/suite.ts";
import { openStore } from "./index.ts";

const root = mkdtempSync(join(tmpdir(), "tickwork-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

describe("on PGlite", () => {
  const database = join(root, "a store");
  storeSuite(() => database);

  test("a folder that is open is refused", async () => {
    await expect(openStore({ database, waitMs: 0 })).rejects.toThrow(
      `in use by process ${process.pid}`,
    );
  });

  // A PGlite on another PostgreSQL could not open users' folders without a migration.
  test("version 1 of the folder holds this PostgreSQL's files", () => {
    expect(readFileSync(join(database, "data-v1/PG_VERSION"), "utf8")).toBe("19\n");
  });
});

test.each([
  ["data-v2", "A newer Tickwork"],
  ["data-v1", "lost files"],
  ["photos", "holds other files"],
])("a folder with only %s in it is refused, untouched", async (name, words) => {
  const database = mkdtempSync(join(root, "x"));
  mkdirSync(join(database, name));
  writeFileSync(join(database, name, "file"), "");
  await expect(openStore({ database })).rejects.toThrow(words);
  expect(readdirSync(database, { recursive: true })).toEqual([name, join(name, "file")]);
});

test.each([
  "mysql://ada:secret@127.0.0.1/db",
  "postgres:/ada:secret@127.0.0.1/db",
  "ada:secret@127.0.0.1/db",
  "host=127.0.0.1 password=secret",
  "postgres://ada:1/secret@127.0.0.1/db",
  "postgres://ada:1?secret@127.0.0.1/db",
  "postgres://ada:se#cret@127.0.0.1/db",
])("the bad address %s is refused without being repeated", async (database) => {
  const error = await openStore({ database }).catch((each) => each);
  expect(error.problems).toEqual([
    { code: "bad-address", message: expect.not.stringContaining("cret") },
  ]);
});
