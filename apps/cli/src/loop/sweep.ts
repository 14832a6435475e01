import { estimateText, sweep } from "@tickwork/loop-state";
import type { Command } from "commander";
import { CSV_OUTPUT, example, repeated } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import { table } from "../shell/text.ts";
import { finite, methodText, noteLines } from "./estimates.ts";
import { LoadedModel } from "./model.ts";
import { addSamplingOptions, EXACT, METRIC, type SamplingOptions } from "./options.ts";

interface Options extends SamplingOptions {
  readonly vary: string[];
  readonly metric?: string[];
  readonly exact?: boolean;
}

export function defineSweep(loop: Command): void {
  addSamplingOptions(loop.command("sweep"))
    .description("measure metrics over a range of Parameter values")
    .argument("<file>", "the model")
    .requiredOption(
      "--vary <range>",
      "id=from..to, id=from..to:step or id=a,b,c; repeat it for a grid",
      repeated,
    )
    .addOption(METRIC)
    .addOption(EXACT)
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example(
        'loop sweep examples/loop/hard-pity.yaml --vary ceiling=2..6:1 --metric "mean(ssr)" --metric "p10(ssr)"',
      ),
    )
    .action(runSweep);
}

async function runSweep(file: string, options: Options): Promise<void> {
  const model = new LoadedModel(file, options);
  const { vary, exact, metric: metrics = model.usualMetrics() } = options;
  const result = await model.sample((settings) =>
    sweep(model.graph, { ...settings, vary, metrics, exact }),
  );
  const { varied, points } = result;
  model.writePage([{ kind: "sweep", question: { vary, metrics, exact }, answer: result }]);
  present(options, {
    json: () => ({ config: model.config, ...result }),
    csv: () => [
      [...varied, "metric", "value", "low", "high", "method"],
      ...points.flatMap(({ values, estimates }) =>
        estimates.map(({ value, low, high, method }, i) => [
          ...varied.map((id) => values[id]),
          metrics[i],
          ...[value, low, high].map(finite),
          method,
        ]),
      ),
    ],
    text: () => [
      methodText(model, points[0].estimates),
      "",
      ...table(
        [...varied, ...metrics],
        points.map(({ values, estimates }) => [
          ...varied.map((id) => String(values[id])),
          ...estimates.map(estimateText),
        ]),
        [],
      ),
      ...noteLines(result),
    ],
  });
}
