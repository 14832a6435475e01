import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { usageError } from "./errors.ts";

type Named = readonly (string | undefined)[];

/** Keeps `--out` and `--html` off every other file that a command line names. */
export function guardOutputs(command: Command): void {
  const { out, html, ...given } = command.opts();
  const byOption = command.options
    .filter(({ flags }) => /<(file|sheet\.csv)>/.test(flags))
    .map((option) => given[option.attributeName()]);
  requireApart([...command.args.filter((word) => existsSync(word)), ...byOption], [out, html]);
}

/** Refuses to write over an input or another output, by whatever path or link it is named. */
export function requireApart(inputs: Named, outputs: Named): void {
  const files = new Map<string | undefined, string>();
  for (const input of inputs) if (input !== undefined) files.set(identityOf(input), input);
  for (const output of outputs.filter((file) => file !== undefined)) {
    const identity = identityOf(output);
    const other = identity && files.get(identity);
    if (other) throw usageError(`Writing ${output} would replace ${other}. Name another file.`);
    files.set(identity, output);
  }
}

/** Undefined for a device or pipe, which loses nothing by being named twice. */
function identityOf(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false, bigint: true });
  if (!stats) return resolve(file);
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}
