import {
  type CheckOptions,
  type CheckReport,
  checkQvm,
  type QvmCheckOptions,
  type QvmCheckReport,
} from "@tickwork/qvm-posture";
import { checkProgram } from "@tickwork/qvm-posture/node";
import { type Command, InvalidArgumentError, Option } from "commander";
import {
  ENTRY,
  FILE_HELP,
  type ImageOptions,
  MEMORY,
  position,
  readImage,
} from "../qvm/options.ts";
import { Progress } from "../shell/batches.ts";
import { usageError, warn } from "../shell/errors.ts";
import { failCheck, Interrupted } from "../shell/exit.ts";
import { decimal, example, JSON_OUTPUT, OUT, SEED, wholeNumber } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import { checkLines } from "./check-view.ts";

interface Options extends OutputOptions, ImageOptions, Omit<QvmCheckOptions, "offsets"> {
  readonly qvm?: string;
  readonly offset?: Record<string, number>;
  readonly timeout?: number;
  readonly all?: boolean;
}

const QVM_ONLY = [
  new Option("--helper <index>", "the posture helper's ENTER (default: 47422)").argParser(position),
  new Option(
    "--animation-helper <index>",
    "the animation helper's ENTER (default: 39525)",
  ).argParser(position),
  new Option(
    "--frame-pointer <address>",
    "the global that points to the frame (default: a guess)",
  ).argParser(position),
  new Option("--offset <name=bytes>", "move an inferred offset: ps, up, vx, vy or vz").argParser(
    offset,
  ),
  new Option("--budget <n>", "the most instructions for a probe (default: 100000)").argParser(
    wholeNumber(1),
  ),
  ENTRY,
  MEMORY,
];

export function defineCheck(posture: Command): void {
  const command = posture
    .command("check")
    .description("compare the oracle with your own program, or with the helper in a game file")
    .usage("[options] (--qvm <file> | -- <command...>)")
    .argument("[command...]", "a program that answers each JSON line with one")
    .addOption(
      new Option("--timeout <seconds>", "for each of its answers (default: 10)")
        .argParser(seconds)
        .conflicts("qvm"),
    )
    .option("--qvm <file>", FILE_HELP);
  for (const option of QVM_ONLY) command.addOption(option);
  command
    .option("--random <n>", "add this many random probes", wholeNumber(0, 100_000))
    .addOption(SEED)
    .option("--all", "show every mismatch, not the first 20")
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addHelpText(
      "after",
      example(
        "posture check --random 1000 -- python3 examples/posture/port.py",
        "posture check --qvm examples/qvm/posture.qvm --helper 20 --animation-helper 503",
      ),
    )
    .action(check);
}

function offset(text: string, earlier: Record<string, number> = {}): Record<string, number> {
  const [name, value, ...more] = text.split("=").map((part) => part.trim());
  if (value === undefined || more.length > 0)
    throw new InvalidArgumentError("Expected a pair such as up=26.");
  return { ...earlier, [name.toLowerCase()]: position(value) };
}

function seconds(text: string): number {
  const value = decimal(text);
  if (value > 0 && value <= 86_400) return value;
  throw new InvalidArgumentError("Expected more than 0 seconds, and at most a day.");
}

async function check(command: string[], options: Options): Promise<void> {
  const { qvm, random, seed } = options;
  if ((qvm === undefined) === (command.length === 0))
    throw usageError("Give one thing to check: either --qvm FILE, or a command after --.");
  const misplaced = QVM_ONLY.find(
    (option) => qvm === undefined && option.attributeName() in options,
  );
  if (misplaced) throw usageError(`${misplaced.long} goes with --qvm, not with a command.`);

  const progress = new Progress();
  const shared: CheckOptions = {
    random,
    seed,
    onProgress: (done, count) => progress.show(done / count),
  };
  const report = await (qvm === undefined
    ? ofProgram(command, options, shared)
    : ofFile(qvm, options, shared)
  ).finally(() => progress.clear());
  if (report.mismatches.length > 0) failCheck();
  present(options, { json: () => report, text: () => checkLines(report, options.all === true) });
  if ("warnings" in report) warn((report as QvmCheckReport).warnings, {});
}

async function ofFile(
  file: string,
  options: Options,
  shared: CheckOptions,
): Promise<QvmCheckReport> {
  return checkQvm(await readImage(file, options), {
    ...options,
    ...shared,
    offsets: options.offset,
  });
}

async function ofProgram(
  command: string[],
  { timeout }: Options,
  shared: CheckOptions,
): Promise<CheckReport> {
  // The program has a process group of its own, which the terminal's signals do not reach.
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  const controller = new AbortController();
  const interrupt = (): void => controller.abort(new Interrupted());
  for (const name of signals) process.on(name, interrupt);
  try {
    return await checkProgram(command, {
      ...shared,
      timeoutSeconds: timeout,
      signal: controller.signal,
    });
  } finally {
    for (const name of signals) process.off(name, interrupt);
  }
}
