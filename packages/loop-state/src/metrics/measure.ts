import type { RunBatch } from "@tickwork/determinism";
import { ProblemError } from "@tickwork/documents";
import { unique } from "../collections.ts";
import { type ExactOptions, exactDistribution } from "../exact/exact.ts";
import type { Graph } from "../graph/load.ts";
import type { Diagnostic } from "../graph/plan.ts";
import { requireSettable, settingOf, type Values, withValues } from "../graph/values.ts";
import { misreadingsOf } from "../graph/warnings.ts";
import { requireCount, requireWithin } from "../limits.ts";
import { cellOf, Merger, tallyOf } from "../monte-carlo/tally.ts";
import { readSeed, type Seed } from "../program/luck.ts";
import { Sampler } from "../sampling/sampler.ts";
import { runHere } from "../tasks.ts";
import { type Finding, metricFinding, type Sample, statisticFinding } from "./combine.ts";
import { type Estimate, exactEstimate, mixture } from "./estimate.ts";
import { type Metric, readMetric } from "./metric.ts";
import { statisticsObservation } from "./observe.ts";
import type { VariantsJob } from "./samplers.ts";
import {
  type Extremes,
  type MeasuringJob,
  type MeasuringPart,
  measuringSamplers,
  type Stretch,
} from "./task.ts";

/** A profile, and its share of the players. */
export interface Share {
  readonly weight: number;
  readonly values: Values;
}

export interface MeasureOptions {
  readonly steps: number;
  readonly runs: number;
  /** Default 1. Every variant gets the same run seeds, so they share their luck. */
  readonly baseSeed?: Seed;
  /** Measures a population: each profile is sampled in full, and then weighted. A variant's values win. */
  readonly mix?: readonly Share[];
  /** @internal Ids that a search may yet set below 0. */
  readonly signed?: readonly string[];
  /** Default: on the calling thread. */
  readonly runRanges?: RunBatch;
  /** Hears of the diagnostics that running reveals, perhaps more than once. */
  readonly onDiagnostics?: (diagnostics: readonly Diagnostic[], graph: Graph) => void;
}

/** What the runs of one variant showed of one metric. */
export interface Measurement extends Finding {
  /** For each of its statistics, a sample for each profile. */
  readonly samples: readonly (readonly (Sample & Extremes)[])[];
}

export const sharesOf = ({ mix }: Pick<MeasureOptions, "mix">): readonly Share[] =>
  mix?.filter(({ weight }) => weight > 0) ?? [{ weight: 1, values: {} }];

/** Each variant for each profile, all with the same ids where they can be, so that one kernel serves. */
function crossed(
  graph: Graph,
  variants: readonly Values[],
  shares: readonly Share[],
): MeasuringJob["variants"] {
  const all = variants.flatMap((variant) =>
    shares.map(({ values }) => new Map(Object.entries({ ...values, ...variant }))),
  );
  const usual = unique(all.flatMap((values) => [...values.keys()])).map(
    (id) => [id, settingOf(graph, id)] as const,
  );
  for (const values of all) {
    requireSettable(graph, Object.fromEntries(values));
    // Under Loop Studio's schemas a negative Parameter is a flow that cannot be read.
    const mayMisread = graph.plan.dialect < 3 && [...values.values()].some((value) => value < 0);
    const problems = mayMisread ? misreadingsOf(withValues(graph, Object.fromEntries(values))) : [];
    if (problems.length > 0) throw new ProblemError(problems);
  }
  return all.map((values) =>
    usual.flatMap(([id, own]): [string, number][] => {
      const value = values.get(id) ?? own;
      return value === undefined ? [] : [[id, value]];
    }),
  );
}

export function variantsJob(
  graph: Graph,
  variants: readonly Values[],
  options: MeasureOptions,
): VariantsJob {
  const { signed, runs, steps, baseSeed = 1 } = options;
  const all = crossed(graph, variants, sharesOf(options));
  return {
    graph: graph.document,
    variants: all,
    signed,
    baseSeed: readSeed(baseSeed),
    runs,
    steps,
  };
}

/** Samples the metrics for each variant of the model, keeping of each only what `keep` returns. */
export async function sampleVariants<Kept>(
  graph: Graph,
  texts: readonly string[],
  variants: readonly Values[],
  options: MeasureOptions & { readonly keepsRuns?: boolean },
  keep: (measurements: Measurement[]) => Kept,
): Promise<Kept[]> {
  const { steps, runRanges = runHere } = options;
  requireCount("steps", steps);
  requireCount("runs", options.runs);
  const metrics = texts.map((text) => readMetric(graph, text, steps));
  const shares = sharesOf(options);
  const width = metrics.reduce((sum, { statistics }) => sum + statistics.length, 0);
  if (variants.length === 0 || width === 0) return variants.map(() => keep([]));
  const keepsRuns =
    options.keepsRuns || shares.length > 1 || metrics.some(({ combine }) => combine);
  const asked: MeasuringJob = {
    ...variantsJob(graph, variants, options),
    metrics: [...texts],
    keepsRuns,
  };
  // Without a draw, one run is the exact answer.
  const samplerOf = measuringSamplers(asked, () => graph);
  const runs = asked.variants.some((_, variant) => samplerOf(variant).sampler.hasLuck)
    ? options.runs
    : 1;
  const count = asked.variants.length * runs;
  requireWithin("work", count * steps, "steps in all", "Take fewer points, runs or steps.");
  requireWithin(
    "finalValues",
    runs * width * shares.length,
    "samples",
    "Take fewer metrics or runs.",
  );

  /**
   * The shared kernel must allow for any values, so to it a profile with a chance of 0 could still win.
   * Where a profile's runs all agree, its own values tell whether luck could have done otherwise.
   */
  const withOwnColumns = <Own extends Sample & Extremes>(
    samples: Own[],
    values: VariantsJob["variants"][number],
  ): Own[] => {
    const isInDoubt = ({ column, least, most }: Own): boolean => column.isLucky && least === most;
    if (shares.length === 1 || !samples.some(isInDoubt)) return samples;
    const statistics = metrics.flatMap((metric) => metric.statistics);
    const own = withValues(graph, Object.fromEntries(values));
    const { columns } = new Sampler(own, statisticsObservation(statistics, steps));
    return samples.map((sample, i) => ({ ...sample, column: columns[i] }));
  };

  const kept: Kept[] = [];
  const profiles: (Sample & Extremes)[][] = [];
  let gatherer = new Gatherer(runs);
  await runRanges({
    task: "loop.measure",
    job: { ...asked, runs },
    count,
    rangeMin: 1,
    rangeMax: Math.ceil(2 ** 20 / width),
    accept({ stretches, diagnostics }: MeasuringPart) {
      if (diagnostics.length > 0) options.onDiagnostics?.(diagnostics, graph);
      for (const stretch of stretches) {
        gatherer.add(stretch);
        if (stretch.firstRun + stretch.runs < runs) continue;
        const samples = gatherer.samples(shares[profiles.length].weight);
        profiles.push(withOwnColumns(samples, asked.variants[stretch.variant]));
        gatherer = new Gatherer(runs);
        if (profiles.length === shares.length)
          kept.push(keep(measurementsOf(metrics, profiles.splice(0))));
      }
    },
  });
  return kept;
}

/** Joins the stretches of one variant's runs, which come in order. */
class Gatherer {
  private readonly runs: number;
  private readonly merger = new Merger();
  private readonly values: Float64Array[] = [];
  private first: Stretch | undefined;

  constructor(runs: number) {
    this.runs = runs;
  }

  add(stretch: Stretch): void {
    this.first ??= stretch;
    if (stretch.tallies) this.merger.add(stretch.tallies);
    for (const [column, some] of stretch.values?.entries() ?? []) {
      this.values[column] ??= new Float64Array(this.runs);
      this.values[column].set(some, stretch.firstRun);
    }
    for (const [column, { least, leastRun, most, mostRun }] of stretch.extremes.entries()) {
      const seen = this.first.extremes[column];
      if (least < seen.least) Object.assign(seen, { least, leastRun });
      if (most > seen.most) Object.assign(seen, { most, mostRun });
    }
  }

  samples(weight: number): (Sample & Extremes)[] {
    const { runs, values } = this;
    const { columns, extremes, tallies } = this.first as Stretch;
    const merged = tallies && this.merger.result();
    return extremes.map((seen, i) => ({
      ...seen,
      weight,
      runs,
      column: columns[i],
      tally: merged ? cellOf(merged, i) : tallyOf(values[i]),
      values: values[i],
    }));
  }
}

/** From each profile's samples, which are in the order of the metrics' statistics. */
export function measurementsOf<Own extends Sample>(
  metrics: readonly Metric[],
  profiles: readonly Own[][],
): (Finding & { samples: Own[][] })[] {
  let column = 0;
  return metrics.map((metric) => {
    const samples = metric.statistics.map(() => {
      const own = column++;
      return profiles.map((each) => each[own]);
    });
    const parts = metric.statistics.map((statistic, i) => statisticFinding(statistic, samples[i]));
    return { ...metricFinding(metric, parts), samples };
  });
}

export interface MethodOptions extends MeasureOptions, ExactOptions {
  /** Work out each value as `exact` does, in place of sampling. */
  readonly exact?: boolean;
}

/** A metric's exact value. */
export function exactMetric(
  graph: Graph,
  text: string,
  options: ExactOptions & Pick<MeasureOptions, "mix">,
): Estimate {
  const metric = readMetric(graph, text, options.steps);
  const profiles = sharesOf(options).map(({ weight, values }) => ({
    weight,
    graph: withValues(graph, values),
  }));
  const parts = metric.statistics.map((statistic) => {
    const distributions = profiles.map(({ weight, graph }) => ({
      weight,
      distribution: exactDistribution(graph, statistic, options),
    }));
    return { estimate: exactEstimate(statistic, mixture(distributions)) };
  });
  return metricFinding(metric, parts).estimate;
}

/** Each metric's estimate, for each variant of the model. */
export async function measure(
  graph: Graph,
  metrics: readonly string[],
  variants: readonly Values[],
  options: MethodOptions,
): Promise<Estimate[][]> {
  if (!options.exact)
    return sampleVariants(graph, metrics, variants, options, (all) =>
      all.map(({ estimate }) => estimate),
    );
  const onDiagnostics: ExactOptions["onDiagnostics"] = (found) =>
    options.onDiagnostics?.(found, graph);
  return variants.map((variant) => {
    crossed(graph, [variant], sharesOf(options));
    const mix = sharesOf(options).map(({ weight, values }) => ({
      weight,
      values: { ...values, ...variant },
    }));
    return metrics.map((text) => exactMetric(graph, text, { ...options, mix, onDiagnostics }));
  });
}
