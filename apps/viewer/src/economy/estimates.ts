import type { Estimate } from "@tickwork/loop-state";
import { count, number, percent } from "../ui/format.ts";
import type { Setting } from "./work.ts";

export function valueText(value: number, { isChance, method }: Estimate): string {
  if (!Number.isFinite(value)) return value === Infinity ? "never" : "–";
  return isChance ? percent(value, method === "exact" ? 4 : 2) : number(value);
}

export function intervalText(estimate: Estimate): string {
  const { method, low, high } = estimate;
  if (method === "exact") return "exact";
  return Number.isFinite(high - low)
    ? `${valueText(low, estimate)} to ${valueText(high, estimate)}`
    : "open";
}

export function methodText({ runs, steps, baseSeed }: Setting["config"], isExact: boolean): string {
  return isExact
    ? `Exact, over ${count(steps, "step")}.`
    : `Sampled: ${count(runs, "run")} of ${count(steps, "step")} from seed ${baseSeed}.`;
}
