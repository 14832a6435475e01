import { quote } from "@tickwork/documents";
import { DEFAULTS, findAll, LIMITS, type Named } from "@tickwork/loop-state";
import { type Command, InvalidArgumentError, Option } from "commander";
import { addBatchOptions, type BatchOptions } from "../shell/batches.ts";
import { usageError } from "../shell/errors.ts";
import {
  decimal,
  JSON_OUTPUT,
  OUT,
  repeated,
  SEED,
  STRICT,
  wholeNumber,
} from "../shell/options.ts";
import type { OutputOptions } from "../shell/output.ts";
import { DECIMAL_MARK } from "../shell/sheets.ts";

export type Assignment = [name: string, value: number];

export interface ModelOptions extends OutputOptions {
  readonly set?: readonly Assignment[];
  readonly profile?: readonly string[];
  readonly params?: string;
  readonly decimalMark?: "." | ",";
  readonly strict?: boolean;
  /** For commands that give no numbers, and so may look at a graph file that would be misread. */
  readonly toleratesMisreading?: boolean;
  /** For commands in which someone can click the interactive nodes. */
  readonly hasPlayer?: boolean;
  readonly steps?: number;
  readonly seed?: number;
}

export interface SamplingOptions extends ModelOptions, BatchOptions {
  readonly runs?: number;
}

export const STEPS = new Option(
  "--steps <n>",
  `steps in a run (default: the file's, or ${DEFAULTS.steps})`,
).argParser(wholeNumber(1, LIMITS.steps));
export const TRACK = new Option(
  "--track <names>",
  "show only these Pools, Registers or families, by id or label; repeat it or use commas",
).argParser(repeated);
export const METRIC = new Option(
  "--metric <metric>",
  'such as "p90(gems)" or "ever(coins < 10)"; repeatable',
).argParser(repeated);
export const EXACT = new Option(
  "--exact",
  "work each value out as `loop exact` does, in place of sampling",
);

export function numberOrPercent(text: string): number {
  return text.endsWith("%") ? Number(`${decimal(text.slice(0, -1))}e-2`) : decimal(text);
}

/** The flags of every command that loads a model. */
export function addModelOptions(command: Command): Command {
  const assign = (text: string, earlier: Assignment[] = []): Assignment[] => {
    const at = text.lastIndexOf("=");
    if (at < 1) throw new InvalidArgumentError("Expected a name and a value, such as price=160.");
    return [...earlier, [text.slice(0, at).trim(), numberOrPercent(text.slice(at + 1).trim())]];
  };
  return command
    .option(
      "--set <id=value>",
      "change a Parameter, a table's cell or a Pool's starting value; repeatable",
      assign,
    )
    .option("--profile <name>", "use this player profile's values", repeated)
    .option("--params <sheet.csv>", "take the profiles from a spreadsheet")
    .addOption(DECIMAL_MARK)
    .addOption(STRICT)
    .addOption(JSON_OUTPUT)
    .addOption(OUT);
}

/** The flags of every command that makes many runs. */
export function addSamplingOptions(command: Command): Command {
  command
    .option(
      "--runs <n>",
      `runs to make (default: the file's, or ${DEFAULTS.runs})`,
      wholeNumber(1, LIMITS.runs),
    )
    .addOption(STEPS)
    .addOption(SEED);
  return addBatchOptions(addModelOptions(command));
}

/** The ids meant by `--track`. A label may itself hold a comma. */
export function trackedIds(
  names: readonly string[],
  nodes: readonly Named[],
  what: string,
): string[] {
  const isKnown = (name: string): boolean =>
    nodes.some(({ id, label }) => id === name || label === name);
  const split = names.flatMap((name) =>
    isKnown(name) ? name : name.split(",").map((part) => part.trim()),
  );
  if (split.includes(""))
    throw usageError(`--track has an empty name in ${quote(names.join(","))}.`);
  return [...new Set(split.flatMap((name) => findAll(nodes, name, what)))];
}
