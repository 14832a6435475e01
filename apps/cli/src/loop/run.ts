import { type Effect, explain, type Run, run, type StepReport } from "@tickwork/loop-state";
import { type Command, Option } from "commander";
import { isProblemError, usageError } from "../shell/errors.ts";
import { CSV_OUTPUT, example, SEED, wholeNumber } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import { bold, type Cell, type Line, number, signed, table } from "../shell/text.ts";
import { explanationLines } from "./explanation.ts";
import { LoadedModel, titlesOf } from "./model.ts";
import { addModelOptions, type ModelOptions, STEPS, TRACK, trackedIds } from "./options.ts";

interface Options extends ModelOptions {
  readonly track?: string[];
  readonly trace?: boolean;
  readonly explain?: string;
  readonly step?: number;
}

export function defineRun(loop: Command): void {
  addModelOptions(loop.command("run"))
    .description("make one run, and show the Pools and Registers at each step")
    .argument("<file>", "the model")
    .addOption(STEPS)
    .addOption(SEED)
    .addOption(TRACK)
    .addOption(
      new Option(
        "--trace",
        "also show what moved and fired in each step, and each rule's attempts and draws",
      ).conflicts("csv"),
    )
    .addOption(
      new Option(
        "--explain <id>",
        "account for a Pool, or say why a rule or node fired or not",
      ).conflicts(["csv", "trace", "track"]),
    )
    .option("--step <n>", "the step to explain", wholeNumber(1))
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addHelpText(
      "after",
      example(
        "loop run examples/loop/hard-pity.yaml --steps 7 --trace",
        "loop run examples/loop/season.yaml --explain energy",
        "loop run examples/loop/season.yaml --explain buy --step 22",
      ),
    )
    .action(runOnce);
}

function runOnce(file: string, options: Options): void {
  const model = new LoadedModel(file, options);
  const { graph } = model;
  const { steps, baseSeed } = model.config;
  const seed = options.seed ?? graph.settings.seed ?? baseSeed;
  const config = { ...model.config, baseSeed: seed };
  if (options.explain !== undefined) {
    const name = options.explain;
    const account = model.read(() =>
      withSeed(seed, () => explain(graph, name, { seed, steps, step: options.step })),
    );
    model.writePage([], config);
    present(options, { json: () => account, text: () => explanationLines(account) });
    return;
  }
  if (options.step !== undefined)
    throw usageError("--step goes with --explain. Did you mean --steps?");

  const nodes = [...graph.pools, ...graph.registers];
  const ids = options.track
    ? trackedIds(options.track, nodes, "Pool or Register")
    : nodes.flatMap(({ id, isHidden }) => (isHidden ? [] : id));
  const result = model.read(() =>
    withSeed(seed, () => run(graph, { seed, steps, reports: options.trace })),
  );
  model.diagnose(
    result.diagnostics.map((found) => ({
      ...found,
      message: `${found.message} First at step ${found.step}.`,
    })),
  );

  const titles = titlesOf(nodes);
  const header = ["step", ...ids.map((id) => titles.get(id) ?? id)];
  const columns = ids.map(
    (id) => (Object.hasOwn(result.values, id) ? result.values : result.registers)[id],
  );
  const rows = (last: number): Cell[][] =>
    Array.from({ length: last + 1 }, (_, step) => [step, ...columns.map((column) => column[step])]);
  const shown = new Set(ids);
  const only = <Value>(all: Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(Object.entries(all).filter(([id]) => shown.has(id)));
  model.writePage([], config);
  present(options, {
    json: () => ({
      seed,
      steps,
      ...result,
      values: only(result.values),
      registers: only(result.registers),
    }),
    csv: () => [header, ...rows(steps)],
    text: () => [
      ...traceOf(result, graph.time.step),
      ...table(header, rows(result.endedAt ?? steps), []),
      ...endingOf(result),
    ],
  });
}

/** Marks a fault with the seed that replays it. */
function withSeed<Result>(seed: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw isProblemError(error) && "step" in error ? Object.assign(error, { seed }) : error;
  }
}

function endingOf({ endedAt }: Run): Line[] {
  return endedAt === null ? [] : ["", `The run ended at step ${number(endedAt)}.`];
}

function traceOf({ reports = [] }: Run, unit: string): Line[] {
  return reports.flatMap((report, index) => [
    bold(`${unit[0].toUpperCase()}${unit.slice(1)} ${index + 1}`),
    ...stepLines(report).map((line) => `  ${line}`),
    "",
  ]);
}

function stepLines({
  events,
  arrivals = [],
  fired,
  stateEvents,
  rules = [],
}: StepReport): string[] {
  return [
    ...events.map(
      ({ edgeId, from, to, amount }) => `moved    ${from} -> ${to}: ${number(amount)} (${edgeId})`,
    ),
    ...arrivals.map(
      ({ edgeId, from, to, amount }) => `arrived  ${from} -> ${to}: ${number(amount)} (${edgeId})`,
    ),
    `fired    ${fired.join(", ") || "nothing"}`,
    ...stateEvents.flatMap(
      ({ edgeId, from, to, effect }) => effectLine(effect, from, to)?.concat(` (${edgeId})`) ?? [],
    ),
    ...rules.flatMap(({ kind, rule, text }) =>
      kind === "not-due" ? [] : `rule     ${rule} ${text}`,
    ),
  ];
}

function effectLine(effect: Effect, from: string, to: string): string | undefined {
  if (effect.kind === "trigger")
    return `pulsed   ${from} -> ${to}${effect.applied ? "" : ", to no effect"}`;
  if (effect.kind === "activator")
    return effect.satisfied ? undefined : `held     ${to}, by ${from}`;
  if (effect.applied === false) return undefined;
  return `applied  ${to} ${signed(effect.delta)}${effect.clampAdjustment === 0 ? "" : `, clamped by ${signed(effect.clampAdjustment)}`}`;
}
