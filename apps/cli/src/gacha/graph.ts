import { writeYaml } from "@tickwork/documents";
import {
  bannerGraph,
  LIMITS,
  PITY_EXAMPLES,
  type PityExample,
  pityExample,
} from "@tickwork/gacha-pity";
import { type Graph, toGraphFile, toShortForm } from "@tickwork/loop-state";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { example, wholeNumber } from "../shell/options.ts";
import { presentText } from "../shell/output.ts";
import { addBannerOptions, type BannerOptions, readBanner, SINGLES } from "./options.ts";

interface Options extends BannerOptions {
  readonly example?: PityExample;
  readonly pulls?: number;
  readonly repeat?: boolean;
}

export function defineGraph(gacha: Command): void {
  addBannerOptions(gacha.command("graph"))
    .description("turn a banner into a model for the loop commands")
    .argument("[banner]", "the banner file")
    .option("--pulls <n>", "the tickets to start with (default: 180)", wholeNumber(0, LIMITS.pulls))
    .option("--repeat", "spend every ticket in hand within one step, not one purchase a step")
    .addOption(SINGLES)
    .addOption(
      new Option("--example <name>", "write a worked example of pity instead")
        .choices(PITY_EXAMPLES)
        .conflicts(["pulls", "repeat", "singles"]),
    )
    .addHelpText(
      "after",
      example(
        "gacha graph examples/gacha/character.yaml --out banner.yaml",
        "gacha graph --example three-zones",
      ),
    )
    .action(writeGraph);
}

function graphOf(file: string | undefined, options: Options): Graph {
  if (file === undefined && options.example) return pityExample(options.example);
  if (file === undefined || options.example)
    throw usageError("Give a banner file, or else --example.");
  return bannerGraph(readBanner(file, options).banner, options);
}

function writeGraph(file: string | undefined, options: Options): void {
  const graph = graphOf(file, options);
  const asJson = options.json || /\.json$/i.test(options.out ?? "");
  presentText(options, asJson ? `${JSON.stringify(toGraphFile(graph), null, 2)}\n` : yamlOf(graph));
}

/** Each node takes one line, and so does each statement of a rule. */
function yamlOf(graph: Graph): string {
  return Object.entries(toShortForm(graph))
    .map(([key, value]) => writeYaml({ [key]: value }, { inlineFrom: key === "rules" ? -1 : 2 }))
    .join("");
}
