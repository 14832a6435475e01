import type { Command } from "commander";
import { usageError, warn } from "../shell/errors.ts";
import { example, JSON_OUTPUT, SEED, STRICT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import { GAME, openGame } from "./games.ts";

interface Options extends OutputOptions {
  readonly seed?: number;
  readonly strict?: boolean;
}

export function defineExport(story: Command): void {
  story
    .command("export")
    .description("write the game as one offline page that anyone can play")
    .addArgument(GAME)
    .addOption(HTML)
    .addOption(SEED)
    .addOption(STRICT)
    .addOption(JSON_OUTPUT)
    .addHelpText("after", example("story export examples/story/kite_fair --html kite_fair.html"))
    .action(exportPage);
}

function exportPage(dir: string, options: Options): void {
  const { html: file, strict } = options;
  if (file === undefined) throw usageError("Name the page with --html, as in --html game.html.");
  const game = openGame(dir);
  const { id, title, version, document, warnings } = game;
  if (strict && warnings.length > 0) {
    warn(warnings, options);
    return;
  }
  const seed = options.seed ?? game.seed;
  writePage(options, "play", () => ({ game: document, seed }));
  present(options, {
    json: () => ({ file, id, title, version, seed }),
    text: () => [`Wrote ${title} ${version} to ${file}. Open it in a browser to play.`],
  });
}
