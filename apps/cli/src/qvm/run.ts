import { QVM_LIMITS, type RunResult, runQvm } from "@tickwork/qvm-posture";
import type { Command } from "commander";
import { Progress } from "../shell/batches.ts";
import { usageError } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { example, JSON_OUTPUT, OUT, wholeNumber } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { bold, count, type Line } from "../shell/text.ts";
import {
  ENTRY,
  FILE_HELP,
  type ImageOptions,
  MEMORY,
  MODULE,
  moduleOf,
  readImage,
  word,
} from "./options.ts";

export function defineRun(qvm: Command): void {
  qvm
    .command("run")
    .description("run a file from instruction 0; a fault gives exit 1")
    .argument("<file>", FILE_HELP)
    .argument("[int...]", "up to 13 arguments", (text, earlier: number[] = []) => [
      ...earlier,
      word(text),
    ])
    .option("--budget <n>", "the most instructions to run", wholeNumber(0), QVM_LIMITS.budget)
    .addOption(ENTRY)
    .addOption(MEMORY)
    .addOption(MODULE)
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addHelpText("after", example("qvm run examples/qvm/opcodes.qvm 1"))
    .action(run);
}

async function run(
  file: string,
  args: number[],
  options: OutputOptions & ImageOptions & { budget: number },
): Promise<void> {
  if (args.length > QVM_LIMITS.arguments)
    throw usageError(
      `A program takes at most ${QVM_LIMITS.arguments} arguments, not ${args.length}.`,
    );
  const { budget } = options;
  const image = await readImage(file, options);
  const progress = new Progress();
  const ending = runQvm(image, args, {
    budget,
    module: moduleOf(file, options),
    onProgress: (done) => progress.show(done / budget),
  });
  progress.clear();
  if (ending.fault !== null) failCheck();
  present(options, { json: () => ending, text: () => lines(ending) });
}

function lines({ output, result, instructions, fault }: RunResult): Line[] {
  const printed = output === "" ? [] : output.replace(/\r?\n$/, "").split(/\r?\n/);
  const after = `after ${count(instructions, "instruction")}`;
  if (fault === null) return [...printed, bold(`Returned ${result} ${after}.`)];
  const text = `Fault at instruction ${fault.instruction}, ${after}. ${fault.message} [${fault.code}]`;
  return [...printed, { style: "red", text }];
}
