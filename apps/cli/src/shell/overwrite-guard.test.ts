import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, tickwork } from "../testing/cli.ts";

test.each([
  "loop sim mine --out mine",
  "loop sim model.yaml --params mine --out link",
  "gacha audit banner.yaml mine --html ./mine",
  "combat match --catalog mine --out mine",
  "loop run model.yaml --out new --html new",
])("%s is refused", async (command) => {
  const cwd = scratch({ mine: "my work" });
  symlinkSync("mine", join(cwd, "link"));
  const result = await tickwork(command.split(" "), { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining("would replace") });
  expect(readFileSync(join(cwd, "mine"), "utf8")).toBe("my work");
});
