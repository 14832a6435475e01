import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAIN, ROOT, scratch, start, tickwork } from "./testing/cli.ts";

const all = [
  "README.md",
  "apps/cli/README.md",
  ...readdirSync(join(ROOT, "docs"), { recursive: true }).map((name) => `docs/${name}`),
  ...readdirSync(join(ROOT, "packages")).map((name) => `packages/${name}/README.md`),
]
  .filter((name) => name.endsWith(".md"))
  .map((name) => ({ name, text: readFileSync(join(ROOT, name), "utf8") }));
const pages = all.filter(({ text }) => /^```sh\n(?:[^`].*\n)*?tickwork /m.test(text));

test("the README's first command prints the result that it shows", async () => {
  const [, shown, args] = /^```text\n(.*?)^```.*?^npm start -s -- (.*?)$/ms.exec(all[0].text);
  expect((await tickwork(args.split(" "))).stdout).toContain(shown);
});

test("each link to a file of ours leads to one", () => {
  const links = all.flatMap(({ name, text }) =>
    Array.from(text.matchAll(/\]\((?!http)([\w./-]+)/g), ([, to]) => join(ROOT, name, "..", to)),
  );
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
});

test("each link to a heading leads to one, and the index lists every page", () => {
  const anchorsOf = (text) =>
    Array.from(text.matchAll(/^#+ (.*)$/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-"),
    );
  const broken = all.flatMap(({ name, text }) =>
    Array.from(text.matchAll(/\]\(([\w./-]*)#([^)]+)\)/g)).flatMap(([link, to, anchor]) => {
      const page = to ? readFileSync(join(ROOT, name, "..", to), "utf8") : text;
      return anchorsOf(page).includes(anchor) ? [] : `${name} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  const index = all.find(({ name }) => name === "docs/README.md");
  const unlisted = all.filter(
    ({ name }) =>
      name.startsWith("docs/") && name !== index.name && !index.text.includes(`(${name.slice(5)})`),
  );
  expect(unlisted.map(({ name }) => name)).toEqual([]);
});

// A block whose first line is `# NAME.yaml` or `// NAME.mjs` is a file for the reader to write; `# NAME.yaml, continued` adds to it.
// CSV has no comments, so a sheet is a block that follows "`NAME.csv`:".
test.each(pages)(
  "the commands of $name work, in order",
  async ({ text }) => {
    const cwd = scratch();
    await tickwork(["examples"], { cwd });
    for (const [, sheet, language, body] of text.matchAll(
      /(?:`([\w-]+\.csv)`:\n\n)?^```(\w*)\n(.*?)^```/gms,
    )) {
      if (sheet) writeFileSync(join(cwd, sheet), body);
      const [, file, more] =
        /^(?:#|\/\/) ([\w.-]+\.(?:ya?ml|mjs))(, continued)?\n/.exec(body) ?? [];
      if (file) writeFileSync(join(cwd, file), body, { flag: more ? "a" : "w" });
      const lines = language === "sh" ? body.replaceAll("\\\n", "").split("\n") : [];
      for (const line of lines.filter(
        (each) => /^(tickwork|cp) (?!studio)/.test(each) && !each.includes("://"),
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
