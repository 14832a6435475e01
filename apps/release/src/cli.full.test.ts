import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ROOT, scratch, start, tickworkJson } from "./testing/cli.ts";

// Without what the `npm run` around this test says of its own project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name),
  ),
);

async function must(cwd, program, ...args) {
  const { code, stdout, stderr } = await start(program, args, { cwd, env }).finished;
  expect(code, stderr).toBe(0);
  return stdout;
}

const SOURCES = {
  "the packed CLI": async (cwd) => {
    await must(
      join(ROOT, "apps/cli"),
      join(ROOT, "node_modules/.bin/pnpm"),
      "pack",
      "--out",
      join(cwd, "cli.tgz"),
    );
    return "./cli.tgz";
  },
  "a git URL": async () => `git+${pathToFileURL(ROOT)}`,
};

test.each(Object.keys(SOURCES))(
  "installed from %s, it simulates an example on threads",
  async (source) => {
    const cwd = scratch({ "package.json": { private: true } });
    await must(cwd, "npm", "install", "--no-audit", "--no-fund", await SOURCES[source](cwd));
    const installed = (...args) => must(cwd, join(cwd, "node_modules/.bin/tickwork"), ...args);
    await installed("examples");
    // Seconds of work, which is enough for the workers to start.
    const sim = ["loop", "sim", "examples/loop/hard-pity.json", "--runs", "2000000"];
    const { digest } = JSON.parse(await installed(...sim, "--threads", "2", "--json"));
    expect(digest).toBe((await tickworkJson([...sim, "--threads", "1"], { cwd })).digest);
  },
  900_000,
);
