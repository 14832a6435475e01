import { cpSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { FIXTURES, problemsOf } from "../testing/toy.ts";
import { readGame } from "./index.ts";

test("a missing include, or a link out of the folder, is reported at its entry", () => {
  const root = mkdtempSync(join(tmpdir(), "tickwork-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const dir = join(root, "kite_fair");
  cpSync(join(FIXTURES, "kite_fair"), dir, { recursive: true });
  expect(readGame(join(dir, "game.yaml")).warnings).toEqual([]);

  renameSync(join(dir, "places.yaml"), join(root, "places.yaml"));
  const at = { file: join(dir, "game.yaml"), path: ["includes", 1] };
  expect(problemsOf(() => readGame(dir))).toMatchObject([
    { ...at, message: expect.stringMatching(/does not exist/) },
  ]);
  symlinkSync(join(root, "places.yaml"), join(dir, "places.yaml"));
  expect(problemsOf(() => readGame(dir))).toMatchObject([{ ...at, code: "bad-include" }]);
});
