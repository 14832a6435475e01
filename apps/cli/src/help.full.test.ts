import { expect, test } from "vitest";
import { GROUPS } from "./groups.ts";
import { MAIN, scratch, start, tickwork } from "./testing/cli.ts";

/** The help of a command that takes no subcommand, or of each one below it. */
async function helpsOf(words) {
  const { stdout } = await tickwork([...words, "--help"]);
  const below = Array.from(
    stdout.split("\nCommands:\n")[1]?.matchAll(/^ {2}(?!help|tickwork)([a-z-]+)/gm) ?? [],
    (match) => match[1],
  );
  if (below.length === 0) return [stdout];
  return (await Promise.all(below.map((word) => helpsOf([...words, word])))).flat();
}

// Examples run in the order of the help, in one folder, so one may use what an earlier one wrote.
// Studio serves until it is stopped, so its own tests run its examples.
test.each(GROUPS.map(({ name }) => name).filter((name) => name !== "studio"))(
  "every command of %s has an example that works",
  async (group) => {
    const cwd = scratch();
    await tickwork(["examples"], { cwd });
    for (const help of await helpsOf([group])) {
      const examples = Array.from(help.matchAll(/^ {2}tickwork (.*)$/gm), (match) => match[1]);
      expect(examples, help).not.toEqual([]);
      // One that names a server needs that server, and has tests of its own.
      for (const example of examples.filter((line) => !line.includes("://"))) {
        const { code, stderr } = await start(
          "sh",
          ["-c", `"$0" "$1" ${example}`, process.execPath, MAIN],
          { cwd },
        ).finished;
        expect(code, `tickwork ${example}\n${stderr}`).toBe(0);
      }
    }
  },
  600_000,
);
