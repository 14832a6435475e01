import { type Solution, solve, type Trial } from "@tickwork/loop-state";
import type { Command } from "commander";
import { failCheck } from "../shell/exit.ts";
import { example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { bold, type Line, table } from "../shell/text.ts";
import { estimateText, methodText, valueText } from "./estimates.ts";
import { Model } from "./model.ts";
import { addSamplingOptions, EXACT, type SamplingOptions } from "./options.ts";

interface Options extends SamplingOptions {
  readonly vary: string;
  readonly target: string;
  readonly exact?: boolean;
}

export function defineSolve(loop: Command): void {
  addSamplingOptions(loop.command("solve"))
    .description("find the Parameter value at which a metric meets a target")
    .argument("<file>", "the model")
    .requiredOption("--vary <range>", "id=from..to, or id=from..to:step to try only those steps")
    .requiredOption("--target <target>", 'such as "mean(gems) = 500"')
    .addOption(EXACT)
    .addHelpText(
      "after",
      example(
        'loop solve examples/loop/idle.yaml --vary growth=1.1..1.6 --target "first(owned >= 10) = 132"',
      ),
    )
    .action(runSolve);
}

async function runSolve(file: string, options: Options): Promise<void> {
  const model = new Model(file, options);
  const { vary, target, exact } = options;
  const solution = await model.sample((settings) =>
    solve(model.graph, { ...settings, vary, target, exact }),
  );
  if (!("best" in solution)) failCheck();
  present(options, {
    json: () => ({ config: model.config, ...solution }),
    text: () => [methodText(model, [solution.scan[0].estimate]), "", ...solutionLines(solution)],
  });
}

function solutionLines(solution: Solution): Line[] {
  const { varied, metric, scan } = solution;
  const target = valueText(solution.target, scan[0].estimate);
  const trials = (list: readonly Trial[]): Line[] =>
    table(
      [varied, metric],
      list.map(({ at, estimate }) => [String(at), estimateText(estimate)]),
      [],
    );
  if (!("best" in solution)) {
    const verdict =
      solution.outcome === "noise"
        ? `Noise hides whether, or where, ${metric} is ${target}. Take more runs, a wider range, or --exact.`
        : `The target is out of range: ${metric} is not ${target} for any ${varied} tried.`;
    return [bold(verdict), "", ...trials(scan)];
  }
  const { outcome, interval, best, crossings, plausible, recheck } = solution;
  const [from, to] = interval;
  const isFlat = outcome === "plateau";
  return [
    bold(
      isFlat
        ? `${metric} is ${target} for ${varied} ${from.at === to.at ? from.at : `from ${from.at} to ${to.at}`}.`
        : `${metric} passes ${target} at ${varied} ${best.at}.`,
    ),
    ...(isFlat ? [] : ["", ...trials(interval), ""]),
    ...(plausible
      ? [`Within the noise, the answer lies from ${plausible[0]} to ${plausible[1]}.`]
      : []),
    ...(recheck
      ? [
          `On fresh seeds, ${varied} ${best.at} gives ${estimateText(recheck.estimate)}, which ${recheck.agrees ? "agrees" : "disagrees. Take more runs"}.`,
        ]
      : []),
    ...(crossings > 1
      ? [`The target is met at ${crossings} or more places in this range. This is the first.`]
      : []),
  ];
}
