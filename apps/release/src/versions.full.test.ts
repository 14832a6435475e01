import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bin, must, ROOT, scratch } from "./testing/programs.ts";

test("in a scratch clone, changesets version every package, and then a package's dependents", async () => {
  const cwd = scratch();
  await must(cwd, "git", "clone", "--quiet", ROOT, ".");
  const config = join(cwd, ".changeset/config.json");
  // The clone has no modules of its own.
  const changelog = join(ROOT, "node_modules/@changesets/cli/changelog");
  writeFileSync(config, JSON.stringify({ ...JSON.parse(readFileSync(config, "utf8")), changelog }));
  const folders = [
    "apps/cli",
    ...readdirSync(join(cwd, "packages")).map((name) => `packages/${name}`),
  ];
  const versions = () =>
    Object.fromEntries(
      folders.map((it) => [
        it,
        JSON.parse(readFileSync(join(cwd, it, "package.json"), "utf8")).version,
      ]),
    );

  await must(cwd, bin("changeset"), "version");
  const before = versions();
  expect(Object.values(before)).not.toContain("0.0.0");

  writeFileSync(
    join(cwd, ".changeset/next.md"),
    '---\n"@tickwork/loop-state": major\n---\n\nA break.\n',
  );
  await must(cwd, process.execPath, "scripts/cli-changeset.mjs");
  await must(cwd, bin("changeset"), "version");
  const changed = folders.filter((it) => versions()[it] !== before[it]);
  expect(changed).toEqual(["apps/cli", "packages/gacha-pity", "packages/loop-state"]);
  expect(readFileSync(join(cwd, "packages/gacha-pity/CHANGELOG.md"), "utf8")).toContain(
    `@tickwork/loop-state@${versions()["packages/loop-state"]}`,
  );
});
