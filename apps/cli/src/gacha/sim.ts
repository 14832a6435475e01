import { LIMITS, simulationJob, simulationReport } from "@tickwork/gacha-pity";
import type { Command } from "commander";
import { addBatchOptions, type BatchOptions, runJob } from "../shell/batches.ts";
import { example, SEED, wholeNumber } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { addQuestionOptions, type QuestionOptions, questionOf, readBanner } from "./options.ts";
import { distributionRows, drawReport } from "./views.ts";

interface Options extends QuestionOptions, BatchOptions {
  readonly runs: number;
  readonly seed?: number;
}

export function defineSim(gacha: Command): void {
  addBatchOptions(addQuestionOptions(gacha.command("sim")))
    .description("sample what `odds` works out, with the draws that a game server would make")
    .option("--runs <n>", "the players to sample", wholeNumber(1, LIMITS.runs), 100_000)
    .addOption(SEED)
    .addHelpText(
      "after",
      example("gacha sim examples/gacha/character.yaml --copies 2 --runs 20000"),
    )
    .action(sample);
}

async function sample(file: string, options: Options): Promise<void> {
  const { banner, json } = readBanner(file, options);
  const question = questionOf(banner, options);
  const { runs, seed } = options;
  const result = await runJob(options, simulationJob(json, { ...question, runs, seed }));
  const { pulls, cost, copies } = result;
  present(options, {
    json: () => ({ method: "sampled", ...result }),
    csv: () => distributionRows(question.budget ? { copies } : { pulls, cost }),
    text: () => drawReport(simulationReport(banner, question, result)),
  });
}
