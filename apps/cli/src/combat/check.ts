import { catalogWarnings, loadCatalog } from "@tickwork/combat-engines";
import type { Command } from "commander";
import { warn } from "../shell/errors.ts";
import { readDocumentFile } from "../shell/files.ts";
import { example, JSON_OUTPUT, STRICT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { count, dim } from "../shell/text.ts";

export function defineCheck(combat: Command): void {
  combat
    .command("check")
    .description("load a catalog, and list all that is wrong or doubtful in it")
    .argument("<file>", "the catalog")
    .addOption(JSON_OUTPUT)
    .addOption(STRICT)
    .addHelpText("after", example("combat check examples/combat/catalog.json --strict"))
    .action(check);
}

function check(file: string, options: OutputOptions & { strict?: boolean }): void {
  const document = readDocumentFile(file);
  const catalog = document.load(loadCatalog);
  const warnings = catalogWarnings(catalog).map(document.locate);
  warn(warnings, options);
  const { duel, lane } = catalog.data;
  const sizes = {
    duel: duel && {
      species: duel.species.length,
      moves: duel.moves.length,
      bots: duel.bots.length,
    },
    lane: lane && {
      units: lane.units.length,
      buildings: lane.buildings.length,
      spells: lane.spells.length,
      bots: lane.bots.length,
    },
  };
  const list = (counts: Record<string, number> | null): string =>
    Object.entries(counts ?? {})
      .map(([what, size]) => count(size, what === "species" ? what : what.slice(0, -1), what))
      .join(", ") || "none";
  present(options, {
    json: () => ({ catalog_hash: catalog.hash, ...sizes, warnings }),
    text: () => [
      `${file}: ${count(warnings.length, "warning")}.`,
      `duel  ${list(sizes.duel)}`,
      `lane  ${list(sizes.lane)}`,
      dim(`hash  ${catalog.hash}`),
    ],
  });
}
