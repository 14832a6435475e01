import { writeYaml } from "@tickwork/documents";
import { toGraphFile, toShortForm, whyNotPortable } from "@tickwork/loop-state";
import { type Command, Option } from "commander";
import { example, JSON_OUTPUT, OUT } from "../shell/options.ts";
import { note, type OutputOptions, presentText } from "../shell/output.ts";
import { LoadedModel } from "./model.ts";

interface Options extends OutputOptions {
  readonly to?: "json" | "yaml";
}

export function defineConvert(loop: Command): void {
  loop
    .command("convert")
    .description("turn a short model into a graph file, or back, keeping every number")
    .argument("<file>", "the model")
    .addOption(
      new Option(
        "--to <form>",
        "the form to write (default: by the name of --out, or the other one)",
      ).choices(["json", "yaml"]),
    )
    .addOption(JSON_OUTPUT)
    .addOption(OUT)
    .addHelpText(
      "after",
      example(
        "loop convert examples/loop/hard-pity.yaml --out pity.json",
        "loop convert examples/loop/free-to-play.json",
      ),
    )
    .action(convert);
}

function convert(file: string, options: Options): void {
  const model = new LoadedModel(file, { ...options, toleratesMisreading: true });
  const named = /\.(json|ya?ml)$/i.exec(options.out ?? "")?.[1].toLowerCase();
  const form = options.json ? "json" : (options.to ?? named ?? (model.isShort ? "json" : "yaml"));
  if (form !== "json") {
    const { studio, ...short } = model.read(toShortForm);
    presentText(
      options,
      writeYaml(short) + (studio ? writeYaml({ studio }, { inlineFrom: 3 }) : ""),
    );
    return;
  }
  const document = toGraphFile(model.graph);
  const reasons = whyNotPortable(model.graph);
  if (reasons.length > 0)
    note(
      `Loop Studio cannot open this, which needs the schema ${document.schema}: ${reasons.join("; ")}.`,
    );
  presentText(options, `${JSON.stringify(document, null, 2)}\n`);
}
