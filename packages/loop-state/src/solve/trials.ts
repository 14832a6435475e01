// The points that a search may try, and those that it has. Every range is a grid, however fine,
// so that an answer is a number that a designer can type.
import { unique } from "../collections.ts";
import { referencesOf } from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import { settingOf, type Values } from "../graph/values.ts";
import type { Estimate } from "../metrics/estimate.ts";
import { type Grid, gridOf, type Range } from "../metrics/range.ts";

export interface Axis extends Grid {
  readonly id: string;
  /** The user asked for these values only. Otherwise the grid is just a fine sample of a continuous range. */
  readonly isStepped: boolean;
  /** The index nearest to the model's own value. */
  readonly own: number;
}

/** An index on each axis. */
export type Point = readonly number[];

export interface Tried {
  readonly point: Point;
  readonly values: Values;
  /** For each metric that was asked for, and then for each real figure. */
  readonly estimates: readonly Estimate[];
}

/** A Parameter that times a rule has to be whole. */
function isWholeOnly({ plan }: Graph, id: string): boolean {
  return [...plan.script.rules.values()]
    .flatMap(({ every, from }) => [every, from])
    .some((term) => term && referencesOf(term.body).some((each) => each.id === id));
}

export function axisOf(graph: Graph, range: Range, isSampled: boolean): Axis {
  const { id } = range;
  const isWhole = "from" in range && Number.isInteger(range.from) && isWholeOnly(graph, id);
  const numbers =
    "values" in range
      ? { values: unique(range.values).sort((a, b) => a - b) }
      : { ...range, step: range.step ?? (isWhole ? 1 : undefined) };
  const grid = gridOf(numbers, (width) =>
    Number(`1e${Number(width.toExponential().split("e")[1]) - (isSampled ? 3 : 5)}`),
  );
  const own = settingOf(graph, id) ?? grid.at(0);
  let [low, high] = [0, grid.last];
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    [low, high] = grid.at(middle) <= own ? [middle, high] : [low, middle];
  }
  return {
    ...grid,
    id,
    isStepped: "values" in numbers || numbers.step !== undefined,
    own: own - grid.at(low) <= grid.at(high) - own ? low : high,
  };
}

export class Trials {
  readonly axes: readonly Axis[];
  private readonly made = new Map<string, Tried>();
  private readonly measure: (variants: Values[]) => Promise<Estimate[][]>;

  constructor(axes: readonly Axis[], measure: Trials["measure"]) {
    this.axes = axes;
    this.measure = measure;
  }

  get all(): Tried[] {
    return [...this.made.values()];
  }

  get count(): number {
    return this.made.size;
  }

  /** How many points the grids have together. */
  get size(): number {
    return this.axes.reduce((size, { last }) => size * (last + 1), 1);
  }

  /** Tries the new ones together. A point that is off the grid moves to the nearest on it. */
  async make(wanted: readonly Point[]): Promise<Tried[]> {
    const { axes, made } = this;
    const points = wanted.map((point) =>
      axes.map(({ last }, i) => Math.min(last, Math.max(0, Math.round(point[i])))),
    );
    const fresh = [...new Map(points.map((point) => [String(point), point]))].filter(
      ([key]) => !made.has(key),
    );
    const variants = fresh.map(([, point]) =>
      Object.fromEntries(axes.map(({ id, at }, i) => [id, at(point[i])])),
    );
    const estimates = fresh.length > 0 ? await this.measure(variants) : [];
    for (const [i, [key, point]] of fresh.entries())
      made.set(key, { point, values: variants[i], estimates: estimates[i] });
    return points.map((point) => made.get(String(point)) as Tried);
  }

  makeAll(): Promise<Tried[]> {
    return this.make(
      this.axes.reduce<Point[]>(
        (points, { last }) =>
          points.flatMap((point) => Array.from({ length: last + 1 }, (_, i) => [...point, i])),
        [[]],
      ),
    );
  }

  /** Points that cover the ranges evenly: for several axes, those of Halton's sequence. */
  spread(count: number): Promise<Tried[]> {
    const { axes } = this;
    const bases = primes(axes.length);
    return this.make(
      Array.from({ length: count }, (_, n) =>
        axes.map(({ last }, i) =>
          axes.length === 1
            ? (n * last) / (count - 1)
            : Math.floor(mirrored(n + 1, bases[i]) * (last + 1)),
        ),
      ),
    );
  }
}

function primes(count: number): number[] {
  const found: number[] = [];
  for (let n = 2; found.length < count; n++) if (found.every((each) => n % each > 0)) found.push(n);
  return found;
}

/** The number's digits in that base, written backwards after the point. */
function mirrored(n: number, base: number): number {
  return n === 0 ? 0 : ((n % base) + mirrored(Math.floor(n / base), base)) / base;
}
