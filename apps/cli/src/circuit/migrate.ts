import { migrateSave } from "@tickwork/machine-circuit";
import { type Command, Option } from "commander";
import { readDocumentFile, saveText } from "../shell/files.ts";
import { example, JSON_OUTPUT, OUT } from "../shell/options.ts";
import { note, type OutputOptions, presentText } from "../shell/output.ts";
import { written } from "../shell/write.ts";
import { CATALOG, readCatalog } from "./saves.ts";

export function defineMigrate(circuit: Command): void {
  circuit
    .command("migrate")
    .description("check a save and write an upgraded copy; the original is never changed")
    .argument("<save>", "a save, or a bare record of version 1 to 5")
    .addOption(
      new Option("--to <version>", "3 for the airlock system, 4 or 5 for a world")
        .choices(["3", "4", "5"])
        .default("5"),
    )
    .addOption(CATALOG)
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addHelpText(
      "after",
      example("circuit migrate examples/circuit/old-save.json --out new-save.json"),
    )
    .action(migrate);
}

async function migrate(
  file: string,
  options: OutputOptions & { to: string; catalog?: string },
): Promise<void> {
  const to = Number(options.to) as 3 | 4 | 5;
  const game = readCatalog(options.catalog);
  const upgraded = readDocumentFile(file).load((json) => migrateSave(json, { ...game, to }));
  presentText(options, saveText(upgraded));
  await written();
  if (options.out !== undefined)
    note(`Wrote ${options.out} at version ${to}. ${file} is unchanged.`);
}
