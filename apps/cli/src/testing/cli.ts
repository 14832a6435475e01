import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
export const MAIN = join(ROOT, "apps/cli/dist/main.js");

/** Starts a program. `finished` gives its exit code and output. */
export function start(program, args, { input = "", ...options } = {}) {
  const child = spawn(program, args, { cwd: ROOT, ...options });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {}).end(input);
  const finished = new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (code, signal) => resolve({ code, signal, ...output }));
  });
  return { child, finished };
}

/** Runs the bundled CLI, from the repository's root unless `cwd` is given. */
export function tickwork(args, options) {
  return start(process.execPath, [MAIN, ...args], options).finished;
}

/** The result of a command that must succeed, with `--json`. */
export async function tickworkJson(args, options) {
  const { code, stdout, stderr } = await tickwork([...args, "--json"], options);
  if (code !== 0) throw new Error(`tickwork ${args.join(" ")} gave exit ${code}:\n${stderr}`);
  return JSON.parse(stdout);
}

/** A folder that lasts for one test, holding these files. A value that is no text becomes JSON. */
export function scratch(files = {}) {
  const dir = mkdtempSync(join(tmpdir(), "tickwork-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(dir, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return dir;
}
