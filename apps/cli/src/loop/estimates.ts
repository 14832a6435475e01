import { type Answer, type Estimate, spanText } from "@tickwork/loop-state";
import { type Cell, count, type Line, number, percent } from "../shell/text.ts";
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
    const bound =
      Number.isFinite(high - low) && high > low ? ` (${show(low)} to ${show(high)})` : "";
    return `${show(value)}${bound}, ${value === 0 ? "not seen" : "no other seen"} in ${count(sameInRuns, "run")}`;
  }
  if (low === -Infinity || high === Infinity) return `${show(value)} (seen)`;
  const isEven = !isChance && high > low && Math.abs(high + low - 2 * value) <= 0.1 * (high - low);
  return isEven
    ? `${show(value)} ±${number(Math.max(high - value, value - low), 2)}`
    : `${show(value)} (${show(low)} to ${show(high)})`;
}

/** A value to the digits that its margin leaves worth reading. */
export function marginText(value: number, margin: number): string {
  if (margin === 0) return number(value);
  if (!Number.isFinite(margin)) return `${number(value)} (seen)`;
  const digits = 2 + Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(margin));
  return `${number(value, Math.min(6, Math.max(3, digits)))} ±${number(margin, 2)}`;
}

export const marginOf = ({ value, low, high }: Estimate): number =>
  Math.max(value - low, high - value);

export function answerText({ method, config, time, isMixed }: Omit<Answer, "notes">): string {
  const steps = spanText(time, config.steps);
  const how =
    method === "exact"
      ? `Exact, over ${steps}.`
      : `Sampled: ${count(config.runs, "run")} of ${steps} from seed ${config.baseSeed}, with 95% intervals.`;
  return isMixed ? `${how} For everyone in the mix.` : how;
}

export function methodText({ config, graph, mix }: Model, estimates: readonly Estimate[]): string {
  const method = estimates.every((each) => each.method === "exact") ? "exact" : "sampled";
  return answerText({ method, config, time: graph.time, isMixed: mix !== undefined });
}

export function noteLines({ notes }: Pick<Answer, "notes">): Line[] {
  return notes.length > 0 ? ["", ...notes] : [];
}

/** For CSV: the value, the ends of its interval, and its method. */
export function estimateCells({ value, low, high, method }: Estimate): Cell[] {
  return [...[value, low, high].map(finite), method];
}

/** CSV has no spelling for an open end. */
export function finite(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}
