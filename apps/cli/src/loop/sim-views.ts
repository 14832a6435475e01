import { runSeeds, type Simulation, STATISTICS } from "@tickwork/loop-state";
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
import { titlesOf } from "./model.ts";

/** One of the results shown side by side. Only a profile's has a name. */
export interface Column {
  readonly name?: string;
  readonly result: Simulation;
}

const BAND_ROWS = 20;

function endedShare({ endedBy, config }: Simulation): number {
  return endedBy[config.steps] / config.runs;
}

export function plainResult(result: Simulation): object {
  const { config, digest, pools, final, series } = result;
  return {
    method: "sampled",
    config,
    digest,
    pools,
    endedShare: endedShare(result),
    final,
    series,
  };
}

export function simLines(columns: readonly Column[]): Line[] {
  const { config, pools } = columns[0].result;
  const named = (column: Column): string[] => (column.name === undefined ? [] : [column.name]);
  const heading = named(columns[0]).map(() => "profile");
  const rows = [...titlesOf(pools)].flatMap(([id, title]) =>
    columns.map((column, i): Cell[] => {
      const { summary, margin, isExact, histogram } = column.result.final[id];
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
    ({ name, result }) => `${percent(endedShare(result))} of ${name ?? "them"}`,
  );
  const endings = columns.some(({ result }) => endedShare(result) > 0) ? shares.join(", ") : "None";
  return [
    `${count(config.runs, "run")} of ${count(config.steps, "step")}, sampled from seed ${config.baseSeed}. ${endings} ended.`,
    "",
    ...table(
      ["pool", ...heading, "mean", "95%", "min", "p10", "p50", "p90", "max", "from min to max"],
      rows,
      [0, heading.length, 8 + heading.length],
    ),
    "",
    ...columns.map((column) => dim(["digest", column.result.digest, ...named(column)].join(" "))),
    ...columns.flatMap(bandLines),
  ];
}

function bandLines({ name, result: { config, pools, series } }: Column): Line[] {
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
      ["step", ...order],
      shown.map((step) => [step, ...order.map((statistic) => series[id][statistic][step])]),
      [],
    ),
  ]);
  return stride > 1
    ? [...bands, "", dim(`Shown every ${stride} steps. --csv and --json give them all.`)]
    : bands;
}

/** With profiles, each row starts with one's name. */
export function* csvRows(columns: readonly Column[], perRun: boolean): Iterable<Cell[]> {
  for (const [i, { name, result }] of columns.entries()) {
    let isHeader = true;
    for (const row of perRun ? runRows(result) : summaryRows(result)) {
      if (i === 0 || !isHeader)
        yield name === undefined ? row : [isHeader ? "profile" : name, ...row];
      isHeader = false;
    }
  }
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

function* runRows({ config, luck, pools, values }: Simulation): Iterable<Cell[]> {
  const seedOf = runSeeds(config.baseSeed, luck);
  yield ["run", "seed", ...pools.map(({ label }) => label)];
  for (let run = 0; run < config.runs; run++)
    yield [run, seedOf(run), ...values.subarray(run * pools.length, (run + 1) * pools.length)];
}
