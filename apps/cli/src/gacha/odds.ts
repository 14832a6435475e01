import {
  type Banner,
  type Haul,
  haul,
  longRunRates,
  type Odds,
  odds,
  type Rates,
  type Wait,
} from "@tickwork/gacha-pity";
import type { Command } from "commander";
import { example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML, writePage } from "../shell/page.ts";
import { type Cell, count, type Line, number, percent, table } from "../shell/text.ts";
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
      text: () => [...lines, "", ...rateLines(longRun)],
    });
  };
  if (budget) {
    const result = haul(banner, { ...question, budget });
    show(result, haulLines(banner, result, options), distributionRows({ copies: result.copies }));
  } else {
    const result = odds(banner, question);
    const { pulls, cost } = result;
    show(result, waitLines(banner, result, options), distributionRows({ pulls, cost }));
  }
}

function waitLines(
  banner: Banner,
  { copies, pulls, cost, needsGift }: Odds,
  options: QuestionOptions,
): Line[] {
  const row = (name: string, wait: Wait): Cell[] => [
    name,
    number(wait.mean, 7),
    ...QUANTILES.map((key) => wait[key]),
    wait.worst ?? "unbounded",
  ];
  const rows = [
    row("pulls", pulls),
    ...(hasPrices(banner) ? [row(banner.currency ?? "cost", cost)] : []),
  ];
  const short = `${percent(needsGift ?? 0, 4)} of players are still short when the first ${banner.gifts[0]?.kind} comes.`;
  return [
    `${heading(banner, copiesText(copies), options)} Exact.`,
    "",
    ...table(["", "mean", ...QUANTILES, "worst case"], rows),
    ...(needsGift ? ["", short] : []),
    "",
    ...waitChart(pulls),
  ];
}

function haulLines(
  banner: Banner,
  { pulls, cost, copies }: Haul,
  options: QuestionOptions,
): Line[] {
  const price = hasPrices(banner) ? ` for ${number(cost)} ${banner.currency ?? "in all"}` : "";
  return [
    `${heading(banner, "copies", options)} Exact.`,
    `${count(pulls, "pull")}${price}: ${number(copies.mean)} copies on average.`,
    "",
    ...copiesChart(copies),
  ];
}

function rateLines({ tiers, floors }: Rates): Line[] {
  const rows = tiers.map(({ id, rate, items }) => {
    const featured = items.filter((item) => item.featured).map((item) => item.rate);
    return [
      id,
      percent(rate, 6),
      featured.length > 0
        ? percent(
            featured.reduce((a, b) => a + b),
            6,
          )
        : "",
    ];
  });
  const hasFeatured = rows.some((row) => row[2] !== "");
  return [
    ...table(["tier", "long-run rate", hasFeatured ? "featured" : ""], rows),
    ...floors.map(
      ({ step, tier, fires }) =>
        `The floor of ${tier} upgrades a pull in ${percent(fires, 4)} of batches${floors.length > 1 ? ` at step ${step}` : ""}.`,
    ),
  ];
}
