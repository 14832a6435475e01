import { quote } from "@tickwork/documents";
import {
  type Estimate,
  engineDigest,
  fullResult,
  type Graph,
  measure,
  reportOf,
  type Simulation,
  simulationJob,
} from "@tickwork/loop-state";
import { type Command, Option } from "commander";
import { usageError } from "../shell/errors.ts";
import { CSV_OUTPUT, example } from "../shell/options.ts";
import { present } from "../shell/output.ts";
import { HTML } from "../shell/page.ts";
import { number, table } from "../shell/text.ts";
import { estimateText } from "./estimates.ts";
import { Model } from "./model.ts";
import { addSamplingOptions, METRIC, type SamplingOptions, TRACK, trackedIds } from "./options.ts";
import { type Column, csvRows, plainResult, simLines } from "./sim-views.ts";

interface Options extends SamplingOptions {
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
      ),
    )
    .action(sim);
}

async function sim(file: string, options: Options): Promise<void> {
  const model = new Model(file, options, true);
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
  const variants = profiles.map((profile) => model.variant(profile));

  // JSON always has the model's own values at its top. A profile that changes nothing shares them.
  const graphs = options.json || profiles.length === 0 ? [...variants, graph] : variants;
  const asked =
    options.metric?.map((metric) => ({ title: metric, metric })) ??
    model.read(() => reportOf(graph, config.steps));
  let estimates: Estimate[] = [];
  const results = await model.sample(async (settings, run) => {
    [estimates] = await measure(
      graph,
      asked.map(({ metric }) => metric),
      [{}],
      settings,
    );
    const made = new Map<Graph | string, Simulation>();
    const all: Simulation[] = [];
    for (const [i, each] of graphs.entries()) {
      const key = graphs.length > 1 ? engineDigest(each) : each;
      if (!made.has(key)) {
        const job = simulationJob(each, {
          ...config,
          tracked,
          series: options.series,
          interpolates: options.full,
        });
        await run(job).catch((error) =>
          Promise.reject(Object.assign(error, { values: profiles[i]?.values })),
        );
        made.set(key, job.result());
      }
      all.push(made.get(key) as Simulation);
    }
    return all;
  });
  const base = results[results.length - 1];
  for (const { diagnostics } of results) model.diagnose(diagnostics);
  model.warn(
    base.droppedTracked.map((id) => ({
      code: "unknown-name",
      message: `The run settings track ${quote(id)}, which is no Pool.`,
    })),
  );

  const columns: Column[] =
    profiles.length > 0
      ? profiles.map(({ name }, i) => ({ name, result: results[i] }))
      : [{ result: base }];
  const byProfile =
    profiles.length > 0
      ? Object.fromEntries(columns.map(({ name, result }) => [name, plainResult(result)]))
      : undefined;
  const metrics = asked.map((entry, i) => ({ ...entry, ...estimates[i] }));
  model.writePage({
    kind: "sim",
    question: { tracked, profiles },
    answer: columns.map(({ name, result: { digest, pools, final } }) => ({
      name,
      digest,
      pools,
      final,
    })),
  });
  present(options, {
    json: () =>
      options.full
        ? { ...fullResult(base), digest: base.digest }
        : { ...plainResult(base), metrics, profiles: byProfile },
    csv: () => csvRows(columns, options.perRun === true),
    text: () => [
      ...(metrics.length > 0
        ? [
            ...table(
              ["metric", "value"],
              metrics.map((each) => [each.title, estimateText(each)]),
            ),
            "",
          ]
        : []),
      ...simLines(columns),
    ],
  });
}
