import { exportCSharp, exportProgram } from "@tickwork/loop-state";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { example } from "../shell/options.ts";
import { present, presentText } from "../shell/output.ts";
import { LoadedModel } from "./model.ts";
import { addModelOptions, type ModelOptions } from "./options.ts";

interface Options extends ModelOptions {
  readonly to?: "json" | "csharp";
  readonly class?: string;
}

export function defineExport(loop: Command): void {
  addModelOptions(loop.command("export"))
    .description("write the model for a game: as data for the small runtime, or as one C# file")
    .argument("<file>", "the model")
    .addOption(
      new Option(
        "--to <form>",
        "the form to write (default: csharp with --class or an --out that ends in .cs, or else json)",
      ).choices(["json", "csharp"]),
    )
    .option("--class <name>", "the C# class, with its namespace if any (default: Economy)")
    .addHelpText(
      "after",
      example(
        "loop export examples/loop/shop.yaml --to json --out shop.program.json",
        "loop export examples/loop/shop.yaml --to csharp --class Shop --out Shop.cs",
      ),
    )
    .action(exportModel);
}

function exportModel(file: string, options: Options): void {
  const className = options.class;
  const form = options.to ?? (className || /\.cs$/i.test(options.out ?? "") ? "csharp" : "json");
  if (form === "json" && className !== undefined)
    throw usageError("--class goes with --to csharp.");
  const model = new LoadedModel(file, { ...options, hasPlayer: true });
  if (form === "json") {
    presentText(options, `${JSON.stringify(model.read(exportProgram))}\n`);
    return;
  }
  const source = model.read((graph) => exportCSharp(graph, { className }));
  if (options.json) present(options, { json: () => ({ source }), text: () => [] });
  else presentText(options, source);
}
