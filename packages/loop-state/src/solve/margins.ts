// How far sampling noise could move an answer. Each equation is taken as linear near it, and the
// shifts from all their intervals are added up, which is safe whatever ties them together.
import type { Problem } from "./problem.ts";
import type { Trials, Tried } from "./trials.ts";

/** As a share of each range: wide enough for a slope to show through the noise. */
const PROBE = 0.03;

/** By id, half the width of a 95% interval. Infinity for a value that the equations leave open. */
export async function marginsOf(
  trials: Trials,
  problem: Problem,
  best: Tried,
): Promise<Record<string, number>> {
  const { axes } = trials;
  const { point, estimates } = best;
  const probes = await trials.make(
    axes.flatMap(({ last }, i) =>
      [-1, 1].map((sign) => point.with(i, point[i] + sign * Math.max(1, PROBE * last))),
    ),
  );
  const equations = problem.equations.map(({ at, scale }) => ({
    noise: (estimates[at].high - estimates[at].low) / 2 / scale,
    slopes: axes.map(({ id }, i) => {
      const [down, up] = [probes[2 * i], probes[2 * i + 1]];
      const rise = (up.estimates[at].value - down.estimates[at].value) / scale;
      return rise / (up.values[id] - down.values[id]) || 0;
    }),
  }));
  const columns = axes.map((_, i) => equations.map(({ slopes }) => slopes[i]));
  return Object.fromEntries(
    axes.map(({ id }, i) => {
      const own = beyond(columns[i], columns.toSpliced(i, 1));
      const size = dot(own, own);
      const shift = own.reduce(
        (sum, each, k) => sum + (each && Math.abs(each) * equations[k].noise),
        0,
      );
      return [id, size > 1e-12 * dot(columns[i], columns[i]) ? shift / size : Infinity];
    }),
  );
}

const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((sum, each, k) => sum + each * b[k], 0);

/** The part of a column that the others cannot make, by Gram and Schmidt's method. */
function beyond(column: number[], others: readonly number[][]): number[] {
  const basis: number[][] = [];
  const restOf = (list: number[]): number[] =>
    basis.reduce((rest, base) => {
      const share = dot(rest, base) / dot(base, base);
      return rest.map((each, k) => each - share * base[k]);
    }, list);
  for (const other of others) {
    const rest = restOf(other);
    if (dot(rest, rest) > 1e-12 * dot(other, other)) basis.push(rest);
  }
  return restOf(column);
}
