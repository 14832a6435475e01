// One range and one `=`: where the metric meets its target. Every trial shares its luck, so
// bisection works.
import type { Estimate } from "../metrics/estimate.ts";
import type { Target } from "./solution.ts";
import type { Trials, Tried } from "./trials.ts";

export interface Trial {
  readonly at: number;
  readonly estimate: Estimate;
}

export interface Crossing {
  /**
   * `plateau`: all of `interval` meets the target. `crossing`: the metric passes it within
   * `interval`. `out-of-range`: it lies outside all that the trials gave.
   */
  readonly outcome: "plateau" | "crossing" | "out-of-range" | "noise";
  readonly varied: string;
  readonly metric: string;
  readonly target: number;
  /** A look across the whole range. */
  readonly scan: readonly Trial[];
  readonly interval?: readonly [Trial, Trial];
  /** The value to use: the middle of a plateau, or the nearer side of a crossing. */
  readonly best?: Trial;
  /** How often the scan met the target. */
  readonly crossings?: number;
  /** For a sampled metric, the values that noise cannot tell from the answer. */
  readonly plausible?: readonly [number, number];
  /** `best` measured again on other seeds, and whether the two agree. */
  readonly recheck?: { readonly estimate: Estimate; readonly agrees: boolean };
}

const OTHERS_MAX = 5;

const sideOf = (value: number, target: number): number =>
  Math.abs(value - target) <= 1e-12 * Math.abs(target) ? 0 : Math.sign(value - target);

/** A mean that is endless, because some run never gets there, is on no side: it jumps there, and passes nothing. */
const scanSideOf = (value: number, target: number): number =>
  Number.isFinite(value) ? sideOf(value, target) : Number.NaN;

const inOrder = (trials: Trials): Tried[] => trials.all.sort((a, b) => a.point[0] - b.point[0]);

/** The places in the scan at which the metric arrives at the target, or has just passed it. */
function meetingsOf(sides: readonly number[]): number[] {
  return sides.flatMap((each, i) =>
    (each === 0 ? sides[i - 1] !== 0 : each === -sides[i - 1]) ? i : [],
  );
}

export function hasMet(trials: Trials, { limit }: Target): boolean {
  return (
    meetingsOf(inOrder(trials).map(({ estimates }) => scanSideOf(estimates[0].value, limit)))
      .length > 0
  );
}

/** The first index after `from` at which the test holds, given that it does at `to`. Either may be just off the grid. */
async function bisect(
  trials: Trials,
  [from, to]: readonly number[],
  test: (estimate: Estimate) => boolean,
): Promise<number> {
  while (to - from > 1) {
    const middle = Math.floor((from + to) / 2);
    const [{ estimates }] = await trials.make([[middle]]);
    [from, to] = test(estimates[0]) ? [from, middle] : [middle, to];
  }
  return to;
}

/** Takes the trials so far as its scan. `answers` has the best first, and then other places. */
export async function findCrossing(
  trials: Trials,
  { metric, limit: target }: Target,
): Promise<{ crossing: Crossing; answers: Tried[] }> {
  const [{ id, last, at }] = trials.axes;
  const trialOf = ({ point, estimates }: Tried): Trial => ({
    at: at(point[0]),
    estimate: estimates[0],
  });
  const scanned = inOrder(trials).map(({ point }) => point[0]);
  const scan = inOrder(trials).map(trialOf);
  const search = { varied: id, metric, target, scan };
  const side = (value: number): number => sideOf(value, target);
  const sides = scan.map(({ estimate }) => scanSideOf(estimate.value, target));
  // A point that hits the target is better than a jump across it.
  const meetings = meetingsOf(sides).sort((a, b) => Math.abs(sides[a]) - Math.abs(sides[b]));

  const estimates = scan.map(({ estimate }) => estimate);
  const isNoisy = ({ low, high }: Estimate): boolean => low < high;
  const highestLow = estimates.reduce((most, { low }) => Math.max(most, low), -Infinity);
  const isFlat = estimates.every((each) => isNoisy(each) && highestLow <= each.high);
  const isPlausible = estimates.some(
    (each) => isNoisy(each) && each.low <= target && target <= each.high,
  );
  if (isPlausible && (isFlat || meetings.length === 0))
    return { crossing: { outcome: "noise", ...search }, answers: [] };
  if (meetings.length === 0)
    return { crossing: { outcome: "out-of-range", ...search }, answers: [] };

  const narrow = async (
    met: number,
  ): Promise<{ ends: Tried[]; best: Tried; isPlateau: boolean; rising: number }> => {
    // `rising` turns a falling metric over, so that each edge is where a test first becomes true.
    const rising = -sides[met - 1] || sides.slice(met).find((each) => each !== 0) || 1;
    const leaves = sides.findIndex((each, i) => i >= met && each !== 0);
    const [before, after] = [scanned[met - 1] ?? -1, scanned[leaves] ?? last + 1];
    const start = await bisect(trials, [before, scanned[met]], ({ value }) =>
      [0, rising].includes(side(value)),
    );
    const past = await (sides[met] === 0
      ? bisect(
          trials,
          [scanned[(leaves < 0 ? scanned.length : leaves) - 1], after],
          ({ value }) => side(value) !== 0,
        )
      : bisect(trials, [start - 1, after], ({ value }) => side(value) === rising));
    const isPlateau = past > start;
    const indexes = isPlateau
      ? [start, past - 1, Math.floor((start + past - 1) / 2)]
      : [start - 1, start];
    const [from, to, middle] = await trials.make(indexes.map((index) => [index]));
    const miss = ({ estimates: [{ value }] }: Tried): number => Math.abs(value - target);
    return {
      ends: [from, to],
      best: middle ?? (miss(from) < miss(to) ? from : to),
      isPlateau,
      rising,
    };
  };
  const [met] = meetings;
  const { ends, best, isPlateau, rising } = await narrow(met);
  const crossing: Crossing = {
    outcome: isPlateau ? "plateau" : "crossing",
    ...search,
    interval: [trialOf(ends[0]), trialOf(ends[1])],
    best: trialOf(best),
    crossings: meetings.length,
  };
  const answers = [best];
  for (const other of meetings.slice(1, 1 + OTHERS_MAX)) answers.push((await narrow(other)).best);
  if (best.estimates[0].method === "exact") return { crossing, answers };

  const isShort = ({ low, high }: Estimate): boolean => side(rising > 0 ? high : low) === -rising;
  const isPast = ({ low, high }: Estimate): boolean => side(rising > 0 ? low : high) === rising;
  const [index] = best.point;
  const short = scanned.findLast((each, i) => each < index && isShort(estimates[i])) ?? -1;
  const past = scanned.find((each, i) => each > index && isPast(estimates[i])) ?? last + 1;
  const first = await bisect(trials, [short, index], (each) => !isShort(each));
  const beyond = await bisect(trials, [index, past], isPast);
  return { crossing: { ...crossing, plausible: [at(first), at(beyond - 1)] }, answers };
}
