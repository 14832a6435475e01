// What `loop sim` shows: the model's report and its final values, for each profile and for
// everyone, all from one pass of runs.
import { engineDigest } from "../graph/digests.ts";
import type { Graph } from "../graph/load.ts";
import { withValues } from "../graph/values.ts";
import { distributionOf, type Sample, statisticFinding } from "../metrics/combine.ts";
import { conditional, type Estimate, exactEstimate, UNBOUNDED } from "../metrics/estimate.ts";
import { type MeasureOptions, measurementsOf, sharesOf } from "../metrics/measure.ts";
import { type Metric, readMetric } from "../metrics/metric.ts";
import { type ReportEntry, reportOf } from "../metrics/report.ts";
import { EVERYONE } from "../model/population.ts";
import type { Profile } from "../model/profiles.ts";
import {
  type FinalValues,
  type Series,
  type Simulation,
  type SimulationOptions,
  simulationJob,
} from "../monte-carlo/simulate.ts";
import { type Histogram, histogramOf, STATISTICS, type Summary } from "../monte-carlo/summary.ts";
import { cellOf, type Tallies, tallyOf } from "../monte-carlo/tally.ts";
import { runHere } from "../tasks.ts";
import { type Answer, answerOf } from "./answer.ts";

export interface ReportOptions extends MeasureOptions, Omit<SimulationOptions, "metrics"> {
  /** Default: the model's `report`. */
  readonly metrics?: readonly string[];
  /** To show side by side. */
  readonly profiles?: readonly Profile[];
  /** Whether to run the model's own values too, where there are profiles or a mix. */
  readonly withOwn?: boolean;
}

export interface ReportLine extends ReportEntry, Estimate {
  /** For an entry that is one number a run. The estimate itself is the mean. */
  readonly spread?: {
    readonly summary: Summary;
    /** The mean of the runs in which it came, if there are others too. */
    readonly meanOfRest?: Estimate;
    /** Shares of all runs, less those in which it never came. Absent if it never did. */
    readonly histogram?: Histogram;
  };
}

/** How one kind of player fares. */
export interface Population extends Pick<Simulation, "pools" | "final" | "series"> {
  /** A profile's, or `everyone`. Absent for the model's own values. */
  readonly name?: string;
  readonly metrics: readonly ReportLine[];
  readonly endedShare: number;
  /** Absent for `everyone`, which has no runs of its own. */
  readonly simulation?: Simulation;
}

export interface Report extends Answer {
  /** With a mix, `everyone` and then the profiles. Otherwise the profiles, or else only `own`. */
  readonly populations: readonly Population[];
  /** The model's own values, if they were run. */
  readonly own?: Population;
}

interface Weighted {
  readonly weight: number;
  readonly simulation: Simulation;
}

export async function report(graph: Graph, options: ReportOptions): Promise<Report> {
  const { steps, profiles = [], mix, runRanges = runHere } = options;
  const entries =
    options.metrics?.map((metric) => ({ title: metric, metric })) ?? reportOf(graph, steps);
  const texts = entries.map(({ metric }) => metric);
  const metrics = texts.map((text) => readMetric(graph, text, steps));

  // A profile that changes nothing shares its runs with another.
  const made = new Map<string, Simulation>();
  const simulate = async (values: Profile["values"]): Promise<Simulation> => {
    const variant = withValues(graph, values);
    const key = profiles.length > 0 || mix ? engineDigest(variant) : "";
    if (!made.has(key)) {
      const job = simulationJob(variant, { ...options, metrics: texts });
      await runRanges(job).catch((error) => Promise.reject(Object.assign(error, { values })));
      const simulation = job.result();
      options.onDiagnostics?.(simulation.diagnostics, graph);
      made.set(key, simulation);
    }
    return made.get(key) as Simulation;
  };
  const linesOf = (parts: readonly Weighted[]): ReportLine[] => {
    const samples = parts.map(({ weight, simulation }) =>
      simulation.samples.map((sample) => ({ ...sample, weight })),
    );
    return measurementsOf(metrics, samples).map(({ estimate, samples: [first] }, i) => ({
      ...entries[i],
      ...estimate,
      spread: spreadOf(metrics[i], first),
    }));
  };
  const alone = async ({ name, values }: Partial<Profile>): Promise<Population> => {
    const simulation = await simulate(values ?? {});
    const { pools, final, series } = simulation;
    const parts = [{ weight: 1, simulation }];
    return {
      name,
      metrics: linesOf(parts),
      pools,
      final,
      series,
      endedShare: endedShareOf(parts),
      simulation,
    };
  };

  const populations: Population[] = [];
  if (mix) {
    const parts: Weighted[] = [];
    for (const { weight, values } of sharesOf(options))
      parts.push({ weight, simulation: await simulate(values) });
    populations.push({ name: EVERYONE, metrics: linesOf(parts), ...mixed(parts) });
  }
  for (const profile of profiles) populations.push(await alone(profile));
  const own = options.withOwn || populations.length === 0 ? await alone({}) : undefined;
  if (own && populations.length === 0) populations.push(own);
  const parts = populations.flatMap(({ metrics, final }) => [
    ...metrics,
    ...Object.values(final).flatMap(({ isExact }) =>
      isExact ? [] : { method: "sampled" as const },
    ),
  ]);
  return { ...answerOf(graph, options, parts), populations, own };
}

function endedShareOf(parts: readonly Weighted[]): number {
  const share = parts.reduce(
    (sum, { weight, simulation: { endedBy, config } }) =>
      sum + (weight * endedBy[config.steps]) / config.runs,
    0,
  );
  return Math.min(1, share);
}

function summaryOf(samples: readonly Sample[]): { summary: Summary; histogram?: Histogram } {
  const distribution = conditional(distributionOf(samples));
  const [p10, p50, p90] = [0.1, 0.5, 0.9].map(
    (q) => exactEstimate({ kind: "quantile", q }, distribution).value,
  );
  const [mean, min, max] = (["mean", "min", "max"] as const).map(
    (kind) => exactEstimate({ kind }, distribution).value,
  );
  const came = distribution.filter(([value]) => value < Infinity);
  const [values, shares] = [0, 1].map((at) => came.map((pair) => pair[at]));
  return {
    summary: { p10, p50, p90, mean, min, max },
    histogram: came.length > 0 ? histogramOf(values, shares) : undefined,
  };
}

function spreadOf(metric: Metric, samples: readonly Sample[]): ReportLine["spread"] {
  if (!metric.isPerRun || metric.statistics[0].kind !== "mean") return undefined;
  const spread = summaryOf(samples);
  if (spread.summary.max < Infinity || !spread.histogram) return spread;
  const rest = samples.map((sample) => {
    const values = (sample.values as Float64Array).map((each) =>
      each < Infinity ? each : Number.NaN,
    );
    return { ...sample, values, tally: tallyOf(values) };
  });
  return { ...spread, meanOfRest: statisticFinding({ kind: "mean" }, rest).estimate };
}

/** The final values and bands of the profiles together. */
function mixed(parts: readonly Weighted[]): Omit<Population, "metrics"> {
  const { pools, config, series } = parts[0].simulation;
  const { runs, steps } = config;
  const final = pools.map(({ id }, at): [string, FinalValues] => {
    const samples = parts.map(({ weight, simulation: { values: all, columns } }): Sample => {
      const values = new Float64Array(runs).map((_, run) => all[run * pools.length + at]);
      return { weight, runs, column: columns[at], values, tally: tallyOf(values) };
    });
    const { method, value, low, high } = statisticFinding({ kind: "mean" }, samples).estimate;
    const { summary, histogram } = summaryOf(samples);
    const margin = Math.max(value - low, high - value);
    return [
      id,
      {
        summary: { ...summary, mean: value },
        isExact: method === "exact",
        low,
        high,
        margin: margin < Infinity ? margin : null,
        histogram: histogram as Histogram,
      },
    ];
  });
  const bandsOf = (at: number): Series => {
    const bands: Series = { p10: [], p50: [], p90: [], mean: [], min: [], max: [] };
    for (let step = 0; step <= steps; step++) {
      const { summary } = summaryOf(
        parts.map(({ weight, simulation }) => ({
          weight,
          runs,
          column: UNBOUNDED,
          tally: cellOf(simulation.seriesTallies as Tallies, step * pools.length + at),
        })),
      );
      for (const statistic of STATISTICS) bands[statistic].push(summary[statistic]);
    }
    return bands;
  };
  return {
    pools,
    final: Object.fromEntries(final),
    series: series && Object.fromEntries(pools.map(({ id }, at) => [id, bandsOf(at)])),
    endedShare: endedShareOf(parts),
  };
}
