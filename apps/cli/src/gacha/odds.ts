import {
  type Haul,
  haul,
  haulReport,
  longRunRates,
  type Odds,
  odds,
  oddsReport,
  ratesReport,
} from "@tickwork/gacha-pity";
import type { Command } from "commander";
import { example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import type { Cell, Line } from "../shell/text.ts";
import { addQuestionOptions, type QuestionOptions, questionOf, readBanner } from "./options.ts";
import { distributionRows, drawHistogram, drawReport, drawTable } from "./views.ts";

export function defineOdds(gacha: Command): void {
  addQuestionOptions(gacha.command("odds"))
    .addOption(HTML)
    .description("work out exactly the pulls and cost of some copies, or the copies for a budget")
    .addHelpText(
      "after",
      example(
        "gacha odds examples/gacha/character.yaml --copies 2 --pity 60 --guarantee",
        "gacha odds examples/gacha/character.yaml --pulls 180",
      ),
    )
    .action(showOdds);
}

function showOdds(file: string, options: QuestionOptions): void {
  const { banner, json } = readBanner(file, options);
  const { budget, ...question } = questionOf(banner, options);
  const show = (result: Odds | Haul, lines: Line[], csv: Cell[][]): void => {
    const longRun = longRunRates(banner, options);
    const rates = Object.fromEntries(longRun.tiers.map(({ id, rate }) => [id, rate]));
    writePage(options, "gacha", () => ({
      kind: "odds",
      banner: json,
      question: { ...question, budget },
    }));
    present(options, {
      json: () => ({ method: "exact", ...result, rates, longRun }),
      csv: () => csv,
      text: () => [...lines, "", ...drawTable(ratesReport(longRun))],
    });
  };
  if (budget) {
    const result = haul(banner, { ...question, budget });
    const { lead, average, histogram } = haulReport(banner, question, result);
    const lines = [...lead, average, "", ...drawHistogram(histogram)];
    show(result, lines, distributionRows({ copies: result.copies }));
  } else {
    const result = odds(banner, question);
    const { pulls, cost } = result;
    show(
      result,
      drawReport(oddsReport(banner, question, result)),
      distributionRows({ pulls, cost }),
    );
  }
}
