// The best step within a box, by a local model of the scores: linear, and for the cost also curved.

/** A score at the centre, and its slope along each axis. */
export interface Plane {
  readonly at: number;
  readonly slopes: readonly number[];
}

export interface LocalModel {
  readonly misses: readonly (Plane & { readonly isEquality: boolean })[];
  readonly errors: readonly Plane[];
  readonly cost: { readonly slopes: readonly number[]; readonly curvatures: readonly number[] };
  /** For each axis, the least and the greatest step. */
  readonly box: readonly (readonly [number, number])[];
}

/** Its square counts, and for an inequality only above 0. */
type Penalty = Plane & { readonly isEquality?: boolean };

const PASSES = 1500;
const ROUNDS = 12;
const STIFFNESS = 10;

export const valueAt = ({ at, slopes }: Plane, step: readonly number[]): number =>
  slopes.reduce((sum, slope, i) => sum + slope * step[i], at);

const excessOf = (penalty: Penalty, step: readonly number[]): number =>
  penalty.isEquality === false ? Math.max(0, valueAt(penalty, step)) : valueAt(penalty, step);

const sizeOf = (list: readonly number[]): number =>
  list.reduce((sum, each) => sum + Math.abs(each), 0);

const scaled = <Own extends Plane>(plane: Own, by: number): Own => ({
  ...plane,
  at: plane.at * by,
  slopes: plane.slopes.map((slope) => slope * by),
});

/** Nesterov's projected gradient, with a step for each axis that cannot overshoot. */
function minimise(
  penalties: readonly Penalty[],
  { cost, box }: Pick<LocalModel, "cost" | "box">,
  start: readonly number[],
): number[] {
  const stiffness = box.map((_, i) =>
    penalties.reduce(
      (sum, { slopes }) => sum + Math.abs(slopes[i]) * sizeOf(slopes),
      cost.curvatures[i] + 1e-3 * Math.abs(cost.slopes[i]),
    ),
  );
  let [step, ahead, run] = [[...start], [...start], 0];
  for (let pass = 0; pass < PASSES; pass++) {
    const excesses = penalties.map((penalty) => excessOf(penalty, ahead));
    const next = box.map(([least, most], i) => {
      const slope = penalties.reduce(
        (sum, { slopes }, k) => sum + excesses[k] * slopes[i],
        cost.slopes[i] + cost.curvatures[i] * ahead[i],
      );
      return Math.min(most, Math.max(least, ahead[i] - (slope && slope / stiffness[i])));
    });
    const moves = next.map((each, i) => each - step[i]);
    if (sizeOf(moves) < 1e-10) break;
    // Momentum starts again when it carries the step uphill.
    const isUphill = moves.reduce((sum, move, i) => sum + move * (ahead[i] - next[i]), 0) > 0;
    run = isUphill ? 0 : run + 1;
    ahead = next.map((each, i) => each + (run / (run + 3)) * moves[i]);
    step = next;
  }
  return step;
}

/**
 * The step gets as near to the targets as its bounds allow. Among such steps, it is the best for
 * the objective.
 */
export function bestStep({ misses, errors, cost, box }: LocalModel): number[] {
  const still = box.map(() => 0);
  let step = minimise(misses, { cost: { slopes: still, curvatures: still }, box }, still);
  const size =
    sizeOf(cost.slopes) +
    sizeOf(cost.curvatures) +
    errors.reduce(
      (sum, { at, slopes }) => sum + (Math.abs(at) + sizeOf(slopes)) * sizeOf(slopes),
      0,
    );
  if (size === 0) return step;

  // The method of multipliers: each round shifts a target by what the last round missed it by.
  const objective = {
    box,
    cost: {
      slopes: cost.slopes.map((each) => each / size),
      curvatures: cost.curvatures.map((each) => each / size),
    },
  };
  const fits = errors.map((plane) => scaled(plane, Math.sqrt(2 / size)));
  const bounds = misses
    .filter(({ slopes }) => sizeOf(slopes) > 0)
    .map((miss) =>
      scaled({ ...miss, at: miss.at - excessOf(miss, step) }, STIFFNESS / sizeOf(miss.slopes)),
    );
  let shifted = bounds;
  for (let round = 0; round < (bounds.length > 0 ? ROUNDS : 1); round++) {
    step = minimise([...shifted, ...fits], objective, step);
    shifted = bounds.map((bound, i) => ({ ...bound, at: bound.at + excessOf(shifted[i], step) }));
  }
  return step;
}
