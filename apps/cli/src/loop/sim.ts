import { quote } from "@tickwork/documents";
import {
  fullResult,
  runSeeds,
  type Simulation,
  STATISTICS,
  simulationJob,
} from "@tickwork/loop-state";
import { type Command, Option } from "commander";
import { addBatchOptions, type BatchOptions, runJob } from "../shell/batches.ts";
import { usageError } from "../shell/errors.ts";
import { CSV_OUTPUT, example, JSON_OUTPUT, OUT, SEED, STRICT } from "../shell/options.ts";
import { type OutputOptions, present } from "../shell/output.ts";
import {
  bold,
  type Cell,
  count,
  dim,
  type Line,
  number,
  percent,
  sparkline,
  table,
} from "../shell/text.ts";
import {
  DEFAULTS,
  Model,
  type ModelOptions,
  RUNS,
  SET,
  STEPS,
  TRACK,
  titlesOf,
  trackedIds,
} from "./model.ts";

interface Options extends ModelOptions, OutputOptions, BatchOptions {
  readonly seed?: number;
  readonly runs?: number;
  readonly steps?: number;
  readonly track?: string[];
  readonly series?: boolean;
  readonly perRun?: boolean;
  readonly full?: boolean;
}

/** One JSON text of more numbers than this could pass the longest string that V8 makes. */
const FULL_VALUES_MAX = 20_000_000;
const BAND_ROWS = 20;

export function defineSim(loop: Command): void {
  addBatchOptions(loop.command("sim"))
    .description("make many runs, and show how the players fare")
    .argument("<file>", "the model")
    .addOption(RUNS)
    .addOption(STEPS)
    .addOption(SEED)
    .addOption(SET)
    .addOption(TRACK)
    .option("--series", "also summarise every step, not only the last")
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
    .addOption(STRICT)
    .addOption(JSON_OUTPUT)
    .addOption(CSV_OUTPUT)
    .addOption(OUT)
    .addHelpText(
      "after",
      example(
        "loop sim examples/loop/hard-pity.json --runs 1000000",
        "loop sim examples/loop/free-to-play.json --track gems --series --csv",
      ),
    )
    .action(sim);
}

async function sim(file: string, options: Options): Promise<void> {
  const model = new Model(file, options);
  const { graph } = model;
  const { settings } = graph;
  const {
    runs = settings.runs ?? DEFAULTS.runs,
    steps = settings.steps ?? DEFAULTS.steps,
    seed = settings.baseSeed ?? 1,
  } = options;
  const tracked = options.track ? trackedIds(options.track, graph.pools, "Pool") : settings.tracked;
  if (
    options.full &&
    (runs + 6 * steps) * (1 + (tracked?.length || graph.pools.length)) > FULL_VALUES_MAX
  ) {
    throw usageError(
      `--full is limited to ${number(FULL_VALUES_MAX)} numbers. Use --per-run, or track fewer Pools.`,
    );
  }
  const job = simulationJob(graph, {
    baseSeed: seed,
    runs,
    steps,
    tracked,
    series: options.series,
  });
  const result = await model.sampling(steps, runJob(options, job));
  model.diagnose(result.diagnostics);
  model.warn(
    result.droppedTracked.map((id) => ({
      code: "unknown-name",
      message: `The run settings track ${quote(id)}, which is no Pool.`,
    })),
  );

  const { config, digest, pools, final, series } = result;
  present(options, {
    json: () =>
      options.full
        ? { ...fullResult(result), digest }
        : { config, digest, pools, endedShare: endedShare(result), final, series },
    csv: () => (options.perRun ? runRows(result) : summaryRows(result)),
    text: () => [...summaryLines(result), ...bandLines(result)],
  });
}

function endedShare({ endedBy, config }: Simulation): number {
  return endedBy[config.steps] / config.runs;
}

function summaryLines(result: Simulation): Line[] {
  const { config, pools, final, digest } = result;
  const titles = titlesOf(pools);
  const rows = pools.map(({ id }): Cell[] => {
    const { summary, margin, histogram } = final[id];
    const { mean, min, p10, p50, p90, max } = summary;
    return [
      titles.get(id) ?? id,
      mean,
      margin === null ? null : `±${number(margin, 2)}`,
      min,
      p10,
      p50,
      p90,
      max,
      min < max ? sparkline(histogram.counts) : "",
    ];
  });
  return [
    `${count(config.runs, "run")} of ${count(config.steps, "step")}, sampled from seed ${config.baseSeed}. ${endedShare(result) > 0 ? `${percent(endedShare(result))} of them` : "None"} ended.`,
    "",
    ...table(
      ["pool", "mean", "95%", "min", "p10", "p50", "p90", "max", "from min to max"],
      rows,
      [0, 8],
    ),
    "",
    dim(`digest ${digest}`),
  ];
}

function bandLines({ config: { steps }, pools, series }: Simulation): Line[] {
  if (!series) return [];
  const stride = Math.ceil(steps / BAND_ROWS);
  const shown = Array.from({ length: Math.ceil(steps / stride) + 1 }, (_, row) =>
    Math.min(steps, row * stride),
  );
  const order = ["mean", "min", "p10", "p50", "p90", "max"] as const;
  const bands = [...titlesOf(pools)].flatMap(([id, title]) => [
    "",
    bold(title),
    ...table(
      ["step", ...order],
      shown.map((step) => [step, ...order.map((statistic) => series[id][statistic][step])]),
      [],
    ),
  ]);
  return stride > 1
    ? [...bands, "", dim(`Shown every ${stride} steps. --csv and --json give them all.`)]
    : bands;
}

function* summaryRows({ config, pools, final, series }: Simulation): Iterable<Cell[]> {
  if (!series) {
    yield ["pool", ...STATISTICS];
    for (const { id, label } of pools)
      yield [label, ...STATISTICS.map((statistic) => final[id].summary[statistic])];
    return;
  }
  yield ["step", "pool", ...STATISTICS];
  for (let step = 0; step <= config.steps; step++) {
    for (const { id, label } of pools)
      yield [step, label, ...STATISTICS.map((statistic) => series[id][statistic][step])];
  }
}

function* runRows({ config, pools, values }: Simulation): Iterable<Cell[]> {
  const seedOf = runSeeds(config.baseSeed);
  yield ["run", "seed", ...pools.map(({ label }) => label)];
  for (let run = 0; run < config.runs; run++)
    yield [run, seedOf(run), ...values.subarray(run * pools.length, (run + 1) * pools.length)];
}
