// What makes one trial better than another.
import type { Estimate } from "../metrics/estimate.ts";
import type { Target } from "./solution.ts";
import type { Axis, Tried } from "./trials.ts";

/** The numbers of a trial that a search steers by. Each is Infinity where a metric has no value. */
export interface Scores {
  /** For each target, how far it is missed. An inequality that holds has 0 or less. */
  readonly misses: readonly number[];
  /** For each real figure, how far the model is from it. */
  readonly errors: readonly number[];
  /** What should be least. */
  readonly cost: number;
}

export interface Aims {
  readonly targets: readonly Target[];
  /** 1 to make the metric after the targets least, and -1 to make it greatest. */
  readonly direction?: number;
  /** In the order of their estimates, each with the usual size of its column. */
  readonly figures: readonly { readonly observed: number; readonly scale: number }[];
}

/** A range without steps meets an exact `=` within this share. */
const TOLERANCE = 1e-3;
const ROUNDING = 1e-11;

const orWorst = (score: number): number => (Number.isNaN(score) ? Infinity : score);
const sumOfSquares = (list: readonly number[]): number =>
  list.reduce((sum, each) => sum + each * each, 0);

export class Problem {
  readonly aims: Aims;
  /** Whether meeting the targets is not yet the end of the search. */
  readonly hasObjective: boolean;
  private readonly axes: readonly Axis[];
  private readonly scales: readonly number[];
  private readonly tolerance: number;
  /** With only inequalities, the answer is the least change to the model that meets them. */
  private readonly staysNear: boolean;
  private readonly ranks = new Map<Tried, readonly [violation: number, objective: number]>();

  /** `first` are some trials, which tell the size of a metric whose target is 0. */
  constructor(aims: Aims, axes: readonly Axis[], first: readonly Tried[]) {
    const isAsked = aims.direction !== undefined || aims.figures.length > 0;
    this.aims = aims;
    this.axes = axes;
    this.staysNear = !isAsked && aims.targets.every(({ comparison }) => comparison !== "==");
    this.hasObjective = isAsked || this.staysNear;
    this.tolerance = axes.every(({ isStepped }) => isStepped) ? ROUNDING : TOLERANCE;
    this.scales = aims.targets.map(({ limit }, i) => {
      const sizes = first
        .map(({ estimates }) => Math.abs(estimates[i].value))
        .filter(Number.isFinite);
      return Math.abs(limit) || sizes.sort((a, b) => a - b)[sizes.length >> 1] || 1;
    });
  }

  /** The estimates that should equal a number: where each is in a trial, and its usual size. */
  get equations(): { at: number; scale: number }[] {
    const { targets, figures } = this.aims;
    return [
      ...targets.flatMap(({ comparison }, at) =>
        comparison === "==" ? { at, scale: this.scales[at] } : [],
      ),
      ...figures.map(({ scale }, i) => ({ at: targets.length + i, scale })),
    ];
  }

  scoresOf({ point, estimates }: Tried): Scores {
    const { targets, figures, direction } = this.aims;
    const misses = targets.map(({ comparison, limit }, i) => {
      const miss = (cautious(estimates[i], comparison) - limit) / this.scales[i];
      return orWorst(comparison === ">=" ? -miss : miss);
    });
    const rest = estimates.slice(targets.length);
    const distances = this.axes.map(({ own, last }, i) => (point[i] - own) / Math.max(1, last));
    return {
      misses,
      errors: figures.map(({ observed, scale }, i) => orWorst((rest[i].value - observed) / scale)),
      cost: direction
        ? orWorst(direction * rest[0].value)
        : this.staysNear
          ? sumOfSquares(distances)
          : 0,
    };
  }

  /** Below 0 if `a` is better: first by the targets, and then by the objective. */
  compare(a: Tried, b: Tried): number {
    const [first, second] = [this.rankOf(a), this.rankOf(b)];
    return first[0] - second[0] || first[1] - second[1] || 0;
  }

  best(trials: readonly Tried[]): Tried {
    return trials.reduce((best, each) => (this.compare(each, best) < 0 ? each : best));
  }

  private rankOf(tried: Tried): readonly [number, number] {
    const known = this.ranks.get(tried);
    if (known) return known;
    const { misses, errors, cost } = this.scoresOf(tried);
    const excesses = misses.map((miss, i) => {
      if (this.aims.targets[i].comparison !== "==") return miss > ROUNDING ? miss : 0;
      const slack = this.hasObjective
        ? Math.max(this.tolerance / 5, this.noiseOf(tried, i) / 2)
        : 0;
      return Math.abs(miss) > Math.max(slack, ROUNDING) ? miss : 0;
    });
    const rank = [sumOfSquares(excesses), cost + sumOfSquares(errors)] as const;
    this.ranks.set(tried, rank);
    return rank;
  }

  private noiseOf({ estimates }: Tried, i: number): number {
    const width = estimates[i].high - estimates[i].low;
    return Number.isFinite(width) ? width / 2 / this.scales[i] : 0;
  }

  meets(tried: Tried, i: number): boolean {
    const { comparison, limit } = this.aims.targets[i];
    const miss = (tried.estimates[i].value - limit) / this.scales[i];
    if (comparison === "==")
      return Math.abs(miss) <= Math.max(this.tolerance, this.noiseOf(tried, i));
    return (comparison === "<=" ? miss : -miss) <= ROUNDING;
  }

  meetsAll(tried: Tried): boolean {
    return this.aims.targets.every((_, i) => this.meets(tried, i));
  }

  /** No other trial could be told to be better. */
  isPerfect(tried: Tried): boolean {
    const { misses, cost } = this.scoresOf(tried);
    if (this.hasObjective && !(this.staysNear && cost === 0)) return false;
    return misses.every((miss, i) =>
      this.aims.targets[i].comparison === "=="
        ? Math.abs(miss) <= Math.max(ROUNDING, this.noiseOf(tried, i) / 10)
        : miss <= ROUNDING,
    );
  }
}

/** A sampled inequality should hold at the far end of its interval, or other seeds would break it half the time. */
function cautious(
  { value, low, high, sameInRuns }: Estimate,
  comparison: Target["comparison"],
): number {
  const end = comparison === "<=" ? high : low;
  return comparison === "==" || sameInRuns !== undefined || !Number.isFinite(end) ? value : end;
}
