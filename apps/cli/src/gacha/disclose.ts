import {
  compareDisclosure,
  type Disclosure,
  disclose,
  disclosureMarkdown,
  disclosureSheet,
} from "@tickwork/gacha-pity";
import type { Command } from "commander";
import { failCheck } from "../shell/exit.ts";
import { readText } from "../shell/files.ts";
import { CSV_OUTPUT, example } from "../shell/options.ts";
import { csvOf, present, presentText } from "../shell/output.ts";
import { readSheetFile } from "../shell/sheets.ts";
import { addBannerOptions, type BannerOptions, readBanner } from "./options.ts";

interface Options extends BannerOptions {
  readonly check?: string;
}

export function defineDisclose(gacha: Command): void {
  addBannerOptions(gacha.command("disclose"))
    .description("write the odds that a store page must show, as Markdown or CSV")
    .argument("<banner>", "the banner file")
    .option("--check <file>", "fail if this published table no longer matches the banner")
    .addOption(CSV_OUTPUT)
    .addHelpText("after", example("gacha disclose examples/gacha/step-up.yaml --out odds.md"))
    .action(publish);
}

const isSheet = (file = ""): boolean => /\.[ct]sv$/i.test(file);

function publish(file: string, options: Options): void {
  const disclosure = disclose(readBanner(file, options).banner);
  if (options.check !== undefined) check(disclosure, options.check, options);
  else if (options.json) presentText(options, `${JSON.stringify(disclosure)}\n`);
  else if (options.csv || isSheet(options.out))
    presentText(options, csvOf(disclosureSheet(disclosure)));
  else presentText(options, disclosureMarkdown(disclosure));
}

function check(disclosure: Disclosure, file: string, options: Options): void {
  const published =
    options.csv || isSheet(file) || /\.xlsx(#|$)/i.test(file)
      ? readSheetFile(file).rows
      : readText(file);
  const { stale, missing, wrong } = compareDisclosure(disclosure, published);
  if (stale) failCheck();
  const show = (cells: readonly string[]): string => cells.filter(Boolean).join(" | ");
  present(options, {
    json: () => ({ stale, missing, wrong }),
    text: () => [
      `${file} ${stale ? "is stale" : "matches the banner"}.`,
      ...wrong.map(({ line, cells }) => `${file}:${line}  no longer holds: ${show(cells)}`),
      ...missing.map((cells) => `${file}  lacks: ${show(cells)}`),
    ],
  });
}
