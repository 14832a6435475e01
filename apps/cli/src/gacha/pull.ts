import { LIMITS, listPulls, pullsReport } from "@tickwork/gacha-pity";
import type { Command } from "commander";
import { example, SEED, wholeNumber } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { addStartOptions, readBanner, type StartOptions, startOf } from "./options.ts";
import { drawTable } from "./views.ts";

interface Options extends StartOptions {
  readonly pulls?: number;
  readonly seed?: number;
}

export function definePull(gacha: Command): void {
  addStartOptions(gacha.command("pull"))
    .description("list the pulls that the library draws from a seed")
    .option(
      "--pulls <n>",
      "make this many pulls, in whole purchases (default: 10)",
      wholeNumber(0, LIMITS.span),
    )
    .addOption(SEED)
    .addHelpText("after", example("gacha pull examples/gacha/character.yaml --seed 7 --pulls 20"))
    .action(showPulls);
}

function showPulls(file: string, options: Options): void {
  const { banner } = readBanner(file, options);
  const question = { ...options, state: startOf(banner, options) };
  const list = listPulls(banner, question);
  const columns = ["pull", "purchase", "tier", "item", "featured", "copy", "gifts"] as const;
  present(options, {
    json: () => list,
    csv: () => [
      [...columns, "gift item"],
      ...list.drops.map((drop) => [
        ...columns.map((key) => (typeof drop[key] === "boolean" ? `${drop[key]}` : drop[key])),
        drop.giftItem ?? null,
      ]),
    ],
    text: () => {
      const { lead, drops, end } = pullsReport(banner, question, list);
      return [...lead, "", ...drawTable(drops), "", ...end];
    },
  });
}
