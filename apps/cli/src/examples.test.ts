import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, tickworkJson } from "./testing/cli.ts";

test("examples copies the starter files, and keeps one that was edited", async () => {
  const cwd = scratch();
  const name = join("loop", "hard-pity.json");
  const { copied } = await tickworkJson(["examples"], { cwd });
  expect(copied).toContain(name);
  expect(copied.filter((file) => file.includes("vectors"))).toEqual([]);
  writeFileSync(join(cwd, "examples", name), "mine");
  expect((await tickworkJson(["examples"], { cwd })).copied).toEqual([]);
  expect(readFileSync(join(cwd, "examples", name), "utf8")).toBe("mine");
});
