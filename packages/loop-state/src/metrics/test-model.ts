import { COMPARISONS } from "../expression/evaluate.ts";
import { type Graph, withValues } from "../graph/load.ts";
import type { Profile } from "../model/profiles.ts";
import { runSeeds } from "../monte-carlo/runs.ts";
import type { Estimate } from "./estimate.ts";
import { type Claim, type Expectation, readClaim } from "./expectation.ts";
import { type Measurement, type MeasureOptions, sampleVariants } from "./measure.ts";

export interface TestOptions extends MeasureOptions {
  readonly expectations: readonly Expectation[];
  /** With none, the model's own values are tested. */
  readonly profiles?: readonly Profile[];
}

export interface Verdict extends Claim {
  readonly that: string;
  readonly profile?: string;
  readonly holds: boolean;
  /** The limit lies within the estimate's interval, so another seed could decide otherwise. */
  readonly isClose: boolean;
  readonly estimate: Estimate;
  /** The seed of a run that shows the failure. */
  readonly replaySeed?: number;
}

/** Tests each expectation for each profile that it applies to. */
export async function testModel(graph: Graph, options: TestOptions): Promise<Verdict[]> {
  const { expectations, profiles = [], steps, baseSeed = 1 } = options;
  const verdicts: Verdict[] = [];
  for (const { name, values } of profiles.length > 0
    ? profiles
    : [{ name: undefined, values: {} }]) {
    const due = expectations.filter(
      (each) => !each.profiles || (name !== undefined && each.profiles.includes(name)),
    );
    if (due.length === 0) continue;
    const variant = withValues(graph, values);
    const claims = due.map(({ that }) => readClaim(variant, that, steps));
    const [measurement] = await sampleVariants(
      graph,
      claims.map(({ metric }) => metric),
      [values],
      options,
      (all) => all,
    );
    for (const [i, claim] of claims.entries()) {
      const estimate = measurement.estimates[i];
      const { value, low, high } = estimate;
      const holds = COMPARISONS[claim.comparison](value, claim.limit);
      const isClose =
        !claim.ofEveryRun &&
        low < high &&
        Number.isFinite(high - low) &&
        low <= claim.limit &&
        claim.limit <= high;
      const replaySeed = holds ? undefined : runSeeds(baseSeed)(worstRun(measurement, i, claim));
      verdicts.push({
        that: due[i].that,
        profile: name,
        holds,
        isClose,
        estimate,
        replaySeed,
        ...claim,
      });
    }
  }
  return verdicts;
}

/** The first of the runs that lie furthest on the wrong side. */
function worstRun(
  { samples, estimates }: Measurement,
  column: number,
  { comparison, limit }: Claim,
): number {
  const isTooHigh =
    comparison.startsWith("<") || (!comparison.startsWith(">") && estimates[column].value > limit);
  let worst = column;
  for (let at = column; at < samples.length; at += estimates.length) {
    if (isTooHigh ? samples[at] > samples[worst] : samples[at] < samples[worst]) worst = at;
  }
  return Math.floor(worst / estimates.length);
}
