import { setImmediate } from "node:timers/promises";
import type { Command } from "commander";
import { Interrupted } from "../../shell/exit.ts";
import { requireWritable } from "../../shell/files.ts";
import { hold } from "../../shell/hold.ts";
import { example, JSON_OUTPUT, SEED, STRICT } from "../../shell/options.ts";
import { present } from "../../shell/output.ts";
import { Terminal } from "../../shell/terminal.ts";
import { dim } from "../../shell/text.ts";
import { GAME, openGame } from "../games.ts";
import { addModelOptions, type ModelFlags, modelsOf } from "./models.ts";
import { Page } from "./page.ts";
import { type KeepingOptions, Playthrough } from "./playthrough.ts";
import { Sitting } from "./sitting.ts";

interface Options extends ModelFlags, Omit<KeepingOptions, "save"> {
  readonly save?: string | false;
  readonly json?: boolean;
  readonly strict?: boolean;
}

export function definePlay(story: Command): void {
  const command = story
    .command("play")
    .description("play in the terminal, or from piped lines; type help for the commands")
    .addArgument(GAME)
    .option(
      "--save <file>",
      "resume from and autosave to this (default on a terminal: ID.save.json)",
    )
    .option("--no-save", "keep no save")
    .option("--new", "start over; a copy of the old save is kept")
    .option("--node <id>", "where to go on if the save's node is gone")
    .option("--location <id>", "where to go on if the save's location is gone")
    .option("--transcript <file>", "record the playthrough for `story replay`", requireWritable)
    .addOption(SEED);
  addModelOptions(command)
    .addOption(STRICT)
    .addOption(JSON_OUTPUT)
    .addHelpText(
      "after",
      example(
        "story play examples/story/kite_fair",
        "story play examples/story/kite_fair --transcript run.json < examples/story/moves.txt",
        "story play examples/story/kite_fair --base-url http://localhost:11434/v1 --model NAME",
      ),
    )
    .action(play);
}

async function play(dir: string, options: Options): Promise<void> {
  const game = openGame(dir);
  const models = await modelsOf(options);
  const isLive = process.stdin.isTTY === true;
  // Piped lines mean the same each time only if they do not resume unasked.
  const save =
    options.save ?? (isLive && `${game.id.replace(/[^\p{L}\p{N}_ -]/gu, "_")}.save.json`);
  for (const file of [save, options.transcript]) if (file) await hold(requireWritable(file));
  const playthrough = new Playthrough(game, {
    ...options,
    save: save === false ? undefined : save,
  });
  const page = new Page(options.json === true);
  const sitting = new Sitting(game, playthrough, page, { ...options, models, isLive });

  const output = options.json ? process.stderr : process.stdout;
  const terminal = new Terminal(output, () => sitting.cancelTurn());
  // A reader that closes the pipe ends the process at once, with no `finally`.
  const keep = (): void => playthrough.keep();
  process.prependListener("exit", keep);
  try {
    await sitting.open();
    for (let goesOn = true; goesOn; ) {
      const coming = terminal.next();
      // Saving only when no line is waiting keeps a long script from writing a file for each.
      if ((await Promise.race([coming, setImmediate()])) === undefined || models) keep();
      terminal.prompt();
      const line = await coming;
      if (line === null) break;
      if (line === "") continue;
      if (!isLive) page.show([dim(`> ${line}`)]);
      goesOn = await sitting.obey(line);
    }
  } finally {
    process.off("exit", keep);
    terminal.close();
    keep();
  }
  if (save !== false) page.show(["", dim(`To go on later, play again with the save ${save}.`)]);
  present(options, { json: () => sitting.record(), text: () => [] });
  if (terminal.isInterrupted) throw new Interrupted();
}
