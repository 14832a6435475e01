import { type Arbitrage, arbitrage } from "@tickwork/loop-state";
import type { Command } from "commander";
import { failCheck } from "../shell/exit.ts";
import { CSV_OUTPUT, example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import { bold, type Line, number, table } from "../shell/text.ts";
import { noteLines } from "./estimates.ts";
import { highs } from "./highs.ts";
import { LoadedModel } from "./model.ts";
import { addModelOptions, type ModelOptions } from "./options.ts";

interface Options extends ModelOptions {
  readonly currency?: string;
}

export function defineArbitrage(loop: Command): void {
  addModelOptions(loop.command("arbitrage"))
    .description("look for trades that give something for nothing; exit 1 if there are any")
    .argument("<file>", "the model")
    .option(
      "--currency <pool>",
      "the Pool to count the gain in (default: the first that can show it)",
    )
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText("after", example("loop arbitrage examples/loop/market.yaml --set gem_price=80"))
    .action(runArbitrage);
}

async function runArbitrage(file: string, options: Options): Promise<void> {
  const model = new LoadedModel(file, options);
  const { currency } = options;
  const result = await model.ask((graph) => arbitrage(graph, { highs, currency }));
  if (result.loops.length > 0) failCheck();
  model.writePage([
    { kind: "arbitrage", question: { currency: options.currency }, answer: result },
  ]);
  present(options, {
    json: () => result,
    csv: () => [
      ["recipe", "count", "pool", "amount"],
      ...result.loops.flatMap(({ trades }) =>
        trades.flatMap(({ name, count, pay, gain }) => [
          ...Object.entries(pay).map(([pool, amount]) => [name, count, pool, -amount]),
          ...Object.entries(gain).map(([pool, amount]) => [name, count, pool, amount]),
        ]),
      ),
    ],
    text: () => arbitrageLines(result),
  });
}

const amountsText = (amounts: Readonly<Record<string, number>>): string =>
  Object.entries(amounts)
    .map(([pool, amount]) => `${number(amount)} ${pool}`)
    .join(", ");

function arbitrageLines({ finding, loops, unjudged, notes }: Arbitrage): Line[] {
  return [
    bold(finding),
    "Exact, with each random amount at its mean.",
    ...loops.flatMap(({ trades, endsAt, currency }) => [
      "",
      ...table(
        ["times", "recipe", "each pays", "each gains"],
        trades.map(({ name, count, pay, gain }) => [
          count,
          name,
          amountsText(pay),
          amountsText(gain),
        ]),
        [1, 2, 3],
      ),
      "",
      ...table(
        ["any one of these ends it", "now", "ends at", ""],
        endsAt.map(({ id, kind, value, limit, endsAll }) => [
          kind === "parameter" ? id : `${currency} that ${id} ${kind}s`,
          value,
          `${number(limit)} or ${limit < value ? "less" : "more"}`,
          endsAll ? "" : "another loop remains",
        ]),
        [0, 3],
      ),
    ]),
    ...(unjudged.length > 0
      ? [
          "",
          ...table(
            ["not judged", "why"],
            unjudged.map(({ name, why }) => [name, why]),
            [0, 1],
          ),
        ]
      : []),
    ...noteLines({ notes }),
  ];
}
