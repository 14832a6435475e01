import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { transform } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { apiOf } from "./testing/api.ts";
import { bin, must, npmInstall, ROOT, scratch, tickwork } from "./testing/programs.ts";

const NAMES = readdirSync(join(ROOT, "packages"));
const tarballs = mkdtempSync(join(tmpdir(), "tickwork-packed-"));
const tarballOf = (name) => join(tarballs, `${name}.tgz`);
const folderOf = (name) => join(ROOT, "packages", name);
const manifestOf = (name) => JSON.parse(readFileSync(join(folderOf(name), "package.json"), "utf8"));

/** The package and those of ours that it needs, which no registry has yet. */
function withOurs(name) {
  const ours = Object.keys(manifestOf(name).dependencies ?? {}).flatMap(
    (each) => /^@tickwork\/(.+)/.exec(each)?.[1] ?? [],
  );
  return [...new Set([name, ...ours.flatMap(withOurs)])];
}

/** Our source may use only a `ProblemCode`, but a program that installs the package may use any code. */
const OWN_CODE = `
import type { Problem, ProblemCode } from "@tickwork/documents";
const own: Problem = { code: String("my-code"), message: "Mine." };
console.log(new ProblemError(own).code === "another-of-mine");
// @ts-expect-error
const unknown: ProblemCode = "my-code";
`;

beforeAll(async () => {
  await must(ROOT, "npm", "run", "-s", "build", "--", "--filter=./packages/*");
  for (const name of NAMES)
    await must(folderOf(name), bin("pnpm"), "pack", "--out", tarballOf(name));
}, 600_000);
afterAll(() => rmSync(tarballs, { recursive: true }));

describe.each(NAMES)("%s", (name) => {
  test("installed alone, it runs and type-checks its README's example", async () => {
    const [, example] = /^```ts\n(.*?)^```/ms.exec(
      readFileSync(join(folderOf(name), "README.md"), "utf8"),
    );
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: "nodenext",
      target: "es2023",
      types: ["node"],
      typeRoots: [join(ROOT, "node_modules/@types")],
    };
    const cwd = scratch({
      "package.json": { private: true, type: "module" },
      "tsconfig.json": { compilerOptions, files: ["example.ts"] },
      "example.ts": example + (name === "documents" ? OWN_CODE : ""),
      "example.js": (await transform(example, { loader: "ts" })).code,
    });
    await tickwork(["examples"], { cwd });
    await npmInstall(cwd, ...withOurs(name).map(tarballOf));
    expect(await must(cwd, process.execPath, "example.js")).not.toBe("");
    await must(cwd, bin("tsc"));
  });

  test("publint and arethetypeswrong pass it", async () => {
    await must(tarballs, bin("publint", "apps/release"), "run", "--strict", tarballOf(name));
    await must(
      tarballs,
      bin("attw", "apps/release"),
      "--profile",
      "esm-only",
      "--no-definitely-typed",
      tarballOf(name),
    );
  });

  const entries = Object.entries(manifestOf(name).publishConfig.exports);
  test.each(entries.filter(([subpath]) => subpath !== "./internal"))(
    "the API of %s is as its snapshot has it",
    async (subpath, file) => {
      const snapshot = `../api/${name}${subpath.slice(1).replace("/", ".")}.txt`;
      await expect(apiOf(folderOf(name), file)).toMatchFileSnapshot(snapshot);
    },
  );
});
