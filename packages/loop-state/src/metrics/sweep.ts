import type { Graph } from "../graph/load.ts";
import type { Values } from "../graph/values.ts";
import { requireWithin } from "../limits.ts";
import type { Estimate } from "./estimate.ts";
import { type MethodOptions, measure } from "./measure.ts";
import { gridOf, readRanges } from "./range.ts";

export interface SweepOptions extends MethodOptions {
  /** Ranges such as `price=100..200:10`. One without a step has 11 points. */
  readonly vary: readonly string[];
  readonly metrics: readonly string[];
}

export interface Sweep {
  readonly varied: readonly string[];
  readonly metrics: readonly string[];
  /** Every combination, the last of `varied` changing fastest. */
  readonly points: readonly { readonly values: Values; readonly estimates: readonly Estimate[] }[];
  /** What a reader must know so as not to be misled, in whole sentences. */
  readonly notes: readonly string[];
}

/** In a mix, a varied value replaces that of every profile. */
export function overrideNotes(varied: readonly string[], { mix }: MethodOptions): string[] {
  return varied
    .filter((id) => mix?.some(({ values }) => Object.hasOwn(values, id)))
    .map(
      (id) =>
        `Some profiles have their own ${id}. Here all have the one that was tried. To vary one profile, name it.`,
    );
}

export async function sweep(graph: Graph, options: SweepOptions): Promise<Sweep> {
  const ranges = readRanges(graph, options.vary);
  const varied = ranges.map(({ id }) => id);
  const grids = ranges.map((range) => gridOf(range, (width) => width / 10));
  requireWithin(
    "points",
    grids.reduce((count, { last }) => count * (last + 1), 1),
    "points",
    "Take larger steps.",
  );

  const variants = grids.reduce<Values[]>(
    (earlier, { last, at }, i) =>
      earlier.flatMap((values) =>
        Array.from({ length: last + 1 }, (_, index) => ({ ...values, [varied[i]]: at(index) })),
      ),
    [{}],
  );
  const estimates = await measure(graph, options.metrics, variants, options);
  return {
    varied,
    metrics: options.metrics,
    points: variants.map((values, i) => ({ values, estimates: estimates[i] })),
    notes: overrideNotes(varied, options),
  };
}
