import { once } from "node:events";
import { onTestFinished } from "vitest";
import { MAIN, start } from "./cli.ts";

/** Starts Studio for one test, and gives its address. */
export async function startStudio(args, { main = MAIN, ...options }) {
  const { child, finished } = start(process.execPath, [main, "studio", ...args], options);
  const stop = () => {
    child.kill();
    return finished;
  };
  onTestFinished(stop);
  const [line] = await Promise.race([
    once(child.stdout, "data"),
    finished.then(({ stderr }) => Promise.reject(new Error(stderr))),
  ]);
  return { address: line.trim(), stop };
}
