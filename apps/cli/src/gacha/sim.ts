import { LIMITS, simulationJob } from "@tickwork/gacha-pity";
import type { Command } from "commander";
import { addBatchOptions, type BatchOptions, runJob } from "../shell/batches.ts";
import { example, SEED, wholeNumber } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { count, number, percent, table } from "../shell/text.ts";
import { addQuestionOptions, type QuestionOptions, questionOf, readBanner } from "./options.ts";
import {
  copiesChart,
  copiesText,
  distributionRows,
  hasPrices,
  heading,
  QUANTILES,
  waitChart,
} from "./views.ts";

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
  const shown = question.budget ? { copies } : hasPrices(banner) ? { pulls, cost } : { pulls };
  const goal = question.budget
    ? `copies in ${count(pulls.max, "pull")}`
    : copiesText(options.copies ?? 1);
  present(options, {
    json: () => ({ method: "sampled", ...result }),
    csv: () => distributionRows(question.budget ? { copies } : { pulls, cost }),
    text: () => [
      `${heading(banner, goal, options)} Sampled: ${count(runs, "player")}, seed ${result.seed}.`,
      "",
      ...table(
        ["", "mean", "95% interval", ...QUANTILES, "most seen"],
        Object.entries(shown).map(([name, each]) => [
          name === "cost" ? (banner.currency ?? name) : name,
          each.mean,
          `±${number(each.margin, 2)}`,
          ...QUANTILES.map((key) => each[key]),
          each.max,
        ]),
      ),
      "",
      ...(question.budget ? copiesChart(copies) : waitChart(pulls, "of runs")),
      `What was not seen in ${count(runs, "run")} may still have a chance of up to ${percent(Math.min(1, 3 / runs), 4)}.`,
    ],
  });
}
