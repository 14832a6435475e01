import type { Estimate } from "@tickwork/loop-state";
import { count, number, percent } from "../shell/text.ts";
import type { Model } from "./model.ts";

export function valueText(
  value: number,
  { isChance, method }: Pick<Estimate, "isChance" | "method">,
): string {
  if (value === Infinity) return "never";
  if (Number.isNaN(value)) return "none";
  return isChance
    ? percent(value, method === "exact" ? 4 : 2)
    : number(value, method === "exact" ? 8 : 6);
}

/** The value, with its 95% interval if it was sampled. */
export function estimateText(estimate: Estimate): string {
  const { method, value, low, high, never, isChance, sameInRuns } = estimate;
  const show = (each: number): string => valueText(each, estimate);
  if (value === Infinity) return never < 1 ? `never, in ${percent(never)}` : "never";
  if (method === "exact") return show(value);
  if (Number.isNaN(value)) return "none: no run counts";
  if (sameInRuns !== undefined) {
    const bound = Number.isFinite(high - low) ? ` (${show(low)} to ${show(high)})` : "";
    return `${show(value)}${bound}, ${value === 0 ? "not seen" : "no other seen"} in ${count(sameInRuns, "run")}`;
  }
  if (low === -Infinity || high === Infinity) return `${show(value)} (seen)`;
  const isEven = !isChance && high > low && Math.abs(high + low - 2 * value) <= 0.1 * (high - low);
  return isEven
    ? `${show(value)} ±${number(Math.max(high - value, value - low), 2)}`
    : `${show(value)} (${show(low)} to ${show(high)})`;
}

export function methodText({ config }: Model, estimates: readonly Estimate[]): string {
  const steps = count(config.steps, "step");
  if (estimates.every(({ method }) => method === "exact")) return `Exact, over ${steps}.`;
  return `Sampled: ${count(config.runs, "run")} of ${steps} from seed ${config.baseSeed}, with 95% intervals.`;
}

/** CSV has no spelling for an open end. */
export function finite(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}
