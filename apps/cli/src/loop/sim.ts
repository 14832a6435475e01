import { quote } from "@tickwork/documents";
import { fullResult, type Population, report, type Simulation } from "@tickwork/loop-state";
import { drawnReport } from "@tickwork/viewer/fill";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { CSV_OUTPUT, example, repeated } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import { number } from "../shell/text.ts";
import { LoadedModel } from "./model.ts";
import { OBSERVED } from "./observed.ts";
import { addSamplingOptions, METRIC, TRACK, trackedIds } from "./options.ts";
import { answerQuestions, type QuestionOptions } from "./sim-questions.ts";
import { csvRows, metricRows, plainResult, simLines } from "./sim-views.ts";

interface Options extends QuestionOptions {
  readonly track?: string[];
  readonly metric?: string[];
  readonly series?: boolean;
  readonly perRun?: boolean;
  readonly full?: boolean;
}

/** One JSON text of more numbers than this could pass the longest string that V8 makes. */
const FULL_VALUES_MAX = 20_000_000;

export function defineSim(loop: Command): void {
  addSamplingOptions(loop.command("sim"))
    .description("make many runs, and show how the players of each profile fare")
    .argument("<file>", "the model")
    .addOption(TRACK)
    .addOption(METRIC)
    .option("--series", "also summarise every step, not only the last")
    .option(
      "--milestones <pool>",
      "when players reach each value of a Pool, and the walls; or pool=a,b,c",
      repeated,
    )
    .option(
      "--ledger <pools>",
      'sources against sinks; repeat it, use commas, or say "all"',
      repeated,
    )
    .option("--by <unit>", "the unit of time for those two, or a number of steps")
    .addOption(OBSERVED)
    .addOption(CSV_OUTPUT)
    .addOption(HTML)
    .addOption(
      new Option("--per-run", "print each run's seed and final values, as CSV")
        .implies({ csv: true })
        .conflicts(["series", "json"]),
    )
    .addOption(
      new Option("--full", "print Loop Studio's whole loop-mc/1 result, as JSON").implies({
        json: true,
        series: true,
      }),
    )
    .addHelpText(
      "after",
      example(
        "loop sim examples/loop/hard-pity.yaml --runs 1000000",
        "loop sim examples/loop/season.yaml --runs 2000 --track legends --series --csv",
        "loop sim examples/loop/rpg.yaml --runs 1000 --milestones level",
        "loop sim examples/loop/rpg.yaml --runs 1000 --ledger gold,ore --by week",
      ),
    )
    .action(sim);
}

async function sim(file: string, options: Options): Promise<void> {
  if (options.by !== undefined && !options.milestones && !options.ledger)
    throw usageError("--by goes with --milestones or --ledger.");
  const isAsked = [options.milestones, options.ledger, options.observed].some(
    (each) => each !== undefined,
  );
  const wantsSummary = [options.track, options.metric, options.series, options.perRun].some(
    Boolean,
  );
  if (isAsked && wantsSummary && (options.csv || options.full))
    throw usageError(
      "CSV and --full hold one result. Ask for milestones, a ledger or real figures on their own.",
    );
  const model = new LoadedModel(file, options, !isAsked);
  const questions = isAsked ? await answerQuestions(model, options) : undefined;
  if (questions && !wantsSummary) {
    model.writePage(questions.answers);
    present(options, questions);
    return;
  }
  const { graph, config } = model;
  const tracked = options.track
    ? trackedIds(options.track, [...graph.pools, ...graph.registers], "Pool or Register")
    : graph.settings.tracked;
  if (
    options.full &&
    (config.runs + 6 * config.steps) * (1 + (tracked?.length || graph.pools.length)) >
      FULL_VALUES_MAX
  ) {
    throw usageError(
      `--full is limited to ${number(FULL_VALUES_MAX)} numbers. Use --per-run, or track fewer Pools.`,
    );
  }
  const profiles = options.full || options.profile?.length === 1 ? [] : model.profiles;
  for (const profile of profiles) model.variant(profile);

  const result = await model.sample((settings) =>
    report(graph, {
      ...settings,
      mix: options.full ? undefined : settings.mix,
      metrics: options.full || options.perRun ? [] : options.metric,
      tracked,
      profiles,
      series: options.series,
      interpolates: options.full,
      // JSON always has the model's own final values at its top.
      withOwn: options.json,
    }),
  );
  const { populations, own, isMixed } = result;
  const sampled = populations.flatMap(({ name, simulation }) =>
    simulation ? { name, simulation } : [],
  );
  model.warn(
    sampled[0].simulation.droppedTracked.map((id) => ({
      code: "unknown-name",
      message: `The run settings track ${quote(id)}, which is no Pool.`,
    })),
  );

  const question = { tracked, metrics: options.metric, profiles };
  model.writePage([
    { kind: "sim", question, answer: drawnReport(result) },
    ...(questions?.answers ?? []),
  ]);
  const json = (base: Population): object => {
    const simulation = base.simulation as Simulation;
    if (options.full) return { ...fullResult(simulation), digest: simulation.digest };
    const byName = populations.map((each) => [each.name, plainResult(each, simulation.config)]);
    return {
      ...plainResult(base, simulation.config),
      metrics: (isMixed ? populations[0] : base).metrics,
      profiles: profiles.length > 0 ? Object.fromEntries(byName) : undefined,
      ...questions?.json(),
    };
  };
  present(options, {
    json: () => json(own as Population),
    csv: () =>
      options.metric && !options.perRun && !options.series
        ? metricRows(populations)
        : csvRows(result, options.perRun === true),
    text: () => [...simLines(result), ...(questions ? ["", ...questions.text()] : [])],
  });
}
