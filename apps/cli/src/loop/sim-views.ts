import {
  estimateText,
  type Population,
  type Report,
  type ReportLine,
  runSeeds,
  type Simulation,
  STATISTICS,
  spanText,
} from "@tickwork/loop-state";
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
import { estimateCells, finite } from "./estimates.ts";
import { titlesOf } from "./model.ts";

const BAND_ROWS = 20;

const named = ({ name }: Population): string[] => (name === undefined ? [] : [name]);

export function plainResult(population: Population, config: Simulation["config"]): object {
  const { simulation, pools, endedShare, final, series, metrics } = population;
  return {
    method: "sampled",
    config,
    digest: simulation?.digest,
    pools,
    endedShare,
    final,
    series,
    metrics,
  };
}

function reportCells(line: ReportLine): Cell[] {
  const { spread, never, method } = line;
  if (!spread) return [estimateText(line), "", "", "", "", ""];
  const { summary, meanOfRest, histogram } = spread;
  const { p10, p50, p90, min, max } = summary;
  const mean = meanOfRest
    ? `${estimateText({ ...meanOfRest, sameInRuns: undefined })} where it came`
    : estimateText(line);
  if (method === "exact" && min === max) return [mean, "", "", "", "", "exact"];
  return [
    mean,
    ...[p10, p50, p90].map((value) => (value === Infinity ? "never" : value)),
    never > 0 ? percent(never) : "",
    histogram && histogram.counts.length > 1 ? sparkline(histogram.counts) : "",
  ];
}

function reportLines(populations: readonly Population[]): Line[] {
  const [first] = populations;
  if (first.metrics.length === 0) return [];
  const header = [
    "report",
    ...named(first).map(() => "profile"),
    "value",
    "p10",
    "p50",
    "p90",
    "never",
    "",
  ];
  const rows = first.metrics.flatMap(({ title }, at) =>
    populations.map((each, i) => [
      i === 0 ? title : "",
      ...named(each),
      ...reportCells(each.metrics[at]),
    ]),
  );
  const used = header.flatMap((_, at) => (rows.some((row) => row[at] !== "") ? at : []));
  const left = [0, named(first).length, used.indexOf(header.length - 1)];
  return [
    ...table(
      used.map((at) => header[at]),
      rows.map((row) => used.map((at) => row[at])),
      left,
    ),
    "",
  ];
}

export function metricRows(populations: readonly Population[]): Cell[][] {
  const quantiles = ["p10", "p50", "p90"] as const;
  return [
    [
      ...named(populations[0]).map(() => "profile"),
      "metric",
      "value",
      "low",
      "high",
      "method",
      ...quantiles,
      "never",
    ],
    ...populations.flatMap((population) =>
      population.metrics.map((line) => [
        ...named(population),
        line.metric,
        ...estimateCells(line),
        ...quantiles.map((each) => finite(line.spread?.summary[each] ?? Number.NaN)),
        line.never,
      ]),
    ),
  ];
}

export function simLines(report: Report): Line[] {
  const { config, time, populations: columns } = report;
  const { pools } = columns[0];
  const heading = named(columns[0]).map(() => "profile");
  const rows = [...titlesOf(pools)].flatMap(([id, title]) =>
    columns.map((column, i): Cell[] => {
      const { summary, margin, isExact, histogram } = column.final[id];
      const { mean, min, p10, p50, p90, max } = summary;
      const unseen = isExact
        ? ""
        : `${min === 0 ? "not seen" : "no other seen"} in ${count(config.runs, "run")}`;
      const shape = min < max ? sparkline(histogram.counts) : unseen;
      return [
        i === 0 ? title : "",
        ...named(column),
        mean,
        isExact ? "exact" : margin === null ? "no bound" : `±${number(margin, 2)}`,
        min,
        p10,
        p50,
        p90,
        max,
        shape,
      ];
    }),
  );
  const shares = columns.map(
    ({ name, endedShare }) => `${percent(endedShare)} of ${name ?? "them"}`,
  );
  const endings = columns.some(({ endedShare }) => endedShare > 0) ? shares.join(", ") : "None";
  const span = spanText(time, config.steps);
  const isExact = report.method === "exact" && columns.every(({ endedShare }) => endedShare === 0);
  return [
    isExact
      ? `Exact, over ${span}: no draw reaches these values.`
      : `${count(config.runs, "run")} of ${span}, sampled from seed ${config.baseSeed}. ${endings} ended.`,
    "",
    ...reportLines(columns),
    ...table(
      ["pool", ...heading, "mean", "95%", "min", "p10", "p50", "p90", "max", "from min to max"],
      rows,
      [0, heading.length, 8 + heading.length],
    ),
    "",
    ...columns.flatMap((column) =>
      column.simulation
        ? dim(["digest", column.simulation.digest, ...named(column)].join(" "))
        : [],
    ),
    ...columns.flatMap((column) => bandLines(column, report)),
  ];
}

function bandLines({ name, pools, series }: Population, { config, time }: Report): Line[] {
  if (!series) return [];
  const { steps } = config;
  const stride = Math.ceil(steps / BAND_ROWS);
  const shown = Array.from({ length: Math.ceil(steps / stride) + 1 }, (_, row) =>
    Math.min(steps, row * stride),
  );
  const order = ["mean", "min", "p10", "p50", "p90", "max"] as const;
  const bands = [...titlesOf(pools)].flatMap(([id, title]) => [
    "",
    bold(name === undefined ? title : `${title}, ${name}`),
    ...table(
      [time.step, ...order],
      shown.map((step) => [step, ...order.map((statistic) => series[id][statistic][step])]),
      [],
    ),
  ]);
  return stride > 1
    ? [...bands, "", dim(`Shown every ${spanText(time, stride)}. --csv and --json give them all.`)]
    : bands;
}

/** With profiles, each row starts with one's name. */
export function* csvRows({ populations, config }: Report, perRun: boolean): Iterable<Cell[]> {
  const shown = populations.filter(({ simulation }) => simulation || !perRun);
  for (const [i, population] of shown.entries()) {
    const { name, simulation } = population;
    let isHeader = true;
    for (const row of perRun
      ? runRows(simulation as Simulation)
      : summaryRows(population, config.steps)) {
      if (i === 0 || !isHeader)
        yield name === undefined ? row : [isHeader ? "profile" : name, ...row];
      isHeader = false;
    }
  }
}

function* summaryRows({ pools, final, series }: Population, steps: number): Iterable<Cell[]> {
  if (!series) {
    yield ["pool", ...STATISTICS];
    for (const { id, label } of pools)
      yield [label, ...STATISTICS.map((statistic) => final[id].summary[statistic])];
    return;
  }
  yield ["step", "pool", ...STATISTICS];
  for (let step = 0; step <= steps; step++) {
    for (const { id, label } of pools)
      yield [step, label, ...STATISTICS.map((statistic) => series[id][statistic][step])];
  }
}

function* runRows({ config, luck, pools, values }: Simulation): Iterable<Cell[]> {
  const seedOf = runSeeds(config.baseSeed, luck);
  yield ["run", "seed", ...pools.map(({ label }) => label)];
  for (let run = 0; run < config.runs; run++)
    yield [run, seedOf(run), ...values.subarray(run * pools.length, (run + 1) * pools.length)];
}
