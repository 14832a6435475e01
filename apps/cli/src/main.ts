#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { GROUPS } from "./groups.ts";
import { EXIT } from "./shell/exit.ts";
import { refuseRepeats } from "./shell/once.ts";
import { VERSION } from "./version.ts";

const written = async (): Promise<void> => (await import("./shell/write.ts")).written();

const program = new Command("tickwork")
  .description("Runs a game's rules outside the game, with the same result on any machine.")
  .version(VERSION)
  .option("--debug", "show the stack trace of an error")
  .exitOverride()
  .hook("preAction", async (_, command) =>
    (await import("./shell/overwrite-guard.ts")).guardOutputs(command),
  )
  .hook("postAction", written)
  .addHelpText(
    "after",
    "\nExample:\n  tickwork examples\n  tickwork loop sim examples/loop/hard-pity.json",
  );

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", async (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") {
    process.stderr.write(`error: ${error.message}\n`);
    process.exit(EXIT.environment);
  }
  // A page that fails to be written is reported, and ends the command, by the usual way.
  await written().then(
    () => process.exit(),
    () => {},
  );
});
// Nor is it one that nobody reads the warnings.
process.stderr.on("error", () => {});

try {
  const called = process.argv.slice(2).find((word) => word !== "help" && !word.startsWith("-"));
  for (const { name, summary, load } of GROUPS) {
    const command = program.command(name).description(summary);
    if (name === called) (await load()).define(command);
  }
  refuseRepeats(program);
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.badInput;
  } else {
    const { reportError } = await import("./shell/errors.ts");
    process.exitCode = reportError(error, program.opts().debug === true);
  }
}
