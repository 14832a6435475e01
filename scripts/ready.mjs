// Takes a fresh clone to a bundled CLI, skipping the install while the lock file is unchanged.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
const stamp = new URL("node_modules/.installed-lock", root);
const lock = readFileSync(new URL("pnpm-lock.yaml", root), "utf8");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lock) {
  // Sent to stderr, so that `npm start -s` prints only the command's result.
  execSync("npm run -s setup", { cwd: root, stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, lock);
}
await import("../apps/cli/build.mjs");
