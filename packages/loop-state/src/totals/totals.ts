// Means over runs, with intervals for anything that is worked out from them. The runs are cut into
// groups, and the spread of a result between the groups gives its interval: the method of batch
// means. That allows for profiles that share their luck, and for steps that depend on each other.
import type { Graph } from "../graph/load.ts";
import { requireCount, requireWithin } from "../limits.ts";
import { chanceInterval, type Estimate } from "../metrics/estimate.ts";
import { type MeasureOptions, sharesOf, variantsJob } from "../metrics/measure.ts";
import { EXTREMES, UNSEEN, Z_95 } from "../monte-carlo/summary.ts";
import { Merger, type Tallies } from "../monte-carlo/tally.ts";
import { runHere } from "../tasks.ts";
import {
  firstRunOf,
  type Question,
  readerOf,
  type TotalsJob,
  type TotalsPart,
  totalsSamplers,
} from "./task.ts";
import { unseenAmounts } from "./unseen.ts";

const GROUPS = 40;
const BLOCK_RUNS = 4096;

/** Student's t at 97.5%: from a table, and then by Fisher's series. */
function studentT(freedom: number): number {
  const z = Z_95;
  const series = ((z * z + 1) * z) / 4 + (((5 * z * z + 16) * z * z + 3) * z) / 96 / freedom;
  return [Infinity, 12.7062, 4.3027, 3.1824, 2.7764, 2.5706][freedom] ?? z + series / freedom;
}

/** Sums of many runs carry rounding in their last digits. */
const tidy = (value: number): number => Number(value.toPrecision(13)) + 0;

type Linear = (means: Float64Array) => ArrayLike<number>;

interface Group {
  runs: number;
  readonly means: Float64Array;
}

export class Totals {
  readonly method: Estimate["method"];
  readonly runs: number;
  /** Each sum, divided by the runs. */
  readonly means: Float64Array;
  readonly profiles: readonly { readonly weight: number; readonly tallies: Tallies }[];
  private readonly groups: readonly Group[];
  private readonly unseen: Float64Array;

  constructor(
    method: Estimate["method"],
    groups: Group[],
    profiles: Totals["profiles"],
    unseen: Float64Array,
  ) {
    this.unseen = unseen;
    this.method = method;
    this.groups = groups;
    this.profiles = profiles;
    this.runs = groups.reduce((sum, { runs }) => sum + runs, 0);
    this.means = groups[0].means.map((_, at) =>
      groups.reduce((sum, { runs, means }) => sum + means[at] * (runs / this.runs), 0),
    );
  }

  /**
   * For a list of results that are each linear in the means. If a result is a difference, `sizeOf`
   * gives the sum of the same terms.
   */
  curve(of: Linear, sizeOf = of): Estimate[] {
    const byGroup = this.groups.map(({ means }) => of(means));
    const unseen = sizeOf(this.unseen);
    const share = Math.min(1, UNSEEN / this.runs);
    return Array.from(of(this.means), (rough, at) => {
      const estimate = this.around(
        rough,
        byGroup.map((each) => each[at] - rough),
      );
      if (estimate.sameInRuns === undefined || unseen[at] === 0) return estimate;
      const { value } = estimate;
      // Infinity less Infinity is NaN, and stands for no bound too.
      const more = share * (unseen[at] || Infinity);
      return {
        ...estimate,
        low: value - (sizeOf === of ? share * value : more),
        high: value + more,
      };
    });
  }

  estimate(of: (means: Float64Array) => number, sizeOf?: typeof of): Estimate {
    const list = (means: Float64Array): number[] => [of(means)];
    return this.curve(list, sizeOf ? (means) => [sizeOf(means)] : list)[0];
  }

  /** One sum over another, which counts runs. NaN if no run counts. */
  ratio(above: number, below: number, scale = 1): Estimate {
    const share = this.means[below];
    const value = this.means[above] / share;
    if (share === 0)
      return { ...this.around(0, []), value: Number.NaN, low: -Infinity, high: Infinity };
    const estimate = this.estimate(
      (means) => scale * (value + (means[above] - value * means[below]) / share),
      () => 0,
    );
    // Only the groups in which some run counts tell anything of the spread.
    const telling = this.groups.filter(({ means }) => means[below] > 0).length;
    if (this.method === "exact" || telling === this.groups.length) return estimate;
    const widening =
      (studentT(telling - 1) / studentT(this.groups.length - 1)) *
      Math.sqrt(telling / (telling - 1));
    const end = (side: "low" | "high", open: number): number =>
      telling < 2 ? open : estimate.value + widening * (estimate[side] - estimate.value);
    return { ...estimate, low: end("low", -Infinity), high: end("high", Infinity) };
  }

  /** Wilson's interval, which a mix of profiles can only make safer. */
  chance(share: number): Estimate {
    const { method, runs } = this;
    const value = Math.min(1, Math.max(0, Number(share.toFixed(13))));
    const [low, high] = method === "exact" ? [value, value] : chanceInterval(value, runs);
    return { method, value, low, high, isChance: true, never: 0 };
  }

  private around(rough: number, offsets: readonly number[]): Estimate {
    const { method, runs, groups } = this;
    const value = tidy(rough);
    const same = { method, value, low: value, high: value, isChance: false, never: 0 };
    if (method === "exact") return same;
    if (groups.length === 1) return { ...same, low: -Infinity, high: Infinity };
    const [below, above] = [-Math.min(0, ...offsets), Math.max(0, ...offsets)];
    const scale = Math.max(below, above);
    if (scale <= 1e-11 * Math.abs(value)) return { ...same, sameInRuns: runs };
    const squares = offsets.reduce(
      (sum, offset, i) => sum + groups[i].runs * (offset / scale) * (offset / scale),
      0,
    );
    const margin =
      studentT(groups.length - 1) * scale * Math.sqrt(squares / (groups.length - 1) / runs);
    // Rare, large amounts leave a long tail on one side, where the interval must be longer too.
    const tail = (EXTREMES / groups.length) * (above - below);
    return {
      ...same,
      low: value - margin + Math.min(0, tail),
      high: value + margin + Math.max(0, tail),
    };
  }
}

export async function sampleTotals(
  graph: Graph,
  question: Question,
  options: MeasureOptions,
): Promise<Totals> {
  const { steps, runRanges = runHere } = options;
  requireCount("steps", steps);
  requireCount("runs", options.runs);
  const reader = readerOf({ question, steps });
  const { width } = reader;
  requireWithin("totals", width, "figures", "Take fewer Pools or steps, or longer periods.");
  const weights = sharesOf(options).map(({ weight }) => weight);
  const asked: TotalsJob = { ...variantsJob(graph, [{}], options), question, weights, blocks: 1 };
  const samplerOf = totalsSamplers(asked, () => graph);
  const hasLuck = weights.some((_, variant) => samplerOf(variant).sampler.hasLuck);
  const runs = hasLuck ? options.runs : 1;
  requireWithin("work", runs * steps * weights.length, "steps in all", "Take fewer runs or steps.");

  const groups = Array.from(
    { length: Math.min(GROUPS, runs) },
    (): Group => ({ runs: 0, means: new Float64Array(width) }),
  );
  const blocksInGroup = Math.ceil(runs / groups.length / BLOCK_RUNS);
  const job = { ...asked, runs, blocks: groups.length * blocksInGroup };
  const mergers = weights.map(() => new Merger());
  await runRanges({
    task: "loop.totals",
    job,
    count: job.blocks,
    rangeMin: 1,
    rangeMax: Math.min(64, Math.ceil(2 ** 20 / Math.max(1, width))),
    accept({ sums, tallies, diagnostics }: TotalsPart, from) {
      if (diagnostics.length > 0) options.onDiagnostics?.(diagnostics, graph);
      for (const [variant, merger] of mergers.entries()) merger.add(tallies[variant]);
      for (const [i, some] of sums.entries()) {
        const group = groups[Math.floor((from + i) / blocksInGroup)];
        group.runs += firstRunOf(job, from + i + 1) - firstRunOf(job, from + i);
        for (let at = 0; at < width; at++) group.means[at] += some[at];
      }
    },
  });
  for (const { runs, means } of groups) for (let at = 0; at < width; at++) means[at] /= runs;
  const profiles = weights.map((weight, i) => ({ weight, tallies: mergers[i].result() }));
  const unseen = unseenAmounts(
    reader,
    weights.map((_, variant) => samplerOf(variant).columns),
    groups.map(({ means }) => means),
  );
  return new Totals(hasLuck ? "sampled" : "exact", groups, profiles, unseen);
}
