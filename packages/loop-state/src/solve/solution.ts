import type { Values } from "../graph/values.ts";
import type { Estimate } from "../metrics/estimate.ts";
import type { MethodOptions } from "../metrics/measure.ts";
import type { Answer } from "../questions/answer.ts";
import type { Comparison } from "../questions/compare.ts";
import type { Observed } from "../questions/observed.ts";
import type { Crossing } from "./crossing.ts";

export interface SolveOptions extends MethodOptions {
  /** Ranges such as `growth=1.1..1.6`, `slots=1..10:1` or `price=99,199,499`. */
  readonly vary: string | readonly string[];
  /** Such as `mean(gems) = 500` or `p90(pulls) <= 160`. */
  readonly target?: string | readonly string[];
  /** At most one of these three, under the targets. */
  readonly maximize?: string;
  readonly minimize?: string;
  readonly observed?: Observed;
}

export interface Target {
  readonly metric: string;
  readonly comparison: "==" | "<=" | ">=";
  readonly limit: number;
}

/** A target, or the metric to make greatest or least, as the answer meets it. */
export interface Goal {
  readonly text: string;
  readonly metric: string;
  readonly comparison: Target["comparison"] | "max" | "min";
  readonly limit?: number;
  readonly estimate: Estimate;
  readonly isMet: boolean;
  /** Measured again on other seeds, if it was sampled. */
  readonly fresh?: Estimate;
  readonly isConfirmed?: boolean;
}

/** One range and one `=` also give the fields of `Crossing`. */
export interface Solution extends Answer, Partial<Crossing> {
  /** `none`: every point was tried, and none will do. `noise`: sampling cannot tell. */
  readonly verdict: "found" | "not-found" | "none" | "noise";
  /** The verdict as a sentence. */
  readonly finding: string;
  /** The answer. Absent unless one was found. */
  readonly values?: Values;
  /** For `=` targets and fits, how far noise could move each value. Infinity if they leave it open. */
  readonly margins?: Values;
  /** The best trial, which `goals` and `fit` are about. It is the answer, if there is one. */
  readonly nearest: Values;
  readonly goals: readonly Goal[];
  /** Beside the real figures, on fresh seeds. */
  readonly fit?: Comparison;
  /** Other answers that were seen, and are as good. */
  readonly others: readonly Values[];
  /** The ids whose best value is an end of their range, so that a wider one may do better. */
  readonly atEnd: readonly string[];
  readonly trials: number;
  /** Every point of the ranges was tried. */
  readonly isWhole: boolean;
}
