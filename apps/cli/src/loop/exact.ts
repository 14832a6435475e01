import {
  type ExactValues,
  estimateText,
  exact,
  exactMetric,
  histogramOf,
  spanText,
  valueText,
} from "@tickwork/loop-state";
import type { Command } from "commander";
import { CSV_OUTPUT, example, wholeNumber } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import { bar, bold, type Cell, type Line, number, percent, table } from "../shell/text.ts";
import { finite } from "./estimates.ts";
import { LoadedModel, titlesOf } from "./model.ts";
import { addModelOptions, METRIC, type ModelOptions, STEPS, TRACK, trackedIds } from "./options.ts";

interface Options extends ModelOptions {
  readonly track?: string[];
  readonly metric?: string[];
  readonly budget?: number;
}

export function defineExact(loop: Command): void {
  addModelOptions(loop.command("exact"))
    .description("work out the exact distribution of a Pool, a Register or the end step")
    .argument("<file>", "the model")
    .addOption(STEPS)
    .addOption(TRACK)
    .addOption(METRIC)
    .option(
      "--budget <n>",
      "the work to spend before refusing (default: 400000, a few seconds)",
      wholeNumber(1, 2e7),
    )
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example(
        'loop exact examples/loop/loot.yaml --track legendaries --metric "chance(legendaries >= 1)"',
      ),
    )
    .action(solveExactly);
}

function solveExactly(file: string, options: Options): void {
  const model = new LoadedModel(file, options);
  const { graph } = model;
  const nodes = [...graph.pools, ...graph.registers];
  const settings = {
    steps: model.config.steps,
    budget: options.budget,
    mix: model.mix,
    onDiagnostics: model.diagnose.bind(model),
  };
  const usual = model.usualPools().map(({ id }) => id);
  const tracked = options.track
    ? trackedIds(options.track, nodes, "Pool or Register")
    : options.metric
      ? []
      : usual;
  const metrics = (options.metric ?? []).map((metric) => ({
    metric,
    ...model.read(() => exactMetric(graph, metric, settings)),
  }));
  const result =
    tracked.length > 0 || !options.metric
      ? model.read(() => exact(graph, { ...settings, tracked }))
      : { method: "exact", steps: settings.steps, final: {}, end: undefined };

  const titles = titlesOf(nodes);
  const shown = Object.entries<ExactValues>(result.final).map(
    ([id, values]): [string, ExactValues] => [titles.get(id) ?? id, values],
  );
  if (result.end) shown.push(["end step", result.end]);
  model.writePage([
    {
      kind: "exact",
      question: { tracked, metrics: options.metric ?? [], budget: options.budget },
      answer: { final: result.final, end: result.end, metrics },
    },
  ]);
  present(options, {
    json: () => ({ ...result, metrics }),
    csv: () => [
      ["of", "value", "probability"],
      ...shown.flatMap(([title, { distribution }]) =>
        distribution.map(([value, chance]) => [title, finite(value), chance]),
      ),
      ...metrics.map(({ metric, value }) => [metric, finite(value), null]),
    ],
    text: () => [
      `Exact, over ${spanText(model.graph.time, settings.steps)}.`,
      ...(metrics.length > 0
        ? [
            "",
            ...table(
              ["metric", "value"],
              metrics.map((each) => [each.metric, estimateText(each)]),
            ),
          ]
        : []),
      ...(shown.length > 0 ? ["", ...summaryLines(shown)] : []),
      ...(result.end && result.end.max === Infinity
        ? ["", `${percent(result.end.probability, 4)} of runs end within these steps.`]
        : []),
      ...shown
        .filter(([, { min, max }]) => min < max)
        .flatMap(([title, values]) => ["", bold(title), ...chartLines(values)]),
    ],
  });
}

function summaryLines(shown: [string, ExactValues][]): Line[] {
  const keys = ["mean", "min", "p10", "p50", "p90", "p99", "max"] as const;
  return table(
    ["", ...keys],
    shown.map(([title, values]) => [
      title,
      ...keys.map((key) => valueText(values[key], { isChance: false, method: "exact" })),
    ]),
  );
}

/** Values too unlikely to see are left off the chart. */
function chartLines({ distribution }: ExactValues): Line[] {
  const reached = distribution.filter(([value]) => value < Infinity);
  const peak = reached.reduce((most, [, chance]) => Math.max(most, chance), 0);
  const isVisible = ([, chance]: readonly number[]): boolean => chance > peak / 2000;
  const seen = reached.slice(reached.findIndex(isVisible), reached.findLastIndex(isVisible) + 1);
  const { start, width, counts } = histogramOf(
    seen.map(([value]) => value),
    seen.map(([, chance]) => chance),
    16,
  );
  const isOneEach = counts.filter((chance) => chance > 0).length === seen.length;
  const bins = isOneEach
    ? seen.map(([value, chance]) => ({ name: number(value), chance }))
    : counts.map((chance, i) => ({ name: `from ${number(start + i * width)}`, chance }));
  const most = Math.max(...bins.map(({ chance }) => chance));
  return table(
    ["value", "chance", ""],
    bins.map(({ name, chance }): Cell[] => [name, percent(chance, 4), bar(chance / most)]),
    [2],
  ).slice(1);
}
