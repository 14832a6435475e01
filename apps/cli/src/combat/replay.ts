import {
  type Difference,
  firstDifference,
  inputOf,
  replay,
  replayProblems,
} from "@tickwork/combat-engines";
import { findLog } from "@tickwork/combat-engines/internal";
import { formatPath, ProblemError } from "@tickwork/documents";
import type { Command } from "commander";
import { failCheck } from "../shell/exit.ts";
import { readDocumentFile, requireWritable } from "../shell/files.ts";
import { example, JSON_OUTPUT } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import { count, type Line } from "../shell/text.ts";
import { accountLines, BLOWS, writeLog } from "./account.ts";
import { CATALOG, EXAMPLE_CATALOG, readCatalog } from "./options.ts";

interface Options {
  readonly catalog: string;
  readonly blows?: boolean;
  readonly json?: boolean;
  readonly out?: string;
  readonly html?: string;
}

export function defineReplay(combat: Command): void {
  combat
    .command("replay")
    .description("play an input; or play a log again, and name the first event that differs")
    .argument("<file>", "an input or a log")
    .addOption(CATALOG)
    .addOption(BLOWS)
    .addOption(JSON_OUTPUT)
    .addOption(HTML)
    .option("--out <file>", "write the log to a file", requireWritable)
    .addHelpText("after", example(`combat replay duel.json ${EXAMPLE_CATALOG}`))
    .action(replayFile);
}

function replayFile(file: string, { json, blows, ...options }: Options): void {
  const catalog = readCatalog(options.catalog);
  const document = readDocumentFile(file);
  const stored = findLog(document.value);
  const input = stored ? inputOf(stored.log) : document.value;
  const result = replay(catalog, input);
  if ("error" in result) {
    present({ json }, { json: () => result, text: () => [] });
    const problems = replayProblems(catalog, input, result.error).map((problem) =>
      document.locate({ ...problem, path: [...(stored?.path ?? []), ...(problem.path ?? [])] }),
    );
    throw new ProblemError(problems);
  }

  const { log } = result.ok;
  const difference = stored ? firstDifference(stored.log, log) : undefined;
  if (difference) failCheck();
  writeLog(options.out, log);
  writePage(options, "combat", () => ({
    kind: "battle" as const,
    catalog: catalog.data,
    log,
    difference,
  }));
  const verdict = `The log is what its input replays to: ${count(log.events.length, "event")}.`;
  present(
    { json },
    {
      json: () => (difference ? { ...result, difference } : result),
      text: () =>
        difference
          ? differenceLines(difference)
          : [...accountLines(catalog, log, blows), ...(stored ? [verdict] : [])],
    },
  );
}

function differenceLines({ path, stored, replayed }: Difference): Line[] {
  const show = (value: unknown): string =>
    value === null ? "nothing" : JSON.stringify(value).slice(0, 400);
  return [
    { style: "red", text: `The log differs from its replay, first at ${formatPath(path)}.` },
    `  stored    ${show(stored)}`,
    `  replayed  ${show(replayed)}`,
  ];
}
