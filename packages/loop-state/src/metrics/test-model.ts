import { ProblemError } from "@tickwork/documents";
import { type Arbitrage, type ArbitrageOptions, arbitrage } from "../arbitrage/arbitrage.ts";
import { compare } from "../expression/syntax.ts";
import type { Graph } from "../graph/load.ts";
import { withValues } from "../graph/values.ts";
import { EVERYONE } from "../model/population.ts";
import type { Profile } from "../model/profiles.ts";
import { runSeeds } from "../monte-carlo/runs.ts";
import { type Estimate, exactEstimate } from "./estimate.ts";
import { type Claim, type Expectation, isNoArbitrage, readClaim } from "./expectation.ts";
import {
  exactMetric,
  type Measurement,
  type MeasureOptions,
  sampleVariants,
  sharesOf,
} from "./measure.ts";

export interface TestOptions extends MeasureOptions {
  readonly expectations: readonly Expectation[];
  /** With none, the model's own values are tested. With a `mix`, only expectations that name one use them. */
  readonly profiles?: readonly Profile[];
  /** The most steps in all to sample for one profile, when `runs` leave a verdict open. Default 2e8. */
  readonly budget?: number;
  /** Needed for the expectation `no arbitrage`. */
  readonly highs?: ArbitrageOptions["highs"];
}

export interface Verdict extends Claim {
  readonly that: string;
  readonly profile?: string;
  readonly holds: boolean;
  /** Sampling could not tell within its budget, which counts as not holding. */
  readonly isClose: boolean;
  readonly estimate: Estimate;
  /** How many runs the estimate rests on. 0 if it is exact. */
  readonly runs: number;
  /** The seed of a run that shows the failure, if one was drawn. */
  readonly replaySeed?: number;
  /** For `everyone`, the values of the profile whose run that is. */
  readonly replayValues?: Profile["values"];
  /** For `no arbitrage`, whose estimate is the number of loops. */
  readonly arbitrage?: Arbitrage;
}

const STEPS_BUDGET = 2e8;
const RUNS_MAX = 4_000_000;
/** The exact solver's budget for a first try, before any sampling. */
const QUICK_BUDGET = 40_000;
/** Sampling looks several times, so it waits for 3.5 standard errors, not an interval's 1.96. */
const CAUTION = 1.8;

/** Tests each expectation for each profile that it applies to. */
export async function testModel(graph: Graph, options: TestOptions): Promise<Verdict[]> {
  const { expectations, profiles = [], mix } = options;
  const subjects = [
    ...(mix ? [{ name: EVERYONE, values: {}, mix }] : []),
    ...(profiles.length > 0 || mix ? profiles : [{ name: undefined, values: {} }]).map((each) => ({
      ...each,
      mix: undefined,
    })),
  ];
  const verdicts: Verdict[] = [];
  for (const { name, values, mix: own } of subjects) {
    const due = expectations.filter((each) =>
      each.profiles ? name !== undefined && each.profiles.includes(name) : !mix || own,
    );
    try {
      const judged = await judge(
        withValues(graph, values),
        due.filter(({ that }) => !isNoArbitrage(that)),
        {
          ...options,
          mix: own,
          onDiagnostics: (found) => options.onDiagnostics?.(found, graph),
        },
      );
      for (const { that } of due)
        if (isNoArbitrage(that))
          judged.push(
            await judgeRecipes(withValues(graph, values), that, { ...options, mix: own }),
          );
      verdicts.push(...judged.map((verdict) => ({ ...verdict, profile: name })));
    } catch (error) {
      throw error instanceof ProblemError && !own ? Object.assign(error, { values }) : error;
    }
  }
  return verdicts;
}

/** In a mix, a loop that any profile has breaks it. */
async function judgeRecipes(graph: Graph, that: string, options: TestOptions): Promise<Verdict> {
  const { highs } = options;
  if (!highs)
    throw new ProblemError({
      code: "usage",
      message: 'To test "no arbitrage", give the option "highs".',
    });
  const found: Arbitrage[] = [];
  for (const { values } of sharesOf(options))
    found.push(await arbitrage(withValues(graph, values), { highs }));
  const worst = found.find(({ loops }) => loops.length > 0) ?? found[0];
  const { length } = worst.loops;
  return {
    that,
    metric: "loops",
    comparison: "==",
    limit: 0,
    ofEveryRun: false,
    holds: length === 0,
    isClose: false,
    estimate: exactEstimate({ kind: "mean" }, [[length, 1]]),
    runs: 0,
    arbitrage: worst,
  };
}

async function judge(
  graph: Graph,
  expectations: readonly Expectation[],
  options: TestOptions,
): Promise<Verdict[]> {
  const { steps, budget = STEPS_BUDGET } = options;
  const verdicts = expectations.map(({ that }): Verdict | Claim => {
    const claim = { that, ...readClaim(graph, that, steps) };
    return exactly(graph, claim, { ...options, budget: QUICK_BUDGET }) ?? claim;
  });
  const sample = async (
    runs: number,
    isWanted: (verdict: Verdict | Claim) => boolean,
  ): Promise<void> => {
    const wanted = [...verdicts.entries()].filter(([, verdict]) => isWanted(verdict));
    const metrics = wanted.map(([, { metric }]) => metric);
    const [measurements] = await sampleVariants(
      graph,
      metrics,
      [{}],
      { ...options, runs },
      (all) => all,
    );
    for (const [i, [at, known]] of wanted.entries()) {
      const { estimate } = measurements[i];
      const holds = sureOf(known, estimate);
      const sampled = {
        holds: holds === true,
        isClose: holds === undefined,
        estimate,
        runs: estimate.method === "exact" ? 0 : runs,
      };
      const verdict = {
        ...(isExact(known) ? { ...sampled, ...known } : { ...known, ...sampled }),
      } as Verdict;
      verdicts[at] = verdict.holds
        ? verdict
        : { ...verdict, ...worstRun(graph, measurements[i], verdict, options) };
    }
  };
  // An exact failure is sampled too, to find a run that shows it.
  await sample(options.runs, (verdict) => !isExact(verdict) || !verdict.holds);
  const isOpen = (verdict: Verdict | Claim): boolean =>
    "holds" in verdict &&
    verdict.runs > 0 &&
    (verdict.isClose || (verdict.holds && isUnrefuted(verdict, verdict.estimate)));
  const most = Math.min(RUNS_MAX, budget / steps / sharesOf(options).length);
  for (let runs = 4 * options.runs; runs <= most && verdicts.some(isOpen); runs *= 4)
    await sample(runs, isOpen);
  return (verdicts as Verdict[]).map(
    (verdict) =>
      (verdict.isClose && exactly(graph, verdict, { ...options, budget: undefined })) || verdict,
  );
}

const isExact = (verdict: Verdict | Claim): verdict is Verdict =>
  "estimate" in verdict && verdict.estimate.method === "exact";

function exactly(
  graph: Graph,
  claim: Claim & { that: string },
  options: TestOptions,
): Verdict | undefined {
  try {
    const estimate = exactMetric(graph, claim.metric, options);
    return { ...claim, holds: sureOf(claim, estimate) === true, isClose: false, estimate, runs: 0 };
  } catch (error) {
    if (error instanceof ProblemError && ["over-budget", "not-exact"].includes(error.code))
      return undefined;
    throw error;
  }
}

/** Whether the claim says that something never happens, which a sample can break but never prove. */
function isUnrefuted(
  { comparison, limit }: Claim,
  { value, low, high, isChance, sameInRuns }: Estimate,
): boolean {
  if (!compare(comparison, value, limit)) return false;
  if (isChance) return value === limit && sameInRuns !== undefined;
  const isExtreme = sameInRuns === undefined && (low === value || high === value);
  return (
    isExtreme &&
    ((low === -Infinity && comparison !== "<" && comparison !== "<=") ||
      (high === Infinity && !comparison.startsWith(">")))
  );
}

/** Whether the claim holds, or undefined if the sample cannot tell. */
function sureOf(claim: Claim, estimate: Estimate): boolean | undefined {
  const { comparison, limit } = claim;
  const { method, value, low, high, isChance, never } = estimate;
  if (Number.isNaN(value)) return method === "exact" ? false : undefined;
  // The solver's sums round, so 3.4999999999999996 is the 3.5 that it stands for.
  if (method === "exact")
    return compare(
      comparison,
      Math.abs(value - limit) <= 1e-11 * Math.abs(limit) ? limit : value,
      limit,
    );
  if (isUnrefuted(claim, estimate)) return true;
  // One run is enough to show that a chance is neither 0 nor 1.
  if (isChance && (limit === 0 || limit === 1) && value !== limit)
    return compare(comparison, value, limit);
  const widened = (end: number): number =>
    never > 0 || end === value ? end : value + CAUTION * (end - value);
  const [from, to] = [widened(low), widened(high)];
  if (from < limit && limit < to) return undefined;
  const [atLow, atHigh] = [from, to].map((end) => compare(comparison, end, limit));
  return atLow === atHigh ? atLow : undefined;
}

/** The first of the runs that lie furthest on the wrong side, if any does. */
function worstRun(
  graph: Graph,
  { samples: [samples] }: Measurement,
  verdict: Verdict,
  options: TestOptions,
): Partial<Verdict> {
  const { comparison, limit, estimate } = verdict;
  const isTooHigh =
    comparison.startsWith("<") || (!comparison.startsWith(">") && estimate.value > limit);
  const runs = samples.map(({ least, leastRun, most, mostRun }, profile) => ({
    profile,
    ...(isTooHigh ? { value: most, run: mostRun } : { value: least, run: leastRun }),
  }));
  const worst = runs.reduce((a, b) =>
    (isTooHigh ? b.value > a.value : b.value < a.value) ? b : a,
  );
  if (compare(comparison, worst.value, limit)) return {};
  const replayValues = options.mix && sharesOf(options)[worst.profile].values;
  return {
    replaySeed: runSeeds(options.baseSeed ?? 1, graph.luck)(worst.run),
    ...(replayValues && { replayValues }),
  };
}
