import {
  type Banner,
  type Carried,
  LIMITS,
  loadBanner,
  type PityState,
  type Question,
  type StartingState,
  startingState,
} from "@tickwork/gacha-pity";
import { type Command, Option } from "commander";
import { warn } from "../shell/errors.ts";
import { readDocumentFile } from "../shell/files.ts";
import {
  CSV_OUTPUT,
  decimal,
  JSON_OUTPUT,
  OUT,
  repeated,
  STRICT,
  wholeNumber,
} from "../shell/options.ts";
import type { OutputOptions } from "../shell/output.ts";

export interface BannerOptions extends OutputOptions {
  readonly strict?: boolean;
  readonly singles?: boolean;
}

export const SINGLES = new Option(
  "--singles",
  "buy one pull at a time, though the banner sells a batch",
);

export function addBannerOptions(command: Command): Command {
  return command.addOption(JSON_OUTPUT).addOption(OUT).addOption(STRICT);
}

/** Loads a banner and prints its warnings. `json` is the file as parsed. */
export function readBanner(
  file: string,
  options: BannerOptions,
): { banner: Banner; json: unknown } {
  const document = readDocumentFile(file);
  const banner = document.load(loadBanner);
  warn(banner.warnings.map(document.locate), options);
  return { banner, json: document.value };
}

export interface StartOptions extends BannerOptions, Omit<Carried, "pulls"> {
  readonly pullsMade?: number;
  readonly state?: string;
}

/** The banner, and the flags that say where a player starts and how they buy. */
export function addStartOptions(command: Command): Command {
  const count = wholeNumber(0);
  const counts = ["pity", "guarantee", "losses", "streak", "fatePoints", "sinceCopy", "pullsMade"];
  return addBannerOptions(command)
    .argument("<banner>", "the banner file")
    .addOption(SINGLES)
    .option("--pity <n>", "start with this many misses of the rarest tier", count)
    .option("--guarantee", "start with the next hit sure to be featured")
    .addOption(
      new Option("--losses <n>", "start with this many featured rolls lost in a row")
        .argParser(count)
        .conflicts("guarantee"),
    )
    .option("--streak <n>", "start with this loss streak", count)
    .option("--fate-points <n>", "start with this many fate points", count)
    .option("--since-copy <n>", "start with this many pulls counted toward a ceiling", count)
    .option("--pulls-made <n>", "start with this many pulls counted toward gifts and sparks", count)
    .addOption(
      new Option("--state <file>", "start from a state that the library stored").conflicts(counts),
    )
    .addOption(CSV_OUTPUT);
}

export function startOf(banner: Banner, options: StartOptions): PityState {
  if (options.state === undefined)
    return startingState(banner, { ...options, pulls: options.pullsMade });
  const document = readDocumentFile(options.state);
  return document.load((saved) => startingState(banner, {}, (saved ?? {}) as StartingState));
}

export interface QuestionOptions extends StartOptions {
  readonly copies?: number;
  readonly pulls?: number;
  readonly budget?: number;
  readonly item?: string[];
}

/** Adds the flags that say what the player wants. */
export function addQuestionOptions(command: Command): Command {
  return addStartOptions(command)
    .option("--copies <n>", "the copies to pull for (default: 1)", wholeNumber(1, LIMITS.copies))
    .addOption(
      new Option("--pulls <n>", "make this many pulls, and count the copies")
        .argParser(wholeNumber(0, LIMITS.pulls))
        .conflicts(["copies", "budget"]),
    )
    .addOption(
      new Option("--budget <amount>", "spend this much currency, and count the copies")
        .argParser(decimal)
        .conflicts("copies"),
    )
    .option("--item <id>", "count this item or tier as a copy; may be repeated", repeated);
}

export function questionOf(banner: Banner, options: QuestionOptions): Question {
  const { copies, pulls, budget, item: items, singles } = options;
  const limit =
    pulls !== undefined ? { pulls } : budget !== undefined ? { currency: budget } : undefined;
  return { copies, budget: limit, items, singles, state: startOf(banner, options) };
}
