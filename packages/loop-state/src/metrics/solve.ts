import type { Graph } from "../graph/load.ts";
import type { Estimate } from "./estimate.ts";
import { readTarget } from "./expectation.ts";
import { type MethodOptions, measure } from "./measure.ts";
import { metricError } from "./metric.ts";
import { type Grid, gridOf, readRange } from "./range.ts";

export interface SolveOptions extends MethodOptions {
  /** A range such as `growth=1.1..1.6`. With a step, only its multiples are tried. */
  readonly vary: string;
  /** Such as `mean(gems) = 500`. */
  readonly target: string;
}

export interface Trial {
  readonly at: number;
  readonly estimate: Estimate;
}

interface Search {
  readonly varied: string;
  readonly metric: string;
  readonly target: number;
  /** A first look across the whole range. */
  readonly scan: readonly Trial[];
}

export interface Answer extends Search {
  /** `plateau`: all of `interval` meets the target. `crossing`: the metric passes it within `interval`. */
  readonly outcome: "plateau" | "crossing";
  readonly interval: readonly [Trial, Trial];
  /** The value to use: the middle of a plateau, or the nearer side of a crossing. */
  readonly best: Trial;
  /** How often the scan met the target. The answer is the first. */
  readonly crossings: number;
  /** For a sampled metric, the values that noise cannot tell from the answer. */
  readonly plausible?: readonly [number, number];
  /** `best` measured again on other seeds, and whether the two agree. */
  readonly recheck?: { readonly estimate: Estimate; readonly agrees: boolean };
}

export type Solution = Answer | (Search & { readonly outcome: "out-of-range" | "noise" });

const SCAN_POINTS = 17;

/** Finds the value at which a metric meets a target. Every trial shares its luck, so bisection works. */
export async function solve(graph: Graph, options: SolveOptions): Promise<Solution> {
  const range = readRange(graph, options.vary);
  if ("values" in range)
    throw metricError(
      range.text,
      range.text.lastIndexOf("=") + 1,
      "expected from..to.",
      "bad-range",
    );
  const { metric, limit: target } = readTarget(graph, options.target);
  const [[first]] = await measure(graph, [metric], [{ [range.id]: range.from }], {
    ...options,
    runs: 1,
  });
  const isSampled = first.method === "sampled";
  const grid = gridOf(range, (width) =>
    Number(`1e${Number(width.toExponential().split("e")[1]) - (isSampled ? 3 : 5)}`),
  );
  const estimateAt = async (values: number[], baseSeed = options.baseSeed): Promise<Estimate[]> =>
    (
      await measure(
        graph,
        [metric],
        values.map((value) => ({ [range.id]: value })),
        { ...options, baseSeed },
      )
    ).flat();
  const trials = new Trials(grid, estimateAt);

  const scanned = [
    ...new Set(
      Array.from({ length: SCAN_POINTS }, (_, i) =>
        Math.round((i * grid.last) / (SCAN_POINTS - 1)),
      ),
    ),
  ];
  await trials.make(scanned);
  const scan = scanned.map((index) => trials.at(index));
  const search = { varied: range.id, metric, target, scan };
  const side = (value: number): number =>
    Math.abs(value - target) <= 1e-12 * Math.abs(target) ? 0 : Math.sign(value - target);
  const sides = scan.map(({ estimate }) => side(estimate.value));
  const isPlausible = ({ estimate }: Trial): boolean =>
    estimate.low <= target && target <= estimate.high;
  const isNoisy = ({ estimate }: Trial): boolean => estimate.low < estimate.high;
  const meetings = sides.flatMap((each, i) =>
    (each === 0 ? sides[i - 1] !== 0 : each === -sides[i - 1]) ? i : [],
  );

  const lows = scan.map(({ estimate }) => estimate.low);
  const isFlat =
    scan.every(isNoisy) && scan.every(({ estimate }) => lows.every((low) => low <= estimate.high));
  if (scan.some(isPlausible) && scan.some(isNoisy) && (isFlat || meetings.length === 0))
    return { outcome: "noise", ...search };
  if (meetings.length === 0) return { outcome: "out-of-range", ...search };

  // `rising` turns a falling metric over, so that each edge is where a test first becomes true.
  const [met] = meetings;
  const rising = met > 0 ? -sides[met - 1] : (sides.find((each) => each !== 0) ?? 1);
  const lead = ({ low, high }: Estimate): number => (rising > 0 ? high : low);
  const trail = ({ low, high }: Estimate): number => (rising > 0 ? low : high);
  const leaves = sides.findIndex((each, i) => i >= met && each !== 0);
  const [before, after] = [scanned[met - 1] ?? -1, scanned[leaves] ?? grid.last + 1];
  const [start, past, firstPlausible, pastPlausible] = await trials.bisect([
    { from: before, to: scanned[met], test: ({ value }) => side(value) !== -rising },
    {
      from: sides[met] === 0 ? scanned[(leaves < 0 ? scanned.length : leaves) - 1] : before,
      to: after,
      test: ({ value }) => (sides[met] === 0 ? side(value) !== 0 : side(value) === rising),
    },
    ...(isSampled
      ? [
          {
            from: -1,
            to: scanned[met],
            test: (estimate: Estimate) => side(lead(estimate)) !== -rising,
          },
          {
            from: before,
            to: grid.last + 1,
            test: (estimate: Estimate) => side(trail(estimate)) === rising,
          },
        ]
      : []),
  ]);

  const isPlateau = past > start;
  const middle = Math.floor((start + past - 1) / 2);
  await trials.make(isPlateau ? [middle] : []);
  const interval = (
    isPlateau ? [trials.at(start), trials.at(past - 1)] : [trials.at(start - 1), trials.at(start)]
  ) as [Trial, Trial];
  const miss = ({ estimate }: Trial): number => Math.abs(estimate.value - target);
  const best = isPlateau
    ? trials.at(middle)
    : interval[miss(interval[0]) < miss(interval[1]) ? 0 : 1];
  const answer: Answer = {
    outcome: isPlateau ? "plateau" : "crossing",
    ...search,
    interval,
    best,
    crossings: meetings.length,
  };
  if (!isSampled) return answer;

  const [estimate] = await estimateAt([best.at], Number(options.baseSeed ?? 1) + 1);
  const agrees = estimate.low <= best.estimate.high && best.estimate.low <= estimate.high;
  const plausible = [
    Math.min(best.at, grid.at(firstPlausible)),
    Math.max(best.at, grid.at(Math.max(0, pastPlausible - 1))),
  ] as const;
  return { ...answer, plausible, recheck: { estimate, agrees } };
}

/** The test is false at `from` and true at `to`. Either may lie just off the grid. */
interface Bracket {
  from: number;
  to: number;
  test(estimate: Estimate): boolean;
}

class Trials {
  private readonly made = new Map<number, Trial>();
  private readonly grid: Grid;
  private readonly estimateAt: (values: number[]) => Promise<Estimate[]>;

  constructor(grid: Grid, estimateAt: (values: number[]) => Promise<Estimate[]>) {
    this.grid = grid;
    this.estimateAt = estimateAt;
  }

  at(index: number): Trial {
    return this.made.get(index) as Trial;
  }

  async make(indexes: readonly number[]): Promise<void> {
    const fresh = [...new Set(indexes)].filter((index) => !this.made.has(index));
    const estimates = fresh.length > 0 ? await this.estimateAt(fresh.map(this.grid.at)) : [];
    for (const [i, index] of fresh.entries())
      this.made.set(index, { at: this.grid.at(index), estimate: estimates[i] });
  }

  /** For each bracket, the first index at which its test is true. They are narrowed together. */
  async bisect(brackets: Bracket[]): Promise<number[]> {
    for (let open = brackets; open.length > 0; ) {
      open = open.filter(({ from, to }) => to - from > 1);
      const middles = open.map(({ from, to }) => Math.floor((from + to) / 2));
      await this.make(middles);
      for (const [i, bracket] of open.entries())
        bracket[bracket.test(this.at(middles[i]).estimate) ? "to" : "from"] = middles[i];
    }
    return brackets.map(({ to }) => to);
  }
}
