// A search without derivatives: a look across the ranges, and then a trust region from each of the
// best places. The trials of one round are made together, so that they share the threads.
import type { Problem, Scores } from "./problem.ts";
import { bestStep, type LocalModel, type Plane, valueAt } from "./step.ts";
import type { Point, Trials, Tried } from "./trials.ts";

/** As shares of each range. */
const FIRST_REACH = 0.25;
const STARTS_APART = 0.15;
const STARTS_MAX = 4;
const CORRECTIONS = 2;

/** Makes at most `budget` trials in all. */
export async function search(trials: Trials, problem: Problem, budget: number): Promise<void> {
  const { axes } = trials;
  const isApart = (a: Point, b: Point): boolean =>
    axes.some(({ last }, i) => Math.abs(a[i] - b[i]) > STARTS_APART * last);
  // Where all looks the same there is no slope to follow, and only more points can help.
  const isLevel = (): boolean =>
    trials.all.every((each, _, [first]) => problem.compare(each, first) === 0);
  for (let count = 2 * trials.count; count < 0.6 * budget && isLevel(); count *= 2)
    await trials.spread(count);

  const starts = trials.all.sort((a, b) => problem.compare(a, b));
  const visited: Point[] = [];
  for (const start of starts) {
    if (!visited.every((point) => isApart(point, start.point))) continue;
    const end = await descend(trials, problem, start, budget);
    visited.push(start.point, end.point);
    const isDone = problem.isPerfect(end) || (!problem.hasObjective && problem.meetsAll(end));
    const hasEnough =
      visited.length >= 2 * STARTS_MAX && problem.meetsAll(problem.best(trials.all));
    if (isDone || hasEnough || trials.count + 2 * axes.length >= budget) return;
  }
}

async function descend(
  trials: Trials,
  problem: Problem,
  start: Tried,
  budget: number,
): Promise<Tried> {
  const { axes } = trials;
  let [here, reach] = [start, FIRST_REACH];
  while (!problem.isPerfect(here) && trials.count + 2 * axes.length + 1 + CORRECTIONS <= budget) {
    const { point } = here;
    const spans = axes.map(({ last }) => Math.max(1, reach * last));
    const probes = await trials.make(
      spans.flatMap((span, i) =>
        [-1, 1].map((sign) => point.with(i, point[i] + sign * Math.max(1, span / 2))),
      ),
    );
    const stepped = await takeStep(trials, problem, { here, probes, spans });
    let next = problem.best([here, ...stepped, ...probes]);
    if (next === here && spans.every((span) => span === 1)) {
      const corners = cornersOf(trials, point).slice(0, Math.max(0, budget - trials.count));
      next = problem.best([here, ...(await trials.make(corners))]);
      if (next === here) break;
    }
    const moved = Math.max(
      ...axes.map(({ last }, i) => Math.abs(next.point[i] - point[i]) / Math.max(1, last)),
    );
    reach = next === here ? reach / 4 : Math.min(1, Math.max(reach / 8, 2 * moved));
    here = next;
  }
  return here;
}

/** On coarse grids, the only way forward may be to change two values at once. */
function cornersOf({ axes }: Trials, point: Point): Point[] {
  const stepped = axes.flatMap(({ isStepped }, i) => (isStepped ? i : []));
  return stepped.flatMap((i, k) =>
    stepped
      .slice(k + 1)
      .flatMap((j) =>
        [-1, 1].flatMap((a) =>
          [-1, 1].map((b) => point.with(i, point[i] + a).with(j, point[j] + b)),
        ),
      ),
  );
}

interface Around {
  readonly here: Tried;
  /** Below and above `here` on each axis. */
  readonly probes: readonly Tried[];
  /** How far a step may go on each axis. The local model counts in these. */
  readonly spans: readonly number[];
}

/** A straight step misses a curved target. The next step corrects for the amount by which it missed. */
async function takeStep(trials: Trials, problem: Problem, around: Around): Promise<Tried[]> {
  const { here, spans } = around;
  let model = localModel(trials, problem, around);
  const made: Tried[] = [];
  for (let pass = 0; pass <= CORRECTIONS; pass++) {
    // Rounding to a fine grid must not carry an inequality over its edge.
    const misses = model.misses.map((miss) => ({
      ...miss,
      at: miss.slopes.reduce(
        (at, slope, i) =>
          miss.isEquality || trials.axes[i].isStepped ? at : at + Math.abs(slope) / spans[i] / 2,
        miss.at,
      ),
    }));
    const step = bestStep({ ...model, misses });
    const [tried] = await trials.make([here.point.map((index, i) => index + step[i] * spans[i])]);
    made.push(tried);
    const seen = problem.scoresOf(tried).misses;
    if (problem.compare(tried, here) < 0 || tried === here || !seen.every(Number.isFinite)) break;
    const taken = tried.point.map((index, i) => (index - here.point[i]) / spans[i]);
    model = {
      ...model,
      misses: model.misses.map((miss, k) => ({
        ...miss,
        at: miss.at + seen[k] - valueAt(miss, taken),
      })),
    };
  }
  return made;
}

function localModel(
  { axes }: Trials,
  problem: Problem,
  { here, probes, spans }: Around,
): LocalModel {
  const [centre, ...sides] = [here, ...probes].map((each) => problem.scoresOf(each));
  const planeOf = (read: (scores: Scores) => number): Plane & { curvatures: number[] } => {
    const at = read(centre);
    const shapes = axes.map((_, i) => {
      const known = [2 * i, 2 * i + 1]
        .map((k) => {
          const offset = (probes[k].point[i] - here.point[i]) / spans[i];
          return { offset, slope: (read(sides[k]) - at) / offset };
        })
        .filter(({ slope }) => Number.isFinite(slope));
      if (known.length < 2) return [known[0]?.slope ?? 0, 0];
      const [down, up] = known;
      const curvature = (2 * (up.slope - down.slope)) / (up.offset - down.offset);
      return [up.slope - (curvature * up.offset) / 2, Math.max(0, curvature)];
    });
    return {
      at: Number.isFinite(at) ? at : 0,
      slopes: shapes.map(([slope]) => slope),
      curvatures: shapes.map(([, curvature]) => curvature),
    };
  };
  return {
    misses: problem.aims.targets.map(({ comparison }, k) => ({
      ...planeOf(({ misses }) => misses[k]),
      isEquality: comparison === "==",
    })),
    errors: centre.errors.map((_, k) => planeOf(({ errors }) => errors[k])),
    cost: planeOf(({ cost }) => cost),
    box: axes.map(({ last }, i) => [
      Math.max(-1, -here.point[i] / spans[i]),
      Math.min(1, (last - here.point[i]) / spans[i]),
    ]),
  };
}
