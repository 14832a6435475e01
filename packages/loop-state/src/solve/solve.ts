// Finds the values that meet some targets, make a metric greatest or least, or fit real figures.
import { ProblemError } from "@tickwork/documents";
import type { Graph } from "../graph/load.ts";
import type { Values } from "../graph/values.ts";
import { requireWithin } from "../limits.ts";
import type { Estimate } from "../metrics/estimate.ts";
import { readTarget } from "../metrics/expectation.ts";
import { measure, sharesOf } from "../metrics/measure.ts";
import { type Range, readRanges } from "../metrics/range.ts";
import { readSeed } from "../program/luck.ts";
import { answerOf } from "../questions/answer.ts";
import { comparisonOf, modelledFigures } from "../questions/compare.ts";
import { type Crossing, findCrossing, hasMet } from "./crossing.ts";
import { marginsOf } from "./margins.ts";
import { type Aims, Problem } from "./problem.ts";
import { search } from "./search.ts";
import type { Goal, Solution, SolveOptions, Target } from "./solution.ts";
import { axisOf, Trials, type Tried } from "./trials.ts";
import { confirms, findingOf, mattersAt, notesOf, verdictOf } from "./verdict.ts";

/** The trials of a search for three targets. A grid of this many points is always tried whole. */
const BUDGET = 200;
/** A larger grid is tried whole if it has at most this many points, and steps in all. */
const WHOLE_MAX = { points: 20_000, work: 3e8 };
const OTHERS_MAX = 10;
/** Enough to see whether a model draws at all, and whether a sheet suits it. */
const FIRST_RUNS = 1000;

const usage = (message: string): Error => new ProblemError({ code: "usage", message });
const endsOf = (range: Range): readonly number[] =>
  "values" in range ? range.values : [range.from, range.to];

export async function solve(graph: Graph, options: SolveOptions): Promise<Solution> {
  const { maximize, minimize, observed } = options;
  const ranges = readRanges(graph, [options.vary].flat());
  const texts = [options.target ?? []].flat();
  const objectives = [maximize, minimize, observed].filter((each) => each !== undefined);
  if (ranges.length === 0) throw usage("Name something to vary.");
  if (objectives.length > 1)
    throw usage("Maximize, minimize or fit real figures: only one at a time.");
  if (objectives.length + texts.length === 0)
    throw usage("Give a target, a metric to maximize or minimize, or real figures to fit.");
  if (observed && options.exact)
    throw usage("A fit to real figures is sampled, and cannot be exact.");
  requireWithin("varied", ranges.length, "ranges", "Vary fewer at a time.");
  const aims = aimsOf(
    texts.map((text) => readTarget(graph, text) as Target),
    options,
  );
  const metrics = [
    ...aims.targets.map(({ metric }) => metric),
    ...[maximize ?? minimize ?? []].flat(),
  ];
  const signed = ranges.flatMap((range) => (endsOf(range).some((end) => end < 0) ? range.id : []));
  const measureAll = async (
    variants: Values[],
    more?: Partial<SolveOptions>,
  ): Promise<Estimate[][]> => {
    const settings = { ...options, signed, ...more };
    const all = await measure(graph, metrics, variants, settings);
    for (const [i, values] of observed ? variants.entries() : [])
      all[i].push(
        ...(
          await modelledFigures(graph, observed as NonNullable<typeof observed>, values, settings)
        ).flat(),
      );
    return all;
  };

  if (observed)
    await modelledFigures(
      graph,
      observed,
      {},
      { ...options, runs: Math.min(options.runs, FIRST_RUNS) },
    );
  const lowest = Object.fromEntries(ranges.map((range) => [range.id, endsOf(range)[0]]));
  const [first] = await measureAll([lowest], { runs: 1 });
  const isSampled = first.some(({ method }) => method === "sampled");
  const trials = new Trials(
    ranges.map((range) => axisOf(graph, range, isSampled)),
    measureAll,
  );
  const { problem, answers, crossing } = await explore(
    trials,
    aims,
    isAffordable(trials, isSampled, options),
  );

  const best = answers[0] ?? problem.best(trials.all);
  const isPinned =
    answers.length > 0 && !crossing && !aims.direction && problem.equations.length > 0;
  const margins = isPinned ? await marginsOf(trials, problem, best) : undefined;
  const baseSeed = readSeed(options.baseSeed ?? 1) + 1;
  const [fresh] = isSampled ? await measureAll([best.values], { baseSeed }) : [];
  const goals = metrics.map((metric, i): Goal => {
    const { comparison = maximize === undefined ? "min" : "max", limit } = aims.targets.at(i) ?? {};
    const estimate = best.estimates[i];
    const isMet = limit === undefined || (crossing ? answers.length > 0 : problem.meets(best, i));
    const goal = { text: texts[i] ?? metric, metric, comparison, limit, estimate, isMet } as const;
    return fresh && estimate.method === "sampled"
      ? { ...goal, fresh: fresh[i], isConfirmed: confirms(fresh[i], goal) }
      : goal;
  });
  const figures = (fresh ?? best.estimates).slice(metrics.length);
  const fit =
    observed &&
    comparisonOf(
      graph,
      observed.columns.map(({ points }) => figures.splice(0, points.length)),
      { ...options, observed, ...(fresh && { baseSeed }) },
    );

  const isWhole = trials.count === trials.size && trials.axes.every(({ isStepped }) => isStepped);
  const verdict = verdictOf({ trials, problem, isWhole, isFound: answers.length > 0, crossing });
  const isSlack = verdict === "found" && objectives.length === 0;
  const atEnd = trials.axes.flatMap(({ id, last }, i) =>
    !isSlack && last > 1 && [0, last].includes(best.point[i]) && mattersAt(trials, problem, best, i)
      ? id
      : [],
  );
  const notes = notesOf({ trials, best, goals, atEnd, margins }, options);
  const recheck = crossing?.best &&
    fresh && { estimate: fresh[0], agrees: goals[0].isConfirmed !== false };
  return {
    ...answerOf(
      graph,
      { ...options, steps: metrics.length > 0 ? options.steps : (fit?.config.steps ?? 0) },
      best.estimates,
      notes,
    ),
    ...crossing,
    ...(recheck && { recheck }),
    verdict,
    finding: findingOf(verdict, best.values, trials.count, isWhole, options),
    values: verdict === "found" ? best.values : undefined,
    margins,
    nearest: best.values,
    goals,
    fit,
    others: answers.slice(1, 1 + OTHERS_MAX).map(({ values }) => values),
    atEnd,
    trials: trials.count,
    isWhole,
  };
}

function aimsOf(targets: readonly Target[], { maximize, minimize, observed }: SolveOptions): Aims {
  const figures = (observed?.columns ?? []).flatMap(({ points }) => {
    const squares = points.reduce((sum, each) => sum + each.observed * each.observed, 0);
    // Each column counts the same, whatever its units and however many rows it has.
    return points.map((each) => ({ observed: each.observed, scale: Math.sqrt(squares) || 1 }));
  });
  return {
    targets,
    figures,
    direction: maximize !== undefined ? -1 : minimize !== undefined ? 1 : undefined,
  };
}

function isAffordable({ size, axes }: Trials, isSampled: boolean, options: SolveOptions): boolean {
  const work = size * (isSampled ? options.runs : 1) * options.steps * sharesOf(options).length;
  const isCheap =
    !options.exact && !options.observed && size <= WHOLE_MAX.points && work <= WHOLE_MAX.work;
  return axes.every(({ isStepped }) => isStepped) && (size <= BUDGET || isCheap);
}

/** Makes the trials. `answers` has the best first, and then others that are as good. */
async function explore(
  trials: Trials,
  aims: Aims,
  canTryAll: boolean,
): Promise<{ problem: Problem; answers: Tried[]; crossing?: Crossing }> {
  const { axes } = trials;
  const { targets, direction, figures } = aims;
  const isForTargets = direction === undefined && figures.length === 0;
  const isCrossing =
    isForTargets && axes.length === 1 && targets.length === 1 && targets[0].comparison === "==";
  if (canTryAll && (trials.size <= BUDGET || axes.length === 1 || !isForTargets))
    await trials.makeAll();
  else {
    if (!isCrossing) await trials.make([axes.map(({ own }) => own)]);
    await trials.spread(
      axes.length === 1 ? (direction ? 65 : 17) : (direction ? 20 : 6) * axes.length,
    );
  }
  const problem = new Problem(aims, axes, trials.all);
  const isOpen = (): boolean => trials.count < trials.size;

  if (isCrossing) {
    // A narrow peak can hide between the points of a scan.
    for (const count of [33, 65, 129]) if (!hasMet(trials, targets[0])) await trials.spread(count);
    if (isOpen() && !hasMet(trials, targets[0])) await search(trials, problem, BUDGET);
    const { crossing, answers } = await findCrossing(trials, targets[0]);
    const nearest = problem.best(trials.all);
    // The metric may only touch its target, as at the top of a peak.
    const touches = crossing.outcome === "out-of-range" && problem.meetsAll(nearest);
    return touches ? { problem, answers: [nearest] } : { problem, answers, crossing };
  }
  const budget = Math.max(BUDGET, (direction ? 200 : 65) * axes.length);
  if (isOpen())
    await search(
      trials,
      problem,
      (figures.length > 0 ? 65 * axes.length : budget) - 2 * axes.length,
    );
  if (canTryAll && !problem.meetsAll(problem.best(trials.all))) await trials.makeAll();
  const met = trials.all.filter(
    (each) => problem.meetsAll(each) && !Number.isNaN(each.estimates[targets.length]?.value ?? 0),
  );
  if (met.length === 0) return { problem, answers: [] };
  const best = problem.best(met);
  const isGrid = axes.every(({ isStepped }) => isStepped);
  const ties = met.filter((each) => isGrid && each !== best && problem.compare(each, best) === 0);
  return { problem, answers: [best, ...ties] };
}
