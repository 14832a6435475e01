import { basename } from "node:path";
import {
  estimateText,
  type Goal,
  type Solution,
  solve,
  type Values,
  valueText,
} from "@tickwork/loop-state";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { failCheck } from "../shell/exit.ts";
import { CSV_OUTPUT, example, repeated } from "../shell/options.ts";
import { note, present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import { bold, type Cell, count, type Line, number, table } from "../shell/text.ts";
import { answerText, estimateCells, noteLines } from "./estimates.ts";
import { LoadedModel } from "./model.ts";
import { comparisonLines, OBSERVED, observedIn } from "./observed.ts";
import { addSamplingOptions, EXACT, type SamplingOptions } from "./options.ts";
import { writerFor } from "./write-answer.ts";

interface Options extends SamplingOptions {
  readonly vary: string[];
  readonly target?: string[];
  readonly maximize?: string[];
  readonly minimize?: string[];
  readonly observed?: string;
  readonly exact?: boolean;
  readonly write?: boolean;
}

export function defineSolve(loop: Command): void {
  addSamplingOptions(loop.command("solve"))
    .description("find the values that meet targets, make a metric best, or fit real figures")
    .argument("<file>", "the model")
    .requiredOption(
      "--vary <range>",
      "id=from..to, id=from..to:step or id=a,b,c; repeatable",
      repeated,
    )
    .option(
      "--target <target>",
      'such as "mean(gems) = 500" or "p90(pulls) <= 160"; repeatable',
      repeated,
    )
    .option("--maximize <metric>", "make this greatest, within the targets", repeated)
    .option("--minimize <metric>", "make this least, within the targets", repeated)
    .addOption(OBSERVED)
    .addOption(EXACT)
    .addOption(new Option("--write", "put the answer into the model's file, keeping its comments"))
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example(
        'loop solve examples/loop/idle.yaml --vary growth=1.1..1.6 --target "first(owned >= 10) = 132"',
        "loop solve examples/loop/prestige.yaml --vary prestige_every=30..600:30 --maximize lifetime",
        "loop solve examples/loop/launch.yaml --vary day_one=10%..60% --observed examples/loop/launch-observed.csv --runs 5000",
      ),
    )
    .action(runSolve);
}

async function runSolve(file: string, options: Options): Promise<void> {
  const model = new LoadedModel(file, options);
  const { vary, target, exact, maximize = [], minimize = [] } = options;
  if (maximize.length + minimize.length > 1)
    throw usageError(
      "Only one metric can be made greatest or least. Give the others a --target with <= or >=.",
    );
  const observed = observedIn(model, options);
  const write = options.write ? writerFor(model, options) : undefined;
  const question = { vary, target, exact, observed, maximize: maximize[0], minimize: minimize[0] };
  const solution = await model.sample((settings) =>
    solve(model.graph, { ...settings, ...question }),
  );
  if (!solution.values) failCheck();
  const sheet = options.observed && basename(options.observed);
  model.writePage([{ kind: "solve", question: { ...question, file: sheet }, answer: solution }]);
  present(options, {
    json: () => solution,
    csv: () => solutionRows(solution),
    text: () => solutionLines(solution),
  });
  if (solution.values) write?.(solution.values);
  else if (write) note(`${file} is unchanged.`);
}

function solutionRows({ verdict, nearest, goals }: Solution): Cell[][] {
  return [
    ["verdict", "kind", "name", "value", "low", "high", "method"],
    ...Object.entries(nearest).map(([id, value]) => [
      verdict,
      "varied",
      id,
      value,
      null,
      null,
      null,
    ]),
    ...goals.map(({ text, estimate }) => [verdict, "goal", text, ...estimateCells(estimate)]),
  ];
}

const goalText = ({ text, comparison }: Goal): string =>
  comparison === "max" ? `greatest ${text}` : comparison === "min" ? `least ${text}` : text;

function solutionLines(solution: Solution): Line[] {
  const { finding, goals, others, fit, trials, values } = solution;
  const margins = Object.entries(solution.margins ?? {}).flatMap(([id, margin]) =>
    margin > 0 && margin < Infinity ? `${id} ±${number(margin, 2)}` : [],
  );
  const hasFresh = goals.some(({ fresh }) => fresh);
  const rows = goals.map((goal): Cell[] => [
    goal.limit === undefined ? "" : goal.isMet ? "ok" : "MISSED",
    goalText(goal),
    estimateText(goal.estimate),
    ...(hasFresh ? [goal.fresh ? estimateText(goal.fresh) : ""] : []),
  ]);
  const header = [
    "",
    "goal",
    values ? "there" : "at the nearest",
    ...(hasFresh ? ["on fresh seeds"] : []),
  ];
  const spelled = (each: Values): string =>
    Object.entries(each)
      .map(([id, value]) => `${id} = ${value}`)
      .join(", ");
  return [
    `${answerText(solution)} ${count(trials, "trial")}.`,
    "",
    bold(finding),
    ...crossingLines(solution),
    ...(margins.length > 0 ? [`Within the noise: ${margins.join(", ")}.`] : []),
    ...(others.length > 0 ? [`Also: ${others.map(spelled).join("; ")}.`] : []),
    ...(rows.length > 0 ? ["", ...table(header, rows, [0, 1])] : []),
    ...(fit ? comparisonLines(fit) : []),
    ...noteLines(solution),
  ];
}

function crossingLines({
  outcome,
  varied,
  metric,
  target = 0,
  scan = [],
  interval,
  plausible,
}: Solution): Line[] {
  if (outcome === undefined) return [];
  const show = (value: number): string => valueText(value, scan[0].estimate);
  if (!interval) {
    const seen = scan.map(({ estimate }) => estimate.value).filter((value) => !Number.isNaN(value));
    seen.sort((a, b) => a - b);
    return seen.length > 0
      ? [`The trials gave ${metric} from ${show(seen[0])} to ${show(seen[seen.length - 1])}.`]
      : [];
  }
  const [from, to] = interval;
  const span = from.at === to.at ? from.at : `from ${from.at} to ${to.at}`;
  return [
    outcome === "plateau"
      ? `${metric} is ${show(target)} for ${varied} ${span}.`
      : `${metric} passes ${show(target)}: it is ${show(from.estimate.value)} at ${from.at}, and ${show(to.estimate.value)} at ${to.at}.`,
    ...(plausible
      ? [`Within the noise, the answer lies from ${plausible[0]} to ${plausible[1]}.`]
      : []),
  ];
}
