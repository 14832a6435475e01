import { type Estimate, type Graph, spanText, valueText } from "@tickwork/loop-state";
import { count } from "../ui/format.ts";
import type { Subject } from "./questions.ts";

export function intervalText(estimate: Estimate): string {
  const { method, low, high } = estimate;
  if (method === "exact") return "exact";
  return Number.isFinite(high - low)
    ? `${valueText(low, estimate)} to ${valueText(high, estimate)}`
    : "open";
}

export function methodText(
  { runs, steps, baseSeed }: Subject["config"],
  time: Graph["time"],
  isExact: boolean,
): string {
  const span = spanText(time, steps);
  return isExact
    ? `Exact, over ${span}.`
    : `Sampled: ${count(runs, "run")} of ${span} from seed ${baseSeed}, with 95% intervals.`;
}

/** An estimate that no run counts for is NaN. JSON writes that as null, which sums would take for 0. */
export function reviveEstimates(this: Partial<Estimate>, key: string, value: unknown): unknown {
  const isFigure = ["value", "low", "high"].includes(key) && typeof this.isChance === "boolean";
  return isFigure && value === null ? Number.NaN : value;
}
