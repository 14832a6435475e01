import {
  type BattleError,
  type Catalog,
  type Difference,
  firstDifference,
  type Input,
  inputOf,
  inputProblems,
  type Log,
  replay,
} from "@tickwork/combat-engines";
import { formatPath, type Problem, ProblemError } from "@tickwork/documents";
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

/** A log is also found in what `match --json` and `replay --json` print. */
function findLog(value: unknown): { log: Log; path: string[] } | null {
  for (const path of [[], ["log"], ["ok", "log"]]) {
    const found = Object(path.reduce((parent, key) => Object(parent)[key], value));
    if ("events" in found && "state_hash" in found) return { log: found, path };
  }
  return null;
}

function replayFile(file: string, { json, blows, ...options }: Options): void {
  const catalog = readCatalog(options.catalog);
  const document = readDocumentFile(file);
  const stored = findLog(document.value);
  const input = stored ? inputOf(stored.log) : document.value;
  const result = replay(catalog, input);
  if ("error" in result) {
    present({ json }, { json: () => result, text: () => [] });
    const problems = explain(result.error, catalog, input).map((problem) =>
      document.locate({ ...problem, path: [...(stored?.path ?? []), ...(problem.path ?? [])] }),
    );
    throw new ProblemError(problems);
  }

  const { log } = result.ok;
  const difference = stored && firstDifference(stored.log, log);
  if (difference) failCheck();
  writeLog(options.out, log);
  writePage(options, "combat", () => ({ kind: "battle" as const, catalog: catalog.data, log }));
  const verdict = `The log is what its input replays to: ${count(log.events.length, "event")}.`;
  present(
    { json },
    {
      json: () => (difference ? { ...result, difference } : result),
      text: () =>
        difference
          ? differenceLines(difference)
          : [...accountLines(log, blows), ...(stored ? [verdict] : [])],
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

const ILLEGAL: Record<string, string> = {
  choices_exhausted: "has no action left in its list",
  unknown_move: "chooses a move that its active pet does not have",
  stamina: "chooses a move that costs more stamina than its pet has",
  tick: "has an entry that is out of order, or outside ticks 0 to 2399",
  not_in_hand: "plays a card that is not in its hand",
  capacity: "plays a card that costs more capacity than it has",
  position: "plays a card at a position that it may not use",
};

function explain(error: BattleError, catalog: Catalog, input: unknown): Problem[] {
  if (error.category === "invalid_input") return inputProblems(catalog, input);
  const { detail, at, slot } = error;
  const checked = input as Input;
  const isDuel = checked.engine === "duel";
  // A tick may have several entries, and the error does not say which.
  const entries = isDuel
    ? [at]
    : checked.inputs.lists[slot].flatMap(({ tick }, i) => (tick === at ? i : []));
  const entry = entries.length === 1 && detail !== "choices_exhausted" ? entries : [];
  const message = `In ${isDuel ? "round" : "tick"} ${at}, slot ${slot} ${ILLEGAL[detail]}.`;
  return [{ code: detail, message, path: ["inputs", "lists", slot, ...entry] }];
}
