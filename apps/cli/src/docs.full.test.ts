import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAIN, ROOT, scratch, start, tickwork } from "./testing/cli.ts";

const pages = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => ({ name, text: readFileSync(join(ROOT, "docs", name), "utf8") }))
  .filter(({ text }) => /^```sh\n(?:[^`].*\n)*?.*tickwork /m.test(text));

// A block whose first line is `# NAME.yaml` is a file for the reader to write; `# NAME.yaml, continued` adds to it.
test.each(pages)(
  "the commands of $name work, in order",
  async ({ text }) => {
    const cwd = scratch();
    await tickwork(["examples"], { cwd });
    for (const [, language, body] of text.matchAll(/^```(\w*)\n(.*?)^```/gms)) {
      const [, file, more] = /^# ([\w.-]+\.ya?ml)(, continued)?\n/.exec(body) ?? [];
      if (file) writeFileSync(join(cwd, file), body, { flag: more ? "a" : "w" });
      const lines = language === "sh" ? body.replaceAll("\\\n", "").split("\n") : [];
      for (const line of lines.filter(
        (each) => /^(tickwork|cp) /.test(each) && !each.includes("://"),
      )) {
        const script = `tickwork() { "$NODE" "$MAIN" "$@"; }; ${line}`;
        const { code, stderr } = await start("sh", ["-c", script], {
          cwd,
          env: { ...process.env, NODE: process.execPath, MAIN },
        }).finished;
        expect(code, `${line}\n${stderr}`).toBe(Number(/# exit (\d+)/.exec(line)?.[1] ?? 0));
      }
    }
  },
  900_000,
);
