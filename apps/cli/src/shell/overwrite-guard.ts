// No command writes over a file that it reads. Files are noted where they are opened, so one that
// only another file names is as safe as one on the command line.
import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { ProblemError, splitSheetName } from "@tickwork/documents";
import type { Command } from "commander";

/** The name of each file, by its identity. */
const inputs = new Map<string, string>();
const outputs = new Map<string, string>();

/** Undefined for a device or pipe, which loses nothing by being named twice. */
function identityOf(file: string): string | undefined {
  if (!existsSync(file))
    return existsSync(dirname(file))
      ? join(realpathSync(dirname(file)), basename(file))
      : resolve(file);
  const stats = statSync(file, { bigint: true });
  return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}

function refuseOverwrite(output: string | undefined, other: string | undefined): void {
  if (output === undefined || other === undefined) return;
  const message = `Writing ${output} would replace ${other}. Name another file.`;
  throw new ProblemError({ code: "usage", message });
}

export function noteInput(file: string): void {
  const identity = identityOf(file);
  if (identity === undefined) return;
  refuseOverwrite(outputs.get(identity), file);
  inputs.set(identity, file);
}

/** Refuses a file that the command has read, by whatever path or link it is named. */
export function requireUnread(file: string): void {
  refuseOverwrite(file, inputs.get(identityOf(file) ?? ""));
}

/** Claims a file for one result before the work starts. */
function noteOutput(file: string): void {
  const identity = identityOf(file);
  if (identity === undefined) return;
  refuseOverwrite(file, inputs.get(identity) ?? outputs.get(identity));
  outputs.set(identity, file);
}

/** Reads a file that the command is meant to replace, such as a save that it resumes. */
export function readToReplace<Result>(file: string, read: () => Result): Result {
  const identity = identityOf(file) ?? "";
  const output = outputs.get(identity);
  outputs.delete(identity);
  try {
    return read();
  } finally {
    inputs.delete(identity);
    if (output !== undefined) outputs.set(identity, output);
  }
}

/** Notes the files that a command line names, so that a clash is refused before any work. */
export function guardOutputs(command: Command): void {
  const { out, html, save, transcript, resume, ...given } = command.opts();
  const byOption = command.options
    .filter(({ flags }) => /<(file|sheet.*)>/.test(flags))
    .flatMap((option) => given[option.attributeName()] ?? []);
  for (const word of [...command.args, ...byOption]) {
    const { file } = splitSheetName(String(word));
    if (existsSync(file)) noteInput(file);
  }
  for (const file of [out, html, save, transcript]) if (typeof file === "string") noteOutput(file);
  // Saving over the save that was resumed is the usual way to go on.
  if (resume !== undefined && identityOf(resume) !== identityOf(save ?? "")) noteInput(resume);
}
