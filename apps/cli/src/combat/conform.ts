import { type Conformance, checkEngine } from "@tickwork/combat-bots";
import type { Command } from "commander";
import { failCheck } from "../shell/exit.ts";
import { example, JSON_OUTPUT, wholeNumber } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { count, type Line, shellWord } from "../shell/text.ts";
import { readEngine } from "./engine-file.ts";
import { seedOption } from "./options.ts";

interface Options {
  readonly catalog?: string;
  readonly seed?: string;
  readonly matches?: number;
  readonly json?: boolean;
}

export function defineConform(combat: Command): void {
  combat
    .command("conform")
    .description("check that an engine of your own is deterministic, and leaves its inputs alone")
    .argument("<engine>", "the engine's JavaScript module")
    .option("--catalog <file>", "the data to make the engine from")
    .addOption(seedOption("the first match's seed (default: 1)"))
    .option("--matches <n>", "how many to check (default: 30)", wholeNumber(1, 1e6))
    .addOption(JSON_OUTPUT)
    .addHelpText(
      "after",
      example(
        "combat conform examples/combat/brawl/engine.mjs --catalog examples/combat/brawl/catalog.yaml",
      ),
    )
    .action(async (file: string, options: Options) =>
      presentConformance(
        checkEngine(await readEngine(file, options.catalog), options),
        file,
        options,
      ),
    );
}

export function presentConformance(
  result: Conformance,
  file: string,
  { json, catalog }: Options,
): void {
  const { engine, version, matches, fault } = result;
  const title = `${engine}, version ${version},`;
  const text = (): Line[] => {
    if (!fault) {
      const checked = `${count(matches, "match", "matches")} repeated and replayed exactly, and no input was changed`;
      return [{ style: "green", text: `${title} conforms: ${checked}.` }];
    }
    const sides = fault.loadouts.map(
      (ids, slot) => `${ids.join(", ")} (level ${fault.levels[slot]})`,
    );
    const files = [file, ...(catalog === undefined ? [] : ["--catalog", catalog])].map(shellWord);
    return [
      { style: "red", text: `${title} does not conform. [${fault.code}]` },
      fault.message,
      `Seed ${fault.seed} shows it: ${sides.join(" against ")}.`,
      `To see it again: tickwork combat conform ${files.join(" ")} --seed ${fault.seed}`,
    ];
  };
  if (fault) failCheck();
  present({ json }, { json: () => result, text });
}
