import type { SubmitAnswer } from "@tickwork/combat-ratings/postgres";
import { ProblemError } from "@tickwork/documents";
import type { Command } from "commander";
import { usageError } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { readDocumentFile } from "../shell/files.ts";
import { example, JSON_OUTPUT } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import type { Line } from "../shell/text.ts";
import { readEngine } from "./engine-file.ts";
import { isBuiltIn } from "./game.ts";
import { settlementLines } from "./settlement.ts";
import { DATABASE, withStore } from "./store.ts";

interface Options {
  readonly player: string;
  readonly database: string;
  readonly engine?: string;
  readonly catalog?: string;
  readonly json?: boolean;
}

export function defineSubmit(combat: Command): void {
  combat
    .command("submit")
    .description("verify an attacker's moves by replay, then rate and pay the match, once")
    .argument("<submission>", "a file with match_id, list and log_hash")
    .requiredOption("--player <id>", "who sends it")
    .option("--engine <file>", "the engine of your own that the ticket is for")
    .option("--catalog <file>", "the data to make that engine from")
    .addOption(DATABASE)
    .addOption(JSON_OUTPUT)
    .addHelpText("after", example("combat submit submission.json --player ada"))
    .action(submit);
}

async function submit(
  file: string,
  { player, database, json, engine, catalog }: Options,
): Promise<void> {
  const game = isBuiltIn(engine) ? undefined : await readEngine(engine, catalog);
  const document = readDocumentFile(file);
  const answer = await withStore({ database, game, create: false }, (store) =>
    store.submit(player, document.value),
  ).catch((error) => {
    if (error?.code !== "unknown-engine") throw error;
    throw usageError(
      `${error.message} Give the --engine and --catalog that the ticket was issued with.`,
    );
  });
  presentAnswer(answer, json);
  if ("ok" in answer) return;
  const { error } = answer;
  if (error.code !== "invalid_request" && error.code !== "unknown_match") return;
  // Loading gives each problem its line in the file.
  document.load(() => {
    throw new ProblemError("problems" in error ? error.problems : { ...error, path: ["match_id"] });
  });
}

export function presentAnswer(answer: SubmitAnswer, json?: boolean): void {
  const text = (): Line[] => {
    if ("ok" in answer) return settlementLines(answer.ok);
    const { error } = answer;
    if ("settlement" in error) return settlementLines(error.settlement);
    return error.code === "already_settled" ? [`${error.message} [${error.code}]`] : [];
  };
  if ("error" in answer) failCheck();
  present({ json }, { json: () => answer, text });
}
