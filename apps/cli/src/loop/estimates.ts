import { type Answer, type Estimate, spanText } from "@tickwork/loop-state";
import { type Cell, count, type Line } from "../shell/text.ts";
import type { LoadedModel } from "./model.ts";

export function answerText({ method, config, time, isMixed }: Omit<Answer, "notes">): string {
  const steps = spanText(time, config.steps);
  const how =
    method === "exact"
      ? `Exact, over ${steps}.`
      : `Sampled: ${count(config.runs, "run")} of ${steps} from seed ${config.baseSeed}, with 95% intervals.`;
  return isMixed ? `${how} For everyone in the mix.` : how;
}

export function methodText(
  { config, graph, mix }: LoadedModel,
  estimates: readonly Estimate[],
): string {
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
