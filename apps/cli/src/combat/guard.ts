import { loadAnyGatesConfig } from "@tickwork/combat-bots";
import { type GuardResult, guardHistory } from "@tickwork/combat-bots/node";
import type { Command } from "commander";
import { failCheck } from "../shell/exit.ts";
import { readDocumentFile } from "../shell/files.ts";
import { JSON_OUTPUT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { count, type Line } from "../shell/text.ts";

// The guard needs a repository, so its example makes one.
const EXAMPLE = `
Example, in a repository that holds the config and its report:
  git add examples/combat && git commit -m "Add the balance gates"
  tickwork combat guard examples/combat/gates.json || echo "The history needs a look."`;

export function defineGuard(combat: Command): void {
  combat
    .command("guard")
    .description("check that each change to the report was a BALANCE-CHANGE: commit of its own")
    .argument("<config>", "the gates' config; its paths are relative to the repository's root")
    .option("--since <rev>", "examine only the commits after this one")
    .addOption(JSON_OUTPUT)
    .addHelpText("after", EXAMPLE)
    .action(guard);
}

function guard(file: string, options: OutputOptions & { since?: string }): void {
  const config = readDocumentFile(file).load(loadAnyGatesConfig);
  const result = guardHistory(config, { file, since: options.since });
  if (!result.pass) failCheck();
  present(options, { json: () => result, text: () => guardLines(result) });
}

function guardLines({ pass, examined, violations }: GuardResult): Line[] {
  const about = (id: string | null): string[] =>
    violations.filter(({ commit }) => commit === id).map(({ message }) => message);
  const changes = count(examined.length, "change");
  return [
    ...about(null),
    ...examined.flatMap(({ commit, subject }) => [
      `${about(commit).length > 0 ? "FAIL" : "ok  "}  ${commit.slice(0, 10)}  ${subject}`,
      ...about(commit).map((message) => `      ${message}`),
    ]),
    pass
      ? { style: "green", text: `The guard passes: ${changes} to the report.` }
      : { style: "red", text: "The guard fails." },
  ];
}
