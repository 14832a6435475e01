import { basename } from "node:path";
import { quote } from "@tickwork/documents";
import {
  type Change,
  type Difference,
  diff,
  isSymmetric,
  marginOf,
  reportOf,
  valueText,
} from "@tickwork/loop-state";
import type { Command } from "commander";
import { CSV_OUTPUT, example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import { type Cell, number, table } from "../shell/text.ts";
import { finite, methodText } from "./estimates.ts";
import { LoadedModel } from "./model.ts";
import { addSamplingOptions, METRIC, type SamplingOptions } from "./options.ts";

interface Options extends SamplingOptions {
  readonly metric?: string[];
}

export function defineDiff(loop: Command): void {
  addSamplingOptions(loop.command("diff"))
    .description("compare two models: what changed, and what it does under the same luck")
    .argument("<before>", "the model as it was; its run settings serve both")
    .argument("<after>", "the model as it is")
    .addOption(METRIC)
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example(
        'loop diff examples/loop/season.yaml examples/loop/season-kinder.yaml --metric "mean(legends)"',
      ),
    )
    .action(compare);
}

async function compare(beforeFile: string, afterFile: string, options: Options): Promise<void> {
  const [before, after] = [
    new LoadedModel(beforeFile, options),
    new LoadedModel(afterFile, options),
  ];
  const [earlier, later] = [before, after].map((model) =>
    options.metric
      ? []
      : model.read((graph) => reportOf(graph, before.config.steps)).map(({ metric }) => metric),
  );
  const means = before.usualMetrics(after.graph.pools);
  const isNew = (metric: string): boolean =>
    !means.includes(metric) && !means.includes(`mean(${metric})`);
  const metrics = options.metric ?? [
    ...earlier.filter((metric) => later.includes(metric) && isNew(metric)),
    ...means,
  ];
  const result = await before.sample((settings) =>
    diff(before.graph, after.graph, {
      ...settings,
      metrics,
      mixAfter: after.mix ?? [{ weight: 1, values: {} }],
      mix: before.mix ?? [{ weight: 1, values: {} }],
      onDiagnostics: (diagnostics, graph) =>
        (graph === before.graph ? before : after).diagnose(diagnostics),
    }),
  );
  const { isSame, changes, differences } = result;
  const question = { file: basename(beforeFile), before: before.subject, metrics };
  after.writePage([{ kind: "diff", question, answer: result }], before.config);
  present(options, {
    json: () => ({ config: before.config, ...result }),
    csv: () => [
      ["metric", "before", "after", "change", "low", "high", "method"],
      ...differences.map(({ metric, before, after, change }) => [
        metric,
        ...[before.value, after.value, change.value, change.low, change.high].map(finite),
        change.method,
      ]),
    ],
    text: () => [
      ...changes.map(changeLine),
      ...(isSame
        ? [
            changes.length > 0
              ? "None of that can change these numbers."
              : "Nothing that can change a number differs.",
          ]
        : []),
      "",
      `${methodText(
        before,
        differences.map(({ change }) => change),
      )} Both sides have the same luck.`,
      "",
      ...table(
        ["metric", "before", "after", "change", "95%", ""],
        differences.map(differenceRow),
        [0, 5],
      ),
    ],
  });
}

function changeLine({ element, id, change, field, before, after }: Change): string {
  const show = (value: unknown): string =>
    value === undefined ? "none" : typeof value === "object" ? JSON.stringify(value) : quote(value);
  return change === "changed"
    ? `~ ${element} ${id}: ${field === "value" ? "" : `${field} `}${show(before)} -> ${show(after)}`
    : `${change === "added" ? "+" : "-"} ${element} ${id}`;
}

function differenceRow({ metric, before, after, change }: Difference): Cell[] {
  const { value, low, high, isChance, method } = change;
  const size = (amount: number, digits: number): string =>
    isChance ? `${number(100 * amount, digits)} points` : number(amount, digits);
  const interval = isSymmetric(change)
    ? `±${size(marginOf(change), 2)}`
    : `${size(low, 3)} to ${size(high, 3)}`;
  const margin = method === "exact" ? "exact" : Number.isFinite(high - low) ? interval : null;
  const verdict = low > 0 ? "higher" : high < 0 ? "lower" : low === high ? "the same" : "not clear";
  return [
    metric,
    valueText(before.value, before),
    valueText(after.value, after),
    Number.isFinite(value) ? (value > 0 ? "+" : "") + size(value, 4) : null,
    margin,
    verdict,
  ];
}
