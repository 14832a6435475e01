// What a search has shown, and what it has not.
import type { Values } from "../graph/values.ts";
import { grouped } from "../limits.ts";
import type { Estimate } from "../metrics/estimate.ts";
import { overrideNotes } from "../metrics/sweep.ts";
import type { Crossing } from "./crossing.ts";
import type { Problem } from "./problem.ts";
import type { Goal, Solution, SolveOptions, Target } from "./solution.ts";
import type { Trials, Tried } from "./trials.ts";

export function verdictOf(facts: {
  trials: Trials;
  problem: Problem;
  isWhole: boolean;
  isFound: boolean;
  crossing?: Crossing;
}): Solution["verdict"] {
  const { trials, problem, isWhole, isFound, crossing } = facts;
  if (isFound) return "found";
  const couldMeet = ({ estimates }: Tried): boolean =>
    problem.aims.targets.every((target, i) => reaches(estimates[i], target));
  const mayBeMet = trials.all.some(couldMeet);
  if (crossing?.outcome === "noise" || (isWhole && mayBeMet)) return "noise";
  return isWhole ? "none" : "not-found";
}

/** Whether the interval has a value that meets the target. */
function reaches({ low, high }: Estimate, { comparison, limit }: Target): boolean {
  return (comparison === ">=" || low <= limit) && (comparison === "<=" || high >= limit);
}

export function confirms(fresh: Estimate, { comparison, limit = 0, estimate }: Goal): boolean {
  if (comparison === "<=" || comparison === ">=")
    return reaches(fresh, { metric: "", comparison, limit });
  return fresh.low <= estimate.high && estimate.low <= fresh.high;
}

/** A value that changes nothing may lie at an end by chance. */
export function mattersAt(trials: Trials, problem: Problem, best: Tried, axis: number): boolean {
  const alongside = trials.all.filter(
    (each) =>
      each !== best && each.point.every((index, i) => i === axis || index === best.point[i]),
  );
  return alongside.length === 0 || alongside.some((each) => problem.compare(each, best) !== 0);
}

export function findingOf(
  verdict: Solution["verdict"],
  values: Values,
  trials: number,
  isWhole: boolean,
  { maximize, minimize, observed }: SolveOptions,
): string {
  const answer = Object.entries(values)
    .map(([id, value]) => `${id} = ${value}`)
    .join(", ");
  const count = grouped(trials);
  const among = isWhole ? `of all ${count} points` : `found in ${count} trials`;
  switch (verdict) {
    case "found":
      if (observed) return `The best fit ${among}: ${answer}.`;
      return (maximize ?? minimize) === undefined
        ? `Found: ${answer}.`
        : `The best ${among}: ${answer}.`;
    case "none":
      return `There is none: all ${count} points were tried. The nearest is ${answer}.`;
    case "noise":
      return `Noise hides whether there is an answer. Take more runs, or wider ranges. The nearest is ${answer}.`;
    case "not-found":
      return `Not found in ${count} trials, though there may be an answer between them. The nearest is ${answer}.`;
  }
}

export function notesOf(
  facts: Pick<Solution, "goals" | "atEnd" | "margins"> & { trials: Trials; best: Tried },
  options: SolveOptions,
): string[] {
  const { trials, best, goals, atEnd, margins } = facts;
  const endless = goals.filter(
    ({ isMet }, i) => !isMet && trials.all.some(({ estimates }) => estimates[i].value === Infinity),
  );
  return [
    ...atEnd.map(
      (id) => `${id} is at an end of its range, ${best.values[id]}. A wider range may do better.`,
    ),
    ...Object.entries(margins ?? {}).flatMap(([id, margin]) =>
      margin === Infinity
        ? `What was asked does not pin ${id} down. Other values may do as well.`
        : [],
    ),
    ...goals.flatMap(({ text, isMet, isConfirmed }) =>
      isMet && isConfirmed === false ? `Fresh seeds do not confirm ${text}. Take more runs.` : [],
    ),
    ...overrideNotes(
      trials.axes.map(({ id }) => id),
      options,
    ),
    ...endless.map(
      ({ metric }) =>
        `In some trials ${metric} is endless, because in some runs the step never comes. Take more steps, or ask for the median, as in p50(…).`,
    ),
    ...(trials.count > 1 &&
    endless.length === 0 &&
    trials.all.every(({ estimates }) =>
      estimates.every(({ value }, i) => Object.is(value, best.estimates[i].value)),
    )
      ? ["Every trial gave the same result, so what was varied may have no effect on it."]
      : []),
  ];
}
