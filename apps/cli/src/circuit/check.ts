import { formatProblem, type Problem } from "@tickwork/documents";
import { checkSave, type SaveSummary } from "@tickwork/machine-circuit";
import type { Command } from "commander";
import { isProblemError } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { readDocumentFile } from "../shell/files.ts";
import { example, JSON_OUTPUT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { count, dim, type Line } from "../shell/text.ts";
import { CATALOG, readCatalog } from "./saves.ts";

export function defineCheck(circuit: Command): void {
  circuit
    .command("check")
    .description("say whether a save would restore, with the code and path of each fault")
    .argument("<save>", "a save, or a bare record of version 1 to 5")
    .addOption(CATALOG)
    .addOption(JSON_OUTPUT)
    .addHelpText("after", example("circuit check examples/circuit/old-save.json"))
    .action(check);
}

function check(file: string, options: OutputOptions & { catalog?: string }): void {
  const game = readCatalog(options.catalog);
  const document = readDocumentFile(file);
  try {
    const summary = document.load((json) => checkSave(json, game));
    present(options, {
      json: () => ({ valid: true, ...summary, faults: [] }),
      text: () => soundLines(file, summary),
    });
  } catch (error) {
    if (!isProblemError(error)) throw error;
    const faults = error.problems;
    failCheck();
    present(options, {
      json: () => ({ valid: false, faults }),
      text: () => faultLines(file, faults),
    });
  }
}

function soundLines(
  file: string,
  { version, tick, hosts, parts, pending, devices }: SaveSummary,
): Line[] {
  const contents = [count(hosts, "host"), count(parts, "part"), count(pending, "waiting signal")];
  if (devices !== null) contents.push(count(devices, "device"));
  const record = version === null ? "no control record" : `version ${version}`;
  return [
    `${file} is valid: ${record}, tick ${tick}, ${contents.join(", ")}.`,
    ...(devices === null ? [dim("It is a bare record, so no devices were checked.")] : []),
  ];
}

function faultLines(file: string, faults: readonly Problem[]): Line[] {
  const lacksDefinitions = faults.some(({ message }) => message.startsWith("The catalog has no"));
  return [
    ...faults.map((fault) => `${formatProblem(fault)} [${fault.code}]`),
    { style: "red", text: `${file} would not restore: ${count(faults.length, "fault")}.` },
    ...(lacksDefinitions
      ? [dim("If the game has its own modules or boards, give them with --catalog.")]
      : []),
  ];
}
