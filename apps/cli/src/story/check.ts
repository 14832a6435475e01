import { GameError } from "@tickwork/turn-pipeline";
import { readGame } from "@tickwork/turn-pipeline/node";
import type { Command } from "commander";
import { isProblemError, warn } from "../shell/errors.ts";
import { example, JSON_OUTPUT, STRICT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { count } from "../shell/text.ts";
import { GAME } from "./games.ts";

export function defineCheck(story: Command): void {
  story
    .command("check")
    .description("list a game's errors and warnings, by file and line")
    .addArgument(GAME)
    .addOption(STRICT)
    .addOption(JSON_OUTPUT)
    .addHelpText("after", example("story check examples/story/kite_fair --strict"))
    .action(check);
}

function check(dir: string, options: OutputOptions & { strict?: boolean }): void {
  try {
    const { id, title, version, warnings } = readGame(dir);
    warn(warnings, options);
    present(options, {
      json: () => ({ valid: true, id, title, version, errors: [], warnings }),
      text: () => [`${title} ${version}: no errors, ${count(warnings.length, "warning")}.`],
    });
  } catch (error) {
    if (!isProblemError(error)) throw error;
    const warnings = error instanceof GameError ? error.warnings : [];
    warn(warnings, {});
    present(options, {
      json: () => ({ valid: false, errors: error.problems, warnings }),
      text: () => [],
    });
    throw error;
  }
}
