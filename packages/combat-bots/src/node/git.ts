import { spawnSync } from "node:child_process";

/** Git ran, and refused. */
export class GitError extends Error {}

export type Git = (args: readonly string[], input?: string) => string;

/** Runs git in a folder, and gives what it printed. */
export function gitIn(cwd: string): Git {
  return (args, input) => {
    const { error, status, stdout, stderr } = spawnSync(
      "git",
      ["--no-replace-objects", "--literal-pathspecs", "--no-optional-locks", ...args],
      { cwd, input, encoding: "utf8", maxBuffer: 2 ** 29 },
    );
    // Git may refuse before it has read its input.
    if (error && status === null) throw new Error(`git could not be run: ${error.message}`);
    if (status !== 0)
      throw new GitError(
        stderr
          .trim()
          .split("\n")[0]
          .replace(/^fatal: /, ""),
      );
    return stdout;
  };
}

/** The items of git's output, less the empty ones. */
export function split(output: string, separator = "\n"): string[] {
  return output.split(separator).filter((item) => item !== "");
}
