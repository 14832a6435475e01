import { join } from "node:path";
import { expect } from "vitest";
import { ROOT, start } from "../../../cli/src/testing/cli.ts";

export { ROOT, scratch, tickwork } from "../../../cli/src/testing/cli.ts";

// Without what the `npm run` around this test says of its own project.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local_prefix)/.test(name),
  ),
);

/** Runs a program that must succeed, and gives its output. */
export async function must(cwd, program, ...args) {
  const { code, stdout, stderr } = await start(program, args, { cwd, env }).finished;
  expect(code, `${program} ${args.join(" ")}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

export function bin(name, workspace = ".") {
  return join(ROOT, workspace, "node_modules/.bin", name);
}

export function npmInstall(cwd, ...sources) {
  return must(cwd, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...sources);
}
