import { quantileRank, SplitMix64 } from "@tickwork/determinism";
import { ProblemError, validate } from "@tickwork/documents";
import * as z from "zod";
import { loadBanner } from "./banner/load.ts";
import type { Distribution } from "./distribution.ts";
import { type Budget, budgetSchema, copiesSchema, Goal, type GoalOptions } from "./goal.ts";
import { LIMITS } from "./limits.ts";
import { seedSchema } from "./luck.ts";
import { draw } from "./pull.ts";
import { copyOf } from "./rules.ts";
import type { StartingState } from "./state/schema.ts";

export interface SimulationOptions extends GoalOptions {
  readonly runs: number;
  readonly seed?: number | string;
  /** Each player pulls until they have this many; or, with a budget, until that is spent. */
  readonly copies?: number;
  readonly budget?: Budget;
}

export interface Sample extends Distribution {
  /** Half the width of the mean's 95% interval. Never 0, since rare luck may not have been drawn. */
  readonly margin: number;
  readonly max: number;
}

export interface Simulation {
  readonly runs: number;
  readonly seed: number | string;
  readonly pulls: Sample;
  readonly cost: Sample;
  readonly copies: Sample;
}

const jobSchema = z.object({
  banner: z.unknown(),
  runs: z.int().min(1).max(LIMITS.runs),
  seed: seedSchema.default(1),
  copies: copiesSchema.default(1),
  budget: budgetSchema.optional(),
  state: z.custom<StartingState>().optional(),
  items: z.array(z.string()).optional(),
  singles: z.boolean().optional(),
});

/** How many runs had each value. */
type Tallies = Record<"pulls" | "cost" | "copies", Map<number, number>>;

const noTallies = (): Tallies => ({ pulls: new Map(), cost: new Map(), copies: new Map() });

function tally(counts: Map<number, number>, value: number, runs: number): void {
  counts.set(value, (counts.get(value) ?? 0) + runs);
}

/** Checks a job, and gives the function that does a range of its runs. */
export function simulationTask(json: unknown): (from: number, to: number) => unknown {
  const job = validate(jobSchema, json, { code: "bad-option" });
  const goal = new Goal(loadBanner(job.banner), job);
  const { banner } = goal;
  const pullsMax = job.budget ? goal.afford(job.budget).pulls : Infinity;
  const copiesMax = job.budget ? Infinity : job.copies;
  const wanted = banner.items.map((item) => Number(goal.wanted.has(item)));
  const purchases = goal.purchases();
  const totals = [purchases.next().value];

  return (from, to) => {
    const tallies = noTallies();
    for (let run = from; run < to; run++) {
      const stream = SplitMix64.stream(job.seed, `player ${run}`);
      const random = (): number => (stream.next() >>> 0) / 2 ** 32;
      const at = copyOf(goal.start);
      let [spent, drawn] = [totals[0], 0];
      for (let bought = 1; drawn + spent.gifts < copiesMax && spent.pulls < pullsMax; bought++) {
        if (spent.pulls > LIMITS.pulls) {
          const message = `A player is still short after the limit of ${LIMITS.pulls} pulls.`;
          throw new ProblemError({ code: "too-large", message });
        }
        if (bought === totals.length) totals.push(purchases.next().value);
        for (let pull = spent.pulls; pull < totals[bought].pulls; pull++)
          drawn += wanted[draw(banner, at, random).index];
        spent = totals[bought];
      }
      tally(tallies.pulls, spent.pulls, 1);
      tally(tallies.cost, spent.cost, 1);
      tally(tallies.copies, drawn + spent.gifts, 1);
    }
    return tallies;
  };
}

function sampleOf(counts: Map<number, number>, runs: number): Sample {
  const rising = [...counts].sort(([a], [b]) => a - b);
  const total = (of: (value: number) => number): number =>
    rising.reduce((all, [value, count]) => all + count * of(value), 0);
  const mean = total((value) => value) / runs;
  const variance = total((value) => (value - mean) * (value - mean)) / Math.max(1, runs - 1);
  const max = rising[rising.length - 1][0];
  // What no run drew may still have a chance of 3 in `runs`, and lie as far off as the most seen.
  const margin = 1.96 * Math.sqrt(variance / runs) + (3 * Math.max(1, max)) / runs;
  const [p10, p50, p90, p99] = [0.1, 0.5, 0.9, 0.99].map((q) => {
    let left = quantileRank(runs, q);
    for (const [value, count] of rising) {
      left -= count;
      if (left < 0) return value;
    }
    return max;
  });
  const distribution = rising.map(([value, count]) => [value, count / runs] as const);
  return { mean, p10, p50, p90, p99, distribution, margin, max };
}

export interface SimulationJob {
  readonly task: "gacha.simulate";
  readonly job: unknown;
  readonly count: number;
  accept(part: unknown): void;
  result(): Simulation;
}

/** A simulation as ranges of runs, for `simulationTask`. `banner` is the parsed file. */
export function simulationJob(banner: unknown, options: SimulationOptions): SimulationJob {
  const job = validate(jobSchema, { ...options, banner }, { code: "bad-option" });
  const { runs, seed } = job;
  simulationTask(job);
  const tallies = noTallies();
  const sample = (counts: Map<number, number>): Sample => sampleOf(counts, runs);
  return {
    task: "gacha.simulate",
    job,
    count: runs,
    accept(part) {
      for (const key of ["pulls", "cost", "copies"] as const)
        for (const [value, count] of (part as Tallies)[key]) tally(tallies[key], value, count);
    },
    result: () => ({
      runs,
      seed,
      pulls: sample(tallies.pulls),
      cost: sample(tallies.cost),
      copies: sample(tallies.copies),
    }),
  };
}

/** Samples players on this thread, with the draws that `pull` makes. `banner` is the parsed file. */
export function simulate(banner: unknown, options: SimulationOptions): Simulation {
  const { job, count, accept, result } = simulationJob(banner, options);
  accept(simulationTask(job)(0, count));
  return result();
}
