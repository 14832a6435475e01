import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { DIST } from "./locations.ts";
import { example, JSON_OUTPUT } from "./shell/options.ts";
import { type OutputOptions, present } from "./shell/output.ts";
import { count, shellWord } from "./shell/text.ts";
import { writeWhole } from "./shell/write.ts";

const STARTERS = fileURLToPath(new URL("examples", DIST));

export function define(command: Command): void {
  command
    .argument("[dir]", "where to put them; a file already there is kept", "examples")
    .addOption(JSON_OUTPUT)
    .addHelpText("after", example("examples my-game"))
    .action(copyExamples);
}

function copyExamples(dir: string, options: OutputOptions): void {
  const names = readdirSync(STARTERS, { recursive: true, encoding: "utf8" })
    .filter((name) => statSync(join(STARTERS, name)).isFile())
    .sort();
  const kept = names.filter((name) => existsSync(join(dir, name)));
  const copied = names.filter((name) => !kept.includes(name));
  for (const name of copied) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeWhole(join(dir, name), [readFileSync(join(STARTERS, name))]);
  }
  present(options, {
    json: () => ({ dir, copied, kept }),
    text: () => [
      `Copied ${count(copied.length, "file")} into ${dir}${kept.length > 0 ? `, and kept ${kept.length} already there` : ""}.`,
      `Try: tickwork loop sim ${shellWord(join(dir, "loop", "hard-pity.json"))}`,
    ],
  });
}
