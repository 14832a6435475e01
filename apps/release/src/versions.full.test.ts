import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { start } from "../../cli/src/testing/cli.ts";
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

test("a release names the workflow's own repository in each package that it publishes", async () => {
  const cwd = scratch();
  await must(cwd, "git", "clone", "--quiet", ROOT, ".");
  const name = (env) =>
    start(process.execPath, ["scripts/name-repository.mjs"], { cwd, env }).finished;
  expect(await name({})).toMatchObject({ code: 1 });
  await name({ GITHUB_SERVER_URL: "https://git.example", GITHUB_REPOSITORY: "studio/tickwork" });
  const folders = ["apps", "packages"].flatMap((root) =>
    readdirSync(join(cwd, root)).map((each) => `${root}/${each}`),
  );
  for (const directory of folders) {
    const manifest = JSON.parse(readFileSync(join(cwd, directory, "package.json"), "utf8"));
    const url = "git+https://git.example/studio/tickwork.git";
    expect(manifest.repository).toEqual(
      manifest.private ? undefined : { type: "git", url, directory },
    );
  }
});
